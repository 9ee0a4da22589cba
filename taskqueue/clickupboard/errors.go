package clickupboard

import (
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/ration"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// notFound is the one answer for what is missing, hidden, in the Trash or in another workspace.
func notFound(kind, id string) error { return fmt.Errorf("%s %q: %w", kind, id, taskqueue.ErrNotFound) }

// classed is a ClickUp error that is also one of taskqueue's.
type classed struct {
	error
	class error
}

func (e classed) Unwrap() []error { return []error{e.error, e.class} }

// translate gives a ClickUp error its meaning in package taskqueue.
func translate(err error) error {
	refusal, _ := errors.AsType[*clickup.Error](err)
	switch {
	case err == nil, errors.Is(err, clickup.ErrOutcomeUnknown):
		return err
	case refusal != nil && errors.Is(err, clickup.ErrRateLimited):
		return &taskqueue.BusyError{Cause: "ClickUp's rate limit is used up", RetryAfter: refusal.RetryAfter}
	case errors.Is(err, clickup.ErrInvalid), errors.Is(err, clickup.ErrForbidden),
		errors.Is(err, resolve.ErrNoMatch), errors.Is(err, resolve.ErrAmbiguous):
		return classed{err, taskqueue.ErrInvalid}
	case errors.Is(err, ration.ErrSpent):
		return &taskqueue.BusyError{Cause: ration.ErrSpent.Error(), RetryAfter: taskqueue.DefaultListingAge}
	case errors.Is(err, clickup.ErrNotFound):
		return classed{err, taskqueue.ErrNotFound}
	default:
		return err
	}
}

// unseen reports whether a read failed because there is no such thing for this token.
// ClickUp calls an id of the wrong form invalid.
func unseen(err error) bool {
	if errors.Is(err, resolve.ErrNoMatch) { // a wrong name, such as the workspace's, must not hide behind what was read
		return false
	}
	return errors.Is(err, clickup.ErrNotFound) || errors.Is(err, clickup.ErrForbidden) || errors.Is(err, clickup.ErrInvalid)
}

// readError is translate for the read of one thing.
func readError(err error, kind, id string) error {
	if unseen(err) {
		return notFound(kind, id)
	}
	return translate(err)
}

// partly is the error of a write that failed halfway. It hides what kind its
// cause is, since those kinds promise that nothing changed, and invite a repeat.
func partly(saved string, cause error) error {
	return fmt.Errorf("%s, but the rest failed: %s", saved, cause.Error())
}
