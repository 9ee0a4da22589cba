package clickuptest

import (
	"net/url"

	"github.com/clickcrew/clickcrew/internal/each"
)

// The log forgets its oldest requests beyond either bound.
const (
	maxLogEntries = 50_000
	maxLogBytes   = 64 << 20
)

// Request is a request that the server received.
type Request struct {
	Method   string
	Path     string // escaped as sent, without the leading /api
	Query    url.Values
	Body     []byte // empty for an upload
	Uploaded int64  // the size of an upload's files
	UserID   int64  // the token's user; zero if the token is unknown
	Status   int    // zero if there has been no reply
}

type requestLog struct {
	entries []*Request
	bytes   int
}

func (l *requestLog) add(c *call) *Request {
	entry := &Request{Method: c.method, Path: c.path, Query: c.query, Body: c.body, Uploaded: c.form.size()}
	if u := c.tokens[bareToken(c.authorization)]; u != nil {
		entry.UserID = u.ID
	}
	l.entries = append(l.entries, entry)
	l.bytes += len(entry.Body)
	for len(l.entries) > maxLogEntries || l.bytes > maxLogBytes {
		l.bytes -= len(l.entries[0].Body)
		l.entries[0] = nil
		l.entries = l.entries[1:]
	}
	return entry
}

// Requests returns the log, oldest first. It keeps the last 50,000 requests, or fewer if their
// bodies pass 64 MiB. The caller must not change a Query or Body.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return each.Of(s.log.entries, func(r *Request) Request { return *r })
}

// Count returns how many logged requests match a method and a path pattern, given as in a [Fault].
func (s *Server) Count(method, pattern string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return count(s.log.entries, func(r *Request) bool { return requestMatches(method, pattern, r.Method, r.Path) })
}

// ClearRequests empties the log.
func (s *Server) ClearRequests() { s.locked(func() { s.log = requestLog{} }) }
