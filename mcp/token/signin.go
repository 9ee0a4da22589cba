package token

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
)

// Kind is what a token is for. A secret of one kind is never accepted as another,
// so an agent's token cannot sign in, and a person's session cannot call tools.
type Kind string

// The kinds. One [Store] keeps them all, so all are listed and revoked alike.
const (
	Agent   Kind = ""        // calls tools; see [Issue]
	Link    Kind = "link"    // is exchanged once for a session; see [IssueLink]
	Session Kind = "session" // is a person's browser; see [Redeem]
)

// How long a link and a session last.
const (
	LinkLifetime    = 10 * time.Minute
	SessionLifetime = 7 * 24 * time.Hour
)

func (k Kind) prefix() string {
	switch k {
	case Link:
		return "tcl_"
	case Session:
		return "tcs_"
	}
	return Prefix
}

// IssueLink returns a secret that signs a person in once, within [LinkLifetime]. credential may be empty.
// It also drops the links and sessions that have run out, with the credentials sealed in them.
func IssueLink(ctx context.Context, store Store, grant Grant, credential string) (secret string, err error) {
	all, err := store.List(ctx)
	if err != nil {
		return "", err
	}
	now := time.Now()
	for _, old := range all {
		if old.Kind == Agent || !old.Expired(now) {
			continue
		}
		if err := store.Revoke(ctx, old.Name); err != nil && !errors.Is(err, ErrNotFound) {
			return "", err
		}
	}
	return issue(ctx, store, Link, Token{Name: randomName(Link), Grant: grant, Expires: now.Add(LinkLifetime)}, credential)
}

// Redeem exchanges the secret of a link for that of a new session, or returns [ErrInvalid].
func Redeem(ctx context.Context, store Store, link string) (session string, err error) {
	bearer, err := verify(ctx, store, Link, link)
	if err != nil {
		return "", err
	}
	credential, err := bearer.Credential()
	if err != nil {
		return "", err
	}
	// Of two who present one link together, only one can delete it.
	if err := store.Revoke(ctx, bearer.Name); errors.Is(err, ErrNotFound) {
		return "", ErrInvalid
	} else if err != nil {
		return "", err
	}
	return issue(ctx, store, Session, Token{Name: randomName(Session), Grant: bearer.Grant, Expires: time.Now().Add(SessionLifetime)}, credential)
}

// VerifySession is [Verify] for the secret of a session. To sign out, revoke the bearer's name.
func VerifySession(ctx context.Context, store Store, secret string) (Bearer, error) {
	return verify(ctx, store, Session, secret)
}

func randomName(kind Kind) string { return string(kind) + "-" + strings.ToLower(rand.Text()[:10]) }
