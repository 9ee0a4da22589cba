package app

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
)

// ErrNoCache is a mirror that was asked for with nowhere to keep it.
var ErrNoCache = errors.New("there is no cache directory for a mirror: set HOME or XDG_CACHE_HOME")

// MirrorFinder is the Mirror of a [clickuptools.Session].
type MirrorFinder = func(context.Context, *resolve.Resolver) (search.Mirror, error)

// mirrorSets has one set for each credential, so that all who use it share a client and its open files.
type mirrorSets struct {
	mu           sync.Mutex
	byCredential map[string]*mirror.Set
}

// CanMirror reports whether there is somewhere to keep a mirror.
func (a *App) CanMirror() bool { return a.Paths.Cache != "" || a.Flags.Demo }

// Mirrors returns the mirrors of a credential. It touches no file.
func (a *App) Mirrors(credential string) (*mirror.Set, error) {
	a.mirrors.mu.Lock()
	defer a.mirrors.mu.Unlock()
	if set := a.mirrors.byCredential[credential]; set != nil {
		return set, nil
	}
	if !a.CanMirror() {
		return nil, ErrNoCache
	}
	dir := filepath.Join(a.Paths.Cache, "mirror")
	if a.Flags.Demo {
		dir = filepath.Join(os.TempDir(), "clickup-cli-demo-"+rand.Text())
		a.onClose(func() error { return os.RemoveAll(dir) })
	}
	logger := slog.New(slog.NewTextHandler(a.Stderr, nil))
	set, err := mirror.NewSet(mirror.Config{Dir: dir, Client: a.ClientConfig(credential), Logger: logger})
	if err != nil {
		return nil, err
	}
	a.onClose(set.Close)
	if a.mirrors.byCredential == nil {
		a.mirrors.byCredential = map[string]*mirror.Set{}
	}
	a.mirrors.byCredential[credential] = set
	return set, nil
}

// Mirror returns the user's own mirror, whether or not it has been made.
func (a *App) Mirror(ctx context.Context) (*mirror.Mirror, error) {
	session, err := a.Session(ctx)
	if err != nil {
		return nil, err
	}
	set, err := a.Mirrors(a.Settings.Token)
	if err != nil {
		return nil, err
	}
	if existing, err := set.Find(ctx, session.Names); !errors.Is(err, search.ErrNoMirror) {
		return existing, err
	}
	return set.Of(ctx, session.Names)
}

// FindIn returns the finder of a set's mirrors.
func FindIn(set *mirror.Set) MirrorFinder {
	return func(ctx context.Context, names *resolve.Resolver) (search.Mirror, error) {
		found, err := set.Find(ctx, names)
		if err != nil {
			return nil, err
		}
		return found, nil
	}
}

// clientSession returns a session with only a client, and the way to any mirror that its writes are shown in.
func (a *App) clientSession(token string) (clickuptools.Session, error) {
	if !a.CanMirror() {
		client, err := clickup.New(a.ClientConfig(token))
		return clickuptools.Session{Client: client}, err
	}
	set, err := a.Mirrors(token)
	if err != nil {
		return clickuptools.Session{}, err
	}
	return clickuptools.Session{Client: set.Client(), Mirror: FindIn(set)}, nil
}
