package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/internal/clip"
	"github.com/clickcrew/clickcrew/taskqueue"
)

var errNoSuchPage = fmt.Errorf("%w: the console has no such page", taskqueue.ErrNotFound)

// explain returns an error's HTTP status, and its words for a person.
func (c *console) explain(r *http.Request, err error) (status int, message string) {
	switch {
	case errors.Is(err, ErrSignedOut):
		status = http.StatusUnauthorized
	case errors.Is(err, taskqueue.ErrChanged):
		status = http.StatusConflict
	case errors.Is(err, taskqueue.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, taskqueue.ErrInvalid), errors.Is(err, taskqueue.ErrClaimLost):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, taskqueue.ErrBusy):
		status = http.StatusServiceUnavailable
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusGatewayTimeout, "The board took too long to answer. If you were changing something, look before you try again."
	default:
		status = http.StatusInternalServerError
		if r.Context().Err() == nil {
			c.Logger.ErrorContext(r.Context(), "a console request failed", "path", r.URL.Path, "error", err)
		}
	}
	return status, plainMessage(err)
}

// plainMessage drops the words that class an error for a program, and makes a sentence of the rest.
func plainMessage(err error) string {
	message := clip.Input(err.Error(), nil)
	for _, class := range []error{taskqueue.ErrChanged, taskqueue.ErrInvalid, taskqueue.ErrBusy} {
		message = strings.ReplaceAll(message, class.Error()+": ", "")
	}
	first, size := utf8.DecodeRuneInString(message)
	if message = string(unicode.ToUpper(first)) + message[size:]; !strings.HasSuffix(message, ".") && !strings.HasSuffix(message, "?") {
		message += "."
	}
	return message
}

// failurePage is what the templates "failure" and "signed-out" show.
type failurePage struct {
	Title    string
	Message  string
	Typed    []string // what the person had typed, for a browser that runs no script and so has left the form
	HasLinks bool
}

// showFailure answers with a whole page. v is nil if the failure came before the visit began.
func (c *console) showFailure(w http.ResponseWriter, r *http.Request, v *visit, err error) {
	status, message := c.explain(r, err)
	name, data := "failure", failurePage{Title: "That did not work", Message: message, Typed: typedText(r)}
	switch status {
	case http.StatusUnauthorized:
		name, data.Title = "signed-out", "Sign in"
		_, data.HasLinks = c.SignIn.(*Links)
		if !errors.As(err, new(signInError)) {
			data.Message = ""
		}
	case http.StatusNotFound:
		data.Title = "Not found"
	}
	html, err := c.render(v, page{Title: data.Title, Template: name, Data: data, Once: true})
	if err != nil {
		http.Error(w, message, status)
		return
	}
	w.Header().Set("Content-Type", htmlType)
	w.WriteHeader(status)
	_, _ = w.Write(html)
}

func typedText(r *http.Request) (typed []string) {
	for _, name := range []string{"title", "description", "text"} {
		typed = append(typed, r.PostForm[name]...)
	}
	return slices.DeleteFunc(typed, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// changedf refuses an action on something that is no longer as the person saw it.
func changedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", taskqueue.ErrChanged, fmt.Sprintf(format, args...))
}
