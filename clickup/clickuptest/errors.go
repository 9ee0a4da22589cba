package clickuptest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// apiError is a refusal. Handlers panic with one and call.serve recovers it, so that each reads as
// its successful path. They check everything before they change anything.
type apiError struct {
	status  int
	code    string // empty when ClickUp's is not known
	message string
}

func (e *apiError) Error() string { return "clickuptest: " + e.message }

func (e *apiError) response(c *call) response {
	if c.v3() && e.code == "" {
		return jsonResponse(e.status, struct {
			Status    int    `json:"status"`
			Message   string `json:"message"`
			TraceID   *int   `json:"trace_id"`
			Timestamp int64  `json:"timestamp"`
		}{e.status, e.message, nil, int64(c.now)})
	}
	return jsonResponse(e.status, struct {
		Err  string `json:"err"`
		Code string `json:"ECODE"`
	}{e.message, cmp.Or(e.code, fmt.Sprint("TEST_", e.status))})
}

func refusal(status int, format string, args ...any) *apiError {
	return &apiError{status: status, message: fmt.Sprintf(format, args...)}
}

func fail(status int, code, message string) { panic(&apiError{status, code, message}) }

// failUnauthorized is ClickUp's answer to most ids that it does not know.
func failUnauthorized() { fail(http.StatusUnauthorized, "OAUTH_027", "Team not authorized") }

func demand(ok bool, format string, args ...any) {
	if !ok {
		panic(refusal(http.StatusBadRequest, format, args...))
	}
}

func demandName(kind, name string) {
	if strings.TrimSpace(name) == "" {
		fail(http.StatusBadRequest, "INPUT_005", kind+" name invalid")
	}
}

func notFound(kind string) *apiError { return refusal(http.StatusNotFound, "%s not found", kind) }

// found returns v, or answers 404 if it is nil.
func found[T any](v *T, kind string) *T {
	if v == nil {
		panic(notFound(kind))
	}
	return v
}
