package clickuptest

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"time"
)

// Fault describes requests that go wrong. With no Status, Drop or Delay, they get an HTML 502.
type Fault struct {
	Method string // empty for any
	Path   string // a path.Match pattern such as "/v2/task/*/comment"; empty for any
	Skip   int    // matching requests to let through first
	Times  int    // zero means once, and a negative number until ClearFaults

	AfterWrite bool          // serve the request first, so that a write lands and only its reply suffers
	Delay      time.Duration // stall for this long; on its own, the real reply follows
	Drop       bool          // close the connection without a reply
	Status     int           // answer with this status
	Body       string        // by default HTML for 502 to 504, else an error in ClickUp's form
}

// Fail adds a fault. A request suffers the first one added that matches it.
func (s *Server) Fail(f Fault) {
	if _, err := path.Match(f.Path, ""); err != nil {
		panic(fmt.Errorf("clickuptest: fault path %q: %w", f.Path, err))
	}
	if !f.replacesReply() && f.Delay == 0 {
		f.Status = http.StatusBadGateway
	}
	f.Times = cmp.Or(f.Times, 1)
	s.locked(func() { s.faults = append(s.faults, &f) })
}

// ClearFaults removes the faults that have not run out.
func (s *Server) ClearFaults() { s.locked(func() { s.faults = nil }) }

func (s *Server) takeFault(method, path string) Fault {
	for i, f := range s.faults {
		if !requestMatches(f.Method, f.Path, method, path) {
			continue
		}
		if f.Skip > 0 {
			f.Skip--
			continue
		}
		if f.Times--; f.Times == 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		return *f
	}
	return Fault{}
}

func requestMatches(wantMethod, pattern, method, requestPath string) bool {
	matched, _ := path.Match(trimAPI(pattern), requestPath) // a bad pattern matches nothing
	return (wantMethod == "" || wantMethod == method) && (pattern == "" || matched)
}

func (f Fault) replacesReply() bool { return f.Drop || f.Status != 0 }

func (f Fault) response(header http.Header, now time.Time) response {
	text := http.StatusText(f.Status)
	body := fmt.Sprintf(`{"err":%q,"ECODE":"TEST_%d"}`, text, f.Status)
	switch f.Status {
	case http.StatusTooManyRequests:
		setRateHeaders(header, 100, 0, now.Unix()+1)
		body = `{"err":"Rate limit reached","ECODE":"APP_002"}`
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		body = fmt.Sprintf("<html>\r\n<head><title>%d %s</title></head>\r\n<body><h1>%[1]d %[2]s</h1></body>\r\n</html>\r\n", f.Status, text)
	}
	return response{f.Status, []byte(cmp.Or(f.Body, body))}
}
