// Package token issues and verifies the bearer tokens of an HTTP server, and the sign-ins of its console.
//
// A token's secret is shown once, and only its SHA-256 is stored. A token may carry a
// credential for another service, sealed with a key that is derived from the secret,
// so the store alone gives access to nothing.
package token

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Prefix begins every secret, so that people and scanners know one when they see it.
const Prefix = "tc_"

var (
	// ErrInvalid is the one answer for a secret that is wrong, expired or revoked, or whose owner was removed.
	ErrInvalid = errors.New("the token is not valid")
	// ErrNotFound is a token that a store does not have.
	ErrNotFound = errors.New("no such token")
	// ErrRefused is a token that cannot be issued as it was asked for. The error's text says why.
	ErrRefused = errors.New("the token was refused")
	// ErrExists is a name that another token has.
	ErrExists = errors.New("a token of that name exists")
)

// refusal is an [ErrRefused] in words of its own.
type refusal struct{ error }

func refusef(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func (refusal) Is(target error) bool { return target == ErrRefused }

// Backend is where a token's workspace lives.
type Backend string

// The backends.
const (
	Board   Backend = "board"
	ClickUp Backend = "clickup"
)

// Hash is the SHA-256 of a secret.
type Hash [sha256.Size]byte

// Filter narrows the tools that a server offers. It converts to and from package mcp's Filter.
// A token may be used with several servers, so a name that one lacks is no error there and matches nothing.
// To catch a misspelt name, try that Filter's Apply before the token is issued.
type Filter struct {
	Profile       string   `json:"profile,omitzero"`
	ReadOnly      bool     `json:"read_only,omitzero"`
	Groups        []string `json:"groups,omitzero"`
	ExcludeGroups []string `json:"exclude_groups,omitzero"`
	Tools         []string `json:"tools,omitzero"`
	ExcludeTools  []string `json:"exclude_tools,omitzero"`
}

// Grant is who a token acts as, and what it may reach.
type Grant struct {
	Backend     Backend `json:"backend"`
	WorkspaceID string  `json:"workspace_id"`
	MemberID    string  `json:"member_id"`
	MemberName  string  `json:"member_name"`
	Filter      Filter  `json:"filter,omitzero"`
	// ListIDs, if any, are the only lists that it sees.
	ListIDs []string `json:"list_ids,omitzero"`
	// AnyWorkspace lets it use tools that reach every workspace of its credential.
	AnyWorkspace bool `json:"any_workspace,omitzero"`
	// Kind is set by the function that issues the token.
	Kind Kind `json:"kind,omitzero"`
}

// Token is what a store keeps. None of it is secret.
type Token struct {
	Name string // unique in a store, in any case
	Grant
	Expires time.Time // zero for never

	// [Issue] sets these.
	Hash    Hash
	Sealed  []byte
	Created time.Time

	// A store sets these.
	LastUsed     time.Time // to the minute; zero if never
	OwnerRemoved bool
}

// Expired reports whether the token has run out by now.
func (t Token) Expired(now time.Time) bool { return !t.Expires.IsZero() && !now.Before(t.Expires) }

// Store keeps tokens. It must not cache, so that a revocation holds at once on every server that shares it.
type Store interface {
	// Add stores a token, or returns [ErrExists].
	Add(ctx context.Context, token Token) error
	// Find returns the token with that hash, or [ErrNotFound].
	Find(ctx context.Context, hash Hash) (Token, error)
	// Touch records a use.
	Touch(ctx context.Context, hash Hash, at time.Time) error
	// List returns every token, oldest first.
	List(ctx context.Context) ([]Token, error)
	// Revoke deletes the token with that name, or returns [ErrNotFound].
	Revoke(ctx context.Context, name string) error
}

// Issue stores a new token and returns its secret, which cannot be had again. credential may be empty.
func Issue(ctx context.Context, store Store, token Token, credential string) (secret string, err error) {
	token.Name = strings.TrimSpace(token.Name)
	if err := checkName(token.Name); err != nil {
		return "", err
	}
	return issue(ctx, store, Agent, token, credential)
}

func issue(ctx context.Context, store Store, kind Kind, token Token, credential string) (secret string, err error) {
	secret = kind.prefix() + strings.ToLower(rand.Text()+rand.Text())
	token.Kind = kind
	token.Hash, token.Created, token.Sealed = sha256.Sum256([]byte(secret)), time.Now(), nil
	if credential != "" {
		if token.Sealed, err = seal(secret, credential); err != nil {
			return "", err
		}
	}
	if err := store.Add(ctx, token); err != nil {
		return "", err
	}
	return secret, nil
}

func checkName(name string) error {
	const longest = 100
	switch {
	case name == "" || utf8.RuneCountInString(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return refusef("a token's name must be one line of 1 to %d characters", longest)
	case strings.HasPrefix(name, Prefix):
		return refusef("a token's name is listed and logged, so it cannot begin with %s as a secret does", Prefix)
	}
	return nil
}

// Bearer is a token whose secret has been presented.
type Bearer struct {
	Token
	// unseal holds the secret where no printing or marshalling can reach it.
	unseal func() (string, error)
}

// Credential returns the credential that the token was issued with, or "".
func (b Bearer) Credential() (string, error) {
	if len(b.Sealed) == 0 || b.unseal == nil {
		return "", nil
	}
	return b.unseal()
}

// Verify looks a secret up and records its use. It returns [ErrInvalid], or the store's failure.
func Verify(ctx context.Context, store Store, secret string) (Bearer, error) {
	return verify(ctx, store, Agent, secret)
}

func verify(ctx context.Context, store Store, kind Kind, secret string) (Bearer, error) {
	if !strings.HasPrefix(secret, kind.prefix()) {
		return Bearer{}, ErrInvalid
	}
	now := time.Now()
	token, err := store.Find(ctx, sha256.Sum256([]byte(secret)))
	switch {
	case errors.Is(err, ErrNotFound), err == nil && (token.Kind != kind || token.OwnerRemoved || token.Expired(now)):
		return Bearer{}, ErrInvalid
	case err != nil:
		return Bearer{}, err
	}
	if now.Sub(token.LastUsed) >= time.Minute {
		// A busy database is no reason to refuse or hold up a valid token. The next use tries again.
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = store.Touch(ctx, token.Hash, now)
	}
	return Bearer{token, func() (string, error) { return unseal(secret, token.Sealed) }}, nil
}
