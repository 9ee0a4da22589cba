package token

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Keyring is one person's part of a [Store]. It neither shows nor revokes anyone else's tokens,
// and issues none that reaches further than its owner.
type Keyring struct {
	Store Store
	Owner Grant
	// Credential is sealed into each new token. It may be empty.
	Credential string
}

// Keyring returns the keyring of a person who has signed in. An agent's token has none.
func (b Bearer) Keyring(store Store) (Keyring, error) {
	if b.Kind != Session {
		return Keyring{}, errors.New("only a person who has signed in can manage tokens")
	}
	credential, err := b.Credential()
	return Keyring{Store: store, Owner: b.Grant, Credential: credential}, err
}

// List returns the owner's tokens, links and sessions, oldest first.
func (k Keyring) List(ctx context.Context) ([]Token, error) {
	all, err := k.Store.List(ctx)
	return slices.DeleteFunc(all, func(t Token) bool {
		return t.Backend != k.Owner.Backend || t.WorkspaceID != k.Owner.WorkspaceID || t.MemberID != k.Owner.MemberID
	}), err
}

// Revoke deletes one of the owner's tokens. Another person's is [ErrNotFound].
func (k Keyring) Revoke(ctx context.Context, name string) error {
	own, err := k.List(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(own, func(t Token) bool { return t.Name == name }) {
		return ErrNotFound
	}
	return k.Store.Revoke(ctx, name)
}

// Request describes a token for a [Keyring] to issue.
type Request struct {
	Name string
	// Profile is that of a [Filter]. It cannot differ from the owner's, if the owner has one.
	Profile string
	// ListIDs, if any, confine the token. With none it has the owner's lists.
	ListIDs []string
	Expires time.Time // zero for never
}

// Issue stores a new token for an agent, and returns its secret.
func (k Keyring) Issue(ctx context.Context, request Request) (secret string, _ error) {
	grant := k.Owner
	if request.Profile != "" {
		if grant.Filter.Profile != "" && grant.Filter.Profile != request.Profile {
			return "", refusef("your own profile is %q, so a token of yours must have it too", grant.Filter.Profile)
		}
		grant.Filter.Profile = request.Profile
	}
	if len(request.ListIDs) > 0 {
		beyond := func(id string) bool { return !slices.Contains(k.Owner.ListIDs, id) }
		if len(k.Owner.ListIDs) > 0 && slices.ContainsFunc(request.ListIDs, beyond) {
			return "", refusef("a token of yours cannot reach a list that you cannot")
		}
		grant.ListIDs = request.ListIDs
	}
	return Issue(ctx, k.Store, Token{Name: request.Name, Grant: grant, Expires: request.Expires}, k.Credential)
}
