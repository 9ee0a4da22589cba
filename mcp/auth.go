package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// ErrUnauthorized is how an [Authenticator] refuses a request.
var ErrUnauthorized = errors.New("unauthorized")

// Authenticator says who sent a request. It must not read the body. [ErrUnauthorized] is
// answered with 401, and any other error with 503; the client sees the text of neither.
type Authenticator func(*http.Request) (Caller, error)

// Caller is who sent an HTTP request.
type Caller struct {
	// ID tells callers apart for the limit on calls at once. It defaults to Name.
	ID string
	// Name is who the log says made the call.
	Name string
	// Filter narrows the server's. Names that the server does not have are passed over.
	Filter Filter
	// Value is for the authenticator to pass to its own providers and hook.
	// If it is a [token.Bearer], the server and its tools enforce the bearer's grant.
	Value any
}

// CallerOf returns who is calling over HTTP, in a provider, a tool or a hook.
func CallerOf(ctx context.Context) (Caller, bool) {
	if client, ok := ctx.Value(peerKey{}).(*peer); ok && client.caller != nil {
		return *client.caller, true
	}
	return Caller{}, false
}

// TokenAuthenticator admits "Authorization: Bearer tc_…" for the store's tokens
// of one backend. It asks the store on every request, so a revocation holds at once.
func TokenAuthenticator(store token.Store, backend token.Backend) Authenticator {
	return func(r *http.Request) (Caller, error) {
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return Caller{}, ErrUnauthorized
		}
		bearer, err := token.Verify(r.Context(), store, strings.TrimSpace(secret))
		switch {
		case errors.Is(err, token.ErrInvalid), err == nil && bearer.Backend != backend:
			return Caller{}, ErrUnauthorized
		case err != nil:
			return Caller{}, err
		}
		return Caller{ID: hex.EncodeToString(bearer.Hash[:]), Name: bearer.Name, Filter: Filter(bearer.Filter), Value: bearer}, nil
	}
}

// TokenOf returns the token that a [TokenAuthenticator] admitted for this call, or [ErrUnauthorized].
func TokenOf(ctx context.Context) (token.Bearer, error) {
	caller, _ := CallerOf(ctx)
	bearer, ok := caller.Value.(token.Bearer)
	if !ok {
		return bearer, ErrUnauthorized
	}
	return bearer, nil
}

// WithToken returns a context in which [TokenOf] finds bearer, so that a [PerCredential] provider
// can also serve a request that another handler has admitted, such as a console's.
func WithToken(ctx context.Context, bearer token.Bearer) context.Context {
	return context.WithValue(ctx, peerKey{}, &peer{caller: &Caller{Name: bearer.Name, Value: bearer}})
}

// DefaultMaxSessions is how many sessions [PerCredential] keeps unless told otherwise.
const DefaultMaxSessions = 256

// PerCredential gives each call the session of its token's credential and workspace, such as a
// client with its rate budget and name cache. Tokens share one only if they share both. Past limit
// sessions, or [DefaultMaxSessions] if it is zero, the least recently used is dropped, so a session
// must not need closing. open should be quick and make no request: other calls wait for it.
func PerCredential[E any](limit int, open func(credential, workspaceID string) (E, error)) tool.Provider[E] {
	type key struct {
		credential  [sha256.Size]byte
		workspaceID string
	}
	if limit <= 0 {
		limit = DefaultMaxSessions
	}
	sessions := newRecent[key, E](limit)
	return func(ctx context.Context) (none E, err error) {
		bearer, err := TokenOf(ctx)
		if err != nil {
			return none, err
		}
		credential, err := bearer.Credential()
		if err != nil {
			return none, err
		} else if credential == "" {
			return none, errors.New("this token was created without a credential: revoke it and create another")
		}
		return sessions.get(key{sha256.Sum256([]byte(credential)), bearer.WorkspaceID}, func() (E, error) {
			return open(credential, bearer.WorkspaceID)
		})
	}
}
