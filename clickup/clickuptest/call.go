package clickuptest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// call is one request being served. Its methods run with the server's lock held.
type call struct {
	*Server
	method, path  string
	query         url.Values
	params        map[string]string
	authorization string
	body          []byte
	form          *form
	readErr       error
	direct        bool // from Do or an Add method, not from the code under test

	token string
	user  *user
	now   millis

	outbox []delivery // sent once the lock is released
}

func (c *call) v3() bool { return strings.HasPrefix(c.path, "/v3/") }

func (c *call) flag(name string) bool { return c.query.Get(name) == "true" }

// number returns an integer from the query, or fallback if it is absent.
func (c *call) number(name string, fallback int64) int64 {
	if !c.query.Has(name) {
		return fallback
	}
	n, err := strconv.ParseInt(c.query.Get(name), 10, 64)
	demand(err == nil, "%s must be an integer", name)
	return n
}

// decode reads the body. Like ClickUp, it ignores keys that it does not know.
func decode[T any](c *call) T {
	var body T
	if len(c.body) > 0 {
		unmarshal(c.body, &body)
	}
	return body
}

func marshal(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Errorf("clickuptest: %w", err))
	}
	return data
}

func unmarshal(data []byte, v any) {
	err := json.Unmarshal(data, v)
	if refused, ok := errors.AsType[*apiError](err); ok {
		panic(refused)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		panic(refusal(http.StatusBadRequest, "Unexpected %s for %q", wrong.Value, wrong.Field))
	}
	demand(err == nil, "Invalid JSON: %v", err)
}

// next counts each kind of thing separately, so that ids are the same from run to run.
func (s *Server) next(kind string) int64 {
	s.counters[kind]++
	return s.counters[kind]
}

// newID returns an id of digits that nothing else has.
func (s *Server) newID() string { return itoa(901900000000 + s.next("id")) }

func (s *Server) newUUID() string {
	n := s.next("uuid")
	return fmt.Sprintf("%08x-5c1e-4a7b-9d30-%012x", uint32(n*2654435761), n)
}

// date applies ClickUp's rule that a date with no time of day is 04:00 in the user's zone.
func (s *Server) date(at millis, hasTime bool) millis {
	if at == 0 || hasTime {
		return at
	}
	year, month, day := at.time().In(s.zone).Date()
	return toMillis(time.Date(year, month, day, 4, 0, 0, 0, s.zone))
}
