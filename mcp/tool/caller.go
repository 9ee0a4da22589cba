package tool

import (
	"context"

	"github.com/clickcrew/clickcrew/mcp/token"
)

// Caller is who makes a call to a server that several people share. Package mcp sets it for
// each HTTP request. A call on stdio or from a command line has none.
type Caller struct {
	// ID differs between any two tokens, also those of one person. It is no secret.
	ID string
	// Grant is what the caller's token may reach. It is nil under a service's own sign-in.
	Grant *token.Grant
	// Recheck, if set, fails once the caller's access has ended.
	Recheck func(context.Context) error
}

type callerKey struct{}

// WithCaller returns the context in which to call a tool for a caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns who is calling. It is the zero Caller on stdio and for a command.
func CallerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// CheckAccess fails if the caller's token was revoked, or has expired, since the call began.
// A tool that waits calls it after each pause, before it acts.
func CheckAccess(ctx context.Context) error {
	if recheck := CallerOf(ctx).Recheck; recheck != nil {
		return recheck(ctx)
	}
	return nil
}
