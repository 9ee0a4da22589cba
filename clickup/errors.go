package clickup

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The kinds of failure, for [errors.Is]. ClickUp's ECODE decides before its status
// does, since it answers 401 for an unknown id and 500 for some bad input.
var (
	ErrNotFound     = errors.New("not found, or not visible to this token")
	ErrUnauthorized = errors.New("the ClickUp token is not valid")
	ErrForbidden    = errors.New("not allowed for this user or plan")
	ErrInvalid      = errors.New("invalid request")
	ErrRateLimited  = errors.New("rate limit reached")
	ErrServer       = errors.New("ClickUp failed")
	ErrTooLarge     = errors.New("the reply is over the limit")
	// ErrOutcomeUnknown is a failed write that may have been applied all the same.
	ErrOutcomeUnknown = errors.New("the outcome is unknown")
	// ErrIgnored is a write that ClickUp answered with success but did not apply.
	ErrIgnored = errors.New("ClickUp answered OK but ignored the change")
)

// Error is a refusal by ClickUp.
type Error struct {
	Status     int
	Code       string // ClickUp's ECODE, if any
	Message    string
	Method     string
	Path       string
	RetryAfter time.Duration // how long until a rate limit lifts

	subject string // what the request named, such as "task ENG-12"
}

func newError(r request, status int, body string) *Error {
	var reply struct {
		Err     string `json:"err"`
		Message string `json:"message"`
		Code    string `json:"ECODE"`
	}
	if Unmarshal([]byte(body), &reply) != nil && !strings.Contains(body, "<") { // an outage's HTML page says nothing of use
		reply.Message = fmt.Sprintf("%.200s", strings.Join(strings.Fields(body), " "))
	}
	message := cmp.Or(reply.Err, reply.Message, http.StatusText(status))
	return &Error{Status: status, Code: reply.Code, Message: message, Method: r.method, Path: r.path, subject: strings.Join(r.subjects, " or ")}
}

func (e *Error) Error() string {
	if e.RetryAfter > 0 {
		return fmt.Sprintf("%s: try again in %s", e.Message, (e.RetryAfter + time.Second - 1).Truncate(time.Second))
	}
	message := e.Message
	// ClickUp answers an unknown id with "Team not authorized", which sends people to check their token.
	if e.subject != "" && e.Status == http.StatusUnauthorized && errors.Is(e, ErrNotFound) {
		message = fmt.Sprintf("%s was not found, or this token cannot see it; ClickUp said %q", e.subject, e.Message)
	} else if e.subject != "" && errors.Is(e, ErrNotFound) {
		message = e.subject + ": " + e.Message
	}
	return fmt.Sprintf("%s (%s on %s %s)", message, strings.TrimSpace(strconv.Itoa(e.Status)+" "+e.Code), e.Method, e.Path)
}

// Unwrap returns the kind of failure, such as [ErrNotFound].
func (e *Error) Unwrap() error {
	family, digits, _ := strings.Cut(e.Code, "_")
	if number, _ := strconv.Atoi(digits); family == "OAUTH" {
		switch {
		case number == 17, number == 19, number == 21, number == 25, number == 77:
			return ErrUnauthorized
		case number == 18: // a custom task id with no workspace
			return ErrInvalid
		case number == 23, number == 26, number == 27, number >= 29 && number <= 45, number == 55, number == 192:
			return ErrNotFound
		}
	}
	switch e.Code {
	case "ITEM_013", "ACCESS_083":
		return ErrNotFound
	case "ITEMV2_003", "SHARD_001":
		return ErrInvalid
	}
	switch {
	case e.Status == http.StatusUnauthorized && (e.Code == "" || family == "OAUTH"):
		return ErrUnauthorized
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden:
		return ErrForbidden
	case e.Status == http.StatusNotFound:
		return ErrNotFound
	case e.Status == http.StatusTooManyRequests:
		return ErrRateLimited
	case e.Status >= http.StatusInternalServerError:
		return ErrServer
	}
	return ErrInvalid
}

// Hint says what to do about the error, or is empty when the message says it all.
func (e *Error) Hint() string {
	switch {
	case e.Code == "CRTSK_001", e.Code == "ITEM_114":
		return "Use one of the list's own statuses, which reading the list shows."
	case e.Code == "TEAM_110", strings.HasPrefix(e.Code, "PAYWALL"):
		return "The workspace's ClickUp plan does not allow this."
	case e.Status/100 == 3:
		return "Redirects are not followed, to keep the token safe. Check the API URL."
	}
	return map[error]string{
		ErrNotFound:     "It does not exist, or this token cannot see it. Check the id and the workspace.",
		ErrUnauthorized: "Copy a new token from Settings > Apps in ClickUp.",
		ErrForbidden:    "The token is valid, but its user may not do this. Ask a workspace admin.",
		ErrRateLimited:  "All programs that use this token share its requests a minute.",
		ErrServer:       "The fault is on ClickUp's side. Try again later.",
	}[e.Unwrap()]
}

// invalidf is a request that is refused before it is sent.
func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
