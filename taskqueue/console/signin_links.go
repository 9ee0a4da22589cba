package console

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const signInPath = "/signin"

var errUsedLink = errors.New("that link has been used or has run out: a link works once, within 10 minutes")

// Links is a [SignIn] by one-time links, which [NewLink] makes. Opening one sets a session
// cookie that scripts cannot read. An agent's token is never accepted as a link or a session.
type Links struct {
	// Store keeps the hashes of the links and the sessions.
	Store token.Store
	// Backend is the one whose links are accepted.
	Backend token.Backend
	// Open returns the board of the person whom a session names. Links then confines it to the
	// session's lists, and sets the visitor's ID and Keyring.
	Open func(context.Context, token.Bearer) (Visitor, error)
	// Secure has browsers send the cookie over HTTPS only. It is implied when the console itself serves TLS.
	Secure bool
}

// NewLink returns a URL that signs a person in once, within [token.LinkLifetime], at the console whose own URL is base.
// The person is the one whom board acts as. The credential, if any, is sealed for [token.Bearer.Credential].
func NewLink(ctx context.Context, store token.Store, base string, board taskqueue.Directory, grant token.Grant, credential string) (string, error) {
	me, err := board.Me(ctx)
	if err != nil {
		return "", err
	}
	if me.AI {
		return "", errNotAPerson(me)
	}
	grant.WorkspaceID, grant.MemberID, grant.MemberName = me.WorkspaceID, me.ID, me.Name
	secret, err := token.IssueLink(ctx, store, grant, credential)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(base, "/") + signInPath + "?link=" + secret, nil
}

func errNotAPerson(me taskqueue.Identity) error {
	return taskqueue.Invalidf("%s is an AI teammate, and the console is for people", me.Name)
}

// Session implements [SignIn].
func (l *Links) Session(r *http.Request) string {
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// cookieName includes the port, since a browser shares its cookies among all the ports of a host.
func cookieName(r *http.Request) string {
	_, port, _ := net.SplitHostPort(r.Host)
	return strings.TrimSuffix("clickcrew_"+port, "_")
}

// Visitor implements [SignIn].
func (l *Links) Visitor(ctx context.Context, session string) (Visitor, error) {
	bearer, err := l.verify(ctx, session)
	if err != nil {
		return Visitor{}, err
	}
	visitor, err := l.Open(ctx, bearer)
	if err != nil {
		return Visitor{}, err
	}
	if len(bearer.ListIDs) > 0 {
		confiner, ok := visitor.Board.(taskqueue.Confiner)
		if !ok {
			return Visitor{}, errors.New("this session is confined to some lists, and the board cannot be")
		}
		if visitor.Board, err = confiner.Confine(bearer.ListIDs); err != nil {
			return Visitor{}, err
		}
	}
	keyring, err := bearer.Keyring(l.Store)
	visitor.ID, visitor.Keyring = bearer.WorkspaceID+"/"+bearer.MemberID, &keyring
	return visitor, err
}

func (l *Links) verify(ctx context.Context, session string) (token.Bearer, error) {
	bearer, err := token.VerifySession(ctx, l.Store, session)
	if errors.Is(err, token.ErrInvalid) || err == nil && bearer.Backend != l.Backend {
		return bearer, ErrSignedOut
	}
	return bearer, err
}

// signIn exchanges a link for a session.
func (l *Links) signIn(c *console, w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead { // a program that checks the link must not use it up
		return
	}
	session, err := l.redeem(r.Context(), r.FormValue("link"))
	if err == nil {
		l.setCookie(c, w, r, session, int(token.SessionLifetime.Seconds()))
	} else if _, signedOut := l.verify(r.Context(), l.Session(r)); signedOut != nil {
		c.showFailure(w, r, nil, err)
		return
	}
	http.Redirect(w, r, c.Prefix+"/", http.StatusSeeOther)
}

// redeem also takes a whole link, as it is pasted into the page of a console that has another address.
func (l *Links) redeem(ctx context.Context, link string) (session string, err error) {
	link = strings.TrimSpace(link)
	if whole, err := url.Parse(link); err == nil && whole.Query().Has("link") {
		link = whole.Query().Get("link")
	}
	switch {
	case link == "":
		return "", ErrSignedOut
	case strings.HasPrefix(link, token.Prefix):
		return "", signInError{errors.New("that is an agent's token, which cannot sign in")}
	}
	session, err = token.Redeem(ctx, l.Store, link)
	if errors.Is(err, token.ErrInvalid) {
		return "", signInError{errUsedLink}
	} else if err != nil {
		return "", err
	}
	bearer, err := l.verify(ctx, session)
	if errors.Is(err, ErrSignedOut) {
		mistake := signInError{fmt.Errorf("that link is for the backend %s, and this console serves %s", bearer.Backend, l.Backend)}
		return "", errors.Join(mistake, l.Store.Revoke(ctx, bearer.Name))
	}
	return session, err
}

// signInError is an [ErrSignedOut] that says why a link did not work.
type signInError struct{ error }

func (signInError) Is(target error) bool { return target == ErrSignedOut }

// signOut ends the session in the store, so that a copy of the cookie is worthless too.
func (l *Links) signOut(c *console, w http.ResponseWriter, r *http.Request) {
	bearer, err := l.verify(r.Context(), l.Session(r))
	if err == nil {
		err = l.Store.Revoke(r.Context(), bearer.Name)
	}
	if err != nil && !errors.Is(err, ErrSignedOut) && !errors.Is(err, token.ErrNotFound) {
		c.showFailure(w, r, nil, err)
		return
	}
	l.setCookie(c, w, r, "", -1)
	http.Redirect(w, r, c.Prefix+"/", http.StatusSeeOther)
}

// setCookie is Lax rather than Strict so that a link in a chat opens signed in. No GET changes anything.
func (l *Links) setCookie(c *console, w http.ResponseWriter, r *http.Request, session string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: session, Path: c.Prefix + "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: l.Secure || r.TLS != nil,
	})
}
