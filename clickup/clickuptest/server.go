package clickuptest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
)

// maxBody bounds a JSON request. Uploads have a limit of their own.
const maxBody = 32 << 20

// Server is a ClickUp in memory. It is safe for concurrent use, and leaves no goroutine running.
type Server struct {
	routes           []route
	clock            func() time.Time
	zone             *time.Location
	webhookTransport http.RoundTripper
	sprints          bool

	mu sync.Mutex
	controls
	log      requestLog
	counters map[string]int64
	revision int64 // rises with everything that may have changed state
	sorted   sortedTasks
	byUpdate sortedTasks
	origin   string // the scheme and host that the last request came to

	tokens     map[string]*user
	users      []*user
	workspaces []*workspace
	spaces     []*space
	folders    []*folder
	lists      []*list
	tasks      map[string]*task
	comments   map[string]*comment
	threads    map[string][]*comment // by the id of what is commented on, oldest first
	checklists map[string]*checklist
	files      map[string]*attachment // by the id in their URL
}

// An Option sets what must be known before the sample is built.
type Option func(*Server)

// WithClock replaces time.Now for timestamps, lag and rate limits. Latency still takes real time,
// or that of a testing/synctest bubble.
func WithClock(now func() time.Time) Option { return func(s *Server) { s.clock = now } }

// WithTimeZone sets the users' time zone, by default UTC. The API reports the zone's name, so
// pass one from time.LoadLocation rather than time.Local.
func WithTimeZone(zone *time.Location) Option { return func(s *Server) { s.zone = zone } }

// New returns a server that holds the sample workspace, with dates relative to its clock.
func New(opts ...Option) *Server {
	s := &Server{
		routes:     allRoutes(),
		clock:      time.Now,
		zone:       time.UTC,
		controls:   controls{plan: Enterprise, off: map[Feature]bool{}},
		counters:   map[string]int64{},
		tokens:     map[string]*user{},
		tasks:      map[string]*task{},
		comments:   map[string]*comment{},
		threads:    map[string][]*comment{},
		checklists: map[string]*checklist{},
		files:      map[string]*attachment{},
		origin:     "https://attachments.example.com",
	}
	for _, opt := range opts {
		opt(s)
	}
	s.addSample()
	return s
}

// ServeHTTP answers one API request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, filesPath) {
		s.serveFile(w, r)
		return
	}
	c := s.newCall(r.Method, r.URL, r.Header.Get("Authorization"))
	c.read(r)

	s.mu.Lock()
	s.origin = originOf(r)
	entry := s.log.add(c)
	fault := s.takeFault(c.method, c.path)
	wait := s.latency
	s.mu.Unlock()

	if !fault.AfterWrite {
		wait += fault.Delay
	}
	pause(r.Context(), wait)

	s.mu.Lock()
	var out response
	if fault.AfterWrite || !fault.replacesReply() {
		out = c.serve(w.Header())
	}
	if fault.replacesReply() {
		out = fault.response(w.Header(), s.clock())
	}
	entry.Status = out.status
	s.mu.Unlock()
	s.deliver(c.outbox)

	if fault.AfterWrite {
		pause(r.Context(), fault.Delay)
	}
	if fault.Drop {
		panic(http.ErrAbortHandler) // net/http closes the connection
	}
	out.write(w)
}

// Do makes a request as a person at the ClickUp app would, behind the back of the code under
// test: it is not logged, delayed, limited or failed, and it reads the present state. The path
// may have a query, and body is JSON or empty.
func (s *Server) Do(token, method, path, body string) (status int, reply []byte) {
	u, err := url.Parse(path)
	if err != nil {
		panic(fmt.Errorf("clickuptest: %w", err))
	}
	c := s.newCall(method, u, token)
	c.body, c.direct = []byte(body), true
	s.mu.Lock()
	out := c.serve(http.Header{})
	s.mu.Unlock()
	s.deliver(c.outbox)
	return out.status, out.body
}

func (s *Server) newCall(method string, u *url.URL, authorization string) *call {
	return &call{Server: s, method: method, path: trimAPI(u.EscapedPath()), query: u.Query(), authorization: authorization}
}

func trimAPI(path string) string {
	if strings.HasPrefix(path, "/api/") {
		return path[len("/api"):]
	}
	return path
}

// read takes in the body before the lock is held, so that a slow sender holds up nobody else.
func (c *call) read(r *http.Request) {
	if parts, err := r.MultipartReader(); err == nil {
		c.form, c.readErr = readForm(parts)
	} else if r.Body != nil {
		c.body, c.readErr = io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBody))
	}
}

// serve runs the handler, with the lock held, and turns its result or refusal into a response.
func (c *call) serve(header http.Header) (out response) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *apiError:
			out = failure.response(c)
		default: // a fault of ours must not leave the lock held
			out = refusal(http.StatusInternalServerError, "clickuptest: %v", failure).response(c)
		}
	}()
	c.now = millis(c.clock().UnixMilli())
	handle := c.route()
	if c.path != tokenPath {
		c.authenticate()
		c.spendRequest(header)
	}
	demand(c.readErr == nil, "Cannot read the request: %v", c.readErr)
	if c.method != http.MethodGet {
		c.revision++
	}
	result := handle(c)
	if r, ok := result.(response); ok {
		return r
	}
	return jsonResponse(http.StatusOK, result)
}

// pause drops the connection if ctx ends, since merely returning would answer an empty 200.
func pause(ctx context.Context, d time.Duration) {
	if sleep.For(ctx, d) != nil {
		panic(http.ErrAbortHandler)
	}
}

// response is what a handler returns when it is not JSON with status 200.
type response struct {
	status int
	body   []byte
}

func jsonResponse(status int, v any) response { return response{status, marshal(v)} }

func created(v any) response { return jsonResponse(http.StatusCreated, v) }
func noContent() response    { return response{status: http.StatusNoContent} }
func emptyBody() response    { return response{status: http.StatusOK} }

func (r response) write(w http.ResponseWriter) {
	if len(r.body) > 0 {
		contentType := "application/json; charset=utf-8"
		if r.body[0] == '<' {
			contentType = "text/html"
		}
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(r.body)))
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a client that has left needs no answer
}
