package console

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// ErrSignedOut is a session that does not exist, or no longer.
var ErrSignedOut = errors.New("you are not signed in")

// SignIn says who a request comes from. It has two steps so that a person's many tabs can share the costly one.
type SignIn interface {
	// Session returns what tells the request's session from all others, such as a cookie's value or the
	// id of the user whom your middleware has let in. It is empty if there is none. It should read no database.
	Session(r *http.Request) string
	// Visitor returns who a session is, or [ErrSignedOut]. No request is answered from a call that
	// began before it, so a session that ends is refused at its next request.
	Visitor(ctx context.Context, session string) (Visitor, error)
}

// Visitor is a person who has signed in. Only Board is required.
type Visitor struct {
	// Board acts as the person. The pages show more if it is also a [taskqueue.Inbox], a [taskqueue.Scheduler]
	// and a [taskqueue.Browser], as ours are. Keep a board on ClickUp between calls, for the sake of its cache.
	Board taskqueue.Board
	// ID is the same in all the person's sessions, which then share one ration of requests.
	ID string
	// Zone is the one in which dates are shown and read. It is the machine's when nil.
	Zone *time.Location
	// Admin, for a SQL board, adds the Trash and each task's whole history. It is used only on what Board can see.
	Admin *sqlboard.Admin
	// Keyring adds the page on which the person manages their own tokens.
	Keyring *token.Keyring
}

func (c *console) visitor(ctx context.Context, session string) (Visitor, error) {
	if session == "" {
		return Visitor{}, ErrSignedOut
	}
	visitor, err := c.SignIn.Visitor(ctx, session)
	if err == nil && visitor.Board == nil {
		err = errors.New("the console's SignIn gave a Visitor with no Board")
	}
	return visitor, err
}
