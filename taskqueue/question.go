package taskqueue

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// AskRequest is a question about a task, for a person.
type AskRequest struct {
	Task     string
	ClaimID  string // may be left out while only one holder can be meant
	Question string
	Options  []string // answers to suggest; any other may be given
}

// Validate checks all that can be checked without a board.
func (r AskRequest) Validate(limits Limits) error {
	if strings.TrimSpace(r.Question) == "" {
		return fmt.Errorf("%w: the question is empty", ErrInvalid)
	}
	errs := []error{limits.ValidateText("question", r.Text())}
	for _, option := range r.Options {
		errs = append(errs, limits.ValidateTitle("option", option))
	}
	return errors.Join(errs...)
}

// Text returns the question with its options, as its comment shows them.
func (r AskRequest) Text() string {
	var options []string
	for _, option := range r.Options {
		options = append(options, "- "+option)
	}
	return AppendText(r.Question, strings.Join(options, "\n"))
}

// Question is what an agent asked about a task, and what a person answered.
type Question struct {
	ID      string
	Text    string
	Options []string
	Asker   Person
	Asked   time.Time

	Answer     string // empty while it waits
	AnsweredBy Person
	Answered   time.Time
}
