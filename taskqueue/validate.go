package taskqueue

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/paragraph"
)

// Defaults for [Limits].
const (
	DefaultMaxTitle    = 1000
	DefaultMaxText     = 1 << 20
	DefaultMaxEstimate = 999 * time.Hour
)

// Limits bound what a board accepts. The zero value means the defaults.
// What breaks them is [ErrInvalid].
type Limits struct {
	Title    int // characters in a title or a name
	Text     int // bytes in a description, a comment or a page
	Estimate time.Duration
}

// ValidateTitle checks a title or a name, which may not be blank. what names it in the error.
func (l Limits) ValidateTitle(what, title string) error {
	if strings.TrimSpace(title) == "" {
		return fmt.Errorf("%w: the %s is empty", ErrInvalid, what)
	}
	return l.validateName(what, title)
}

func (l Limits) validateName(what, name string) error {
	if length, limit := utf8.RuneCountInString(name), cmp.Or(l.Title, DefaultMaxTitle); length > limit {
		return fmt.Errorf("%w: the %s has %d characters, and the limit is %d", ErrInvalid, what, length, limit)
	}
	return validateEncoding(what, name)
}

// ValidateText checks a description, a comment or a page. what names it in the error.
func (l Limits) ValidateText(what, text string) error {
	if limit := cmp.Or(l.Text, DefaultMaxText); len(text) > limit {
		return fmt.Errorf("%w: the %s has %d bytes, and the limit is %d", ErrInvalid, what, len(text), limit)
	}
	return validateEncoding(what, text)
}

func validateEncoding(what, text string) error {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return fmt.Errorf("%w: the %s must be UTF-8 text without NUL characters", ErrInvalid, what)
	}
	return nil
}

// ValidateComment checks a comment, which may not be blank.
func (l Limits) ValidateComment(text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%w: the comment is empty", ErrInvalid)
	}
	return l.ValidateText("comment", text)
}

// ValidateEstimate checks an estimate. Zero means none.
func (l Limits) ValidateEstimate(estimate time.Duration) error {
	if limit := cmp.Or(l.Estimate, DefaultMaxEstimate); estimate < 0 || estimate > limit {
		return fmt.Errorf("%w: an estimate must be between 0 and %s", ErrInvalid, duration.Format(limit))
	}
	return nil
}

// ParseEstimate reads "4", "4h", "1.5", "1h 30m" or "90m". A bare number is hours, and "" is no estimate.
// The upper limit is the board's to check.
func ParseEstimate(text string) (time.Duration, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	estimate, err := duration.Parse(text, time.Hour)
	if err != nil {
		return 0, fmt.Errorf(`%w: %q is not an estimate: write hours or hours and minutes, as in "4", "1.5", "1h 30m" or "90m", or "" for none`,
			ErrInvalid, text)
	}
	return estimate, nil
}

// FormatEstimate writes an estimate as "1 h 30 m", and none as "".
func FormatEstimate(estimate time.Duration) string {
	if estimate == 0 {
		return ""
	}
	return duration.Format(estimate)
}

// AppendText returns a description or a page with one more paragraph.
func AppendText(text, more string) string { return paragraph.Append(text, more) }

// Validate checks all that can be checked without a board.
func (t NewTask) Validate(limits Limits) error {
	if t.ListID == "" && t.Parent == "" {
		return fmt.Errorf("%w: a task needs a list or a parent", ErrInvalid)
	}
	return TaskUpdate{
		Title: &t.Title, Description: &t.Description, Priority: &t.Priority, Estimate: &t.Estimate,
		Fields: t.Fields, Labels: Delta{Add: t.Labels},
	}.Validate(limits)
}

// Validate checks all that can be checked without a board.
// The board checks the description again once it has appended to it.
func (u TaskUpdate) Validate(limits Limits) error {
	errs := []error{limits.ValidateText("description", u.AppendDescription)}
	if u.Title != nil {
		errs = append(errs, limits.ValidateTitle("title", *u.Title))
	}
	if u.Description != nil {
		errs = append(errs, limits.ValidateText("description", *u.Description))
	}
	if u.Priority != nil && (*u.Priority < NoPriority || *u.Priority > Low) {
		errs = append(errs, fmt.Errorf("%w: a priority is urgent, high, normal, low or none", ErrInvalid))
	}
	if u.Estimate != nil {
		errs = append(errs, limits.ValidateEstimate(*u.Estimate))
	}
	for _, label := range u.Labels.Add {
		errs = append(errs, limits.ValidateTitle("label", label))
	}
	for _, field := range u.Fields {
		for _, value := range field.Values {
			errs = append(errs, limits.ValidateText("custom field's value", value))
		}
	}
	return errors.Join(errs...)
}

// Validate checks all that can be checked without a board.
func (p NewPage) Validate(limits Limits) error {
	return PageUpdate{Title: &p.Title, Content: &p.Content}.Validate(limits)
}

// Validate checks all that can be checked without a board.
// The board checks the page again once it has appended to it.
func (u PageUpdate) Validate(limits Limits) error {
	errs := []error{limits.ValidateText("page", u.Append)}
	if u.Title != nil {
		errs = append(errs, limits.ValidateTitle("title", *u.Title))
	}
	if u.Content != nil {
		errs = append(errs, limits.ValidateText("page", *u.Content))
	}
	return errors.Join(errs...)
}

// Validate checks all that can be checked without a board.
func (r ClaimRequest) Validate(limits Limits) error {
	if r.Lease < 0 {
		return fmt.Errorf("%w: a lease cannot be negative", ErrInvalid)
	}
	return errors.Join(
		limits.validateName("label", r.Label),
		limits.validateName("agent's name", r.Agent),
		limits.validateName("caller", r.Caller),
		validateEncoding("request id", r.RequestID),
		validateRequestID(r.RequestID))
}

// maxRequestID keeps a request id within what a database can index.
const maxRequestID = 255

func validateRequestID(id string) error {
	if len(id) > maxRequestID {
		return fmt.Errorf("%w: the request id has %d bytes, and the limit is %d", ErrInvalid, len(id), maxRequestID)
	}
	return nil
}

// Validate checks all that can be checked without a board.
func (q TaskQuery) Validate(limits Limits) error {
	if q.Limit < 0 {
		return fmt.Errorf("%w: the limit cannot be negative", ErrInvalid)
	}
	return errors.Join(limits.validateName("query", q.Text), limits.validateName("state", q.State), limits.validateName("label", q.Label))
}
