package servecmd

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/sleep"
)

// followInBackground keeps the user's own mirror up to date until stop is called. The server does not wait for it.
func followInBackground(ctx context.Context, a *app.App, logger *slog.Logger) (stop func(), _ error) {
	if !a.CanMirror() {
		return nil, app.ErrNoCache
	}
	ctx, cancel := context.WithCancel(ctx)
	warn := func(_ mirror.Synced, err error) {
		if err != nil && ctx.Err() == nil {
			logger.WarnContext(ctx, "syncing the mirror", "error", err)
		}
	}
	var following sync.WaitGroup
	following.Go(func() {
		own, err := a.Mirror(ctx)
		for err != nil { // looking the workspace up needs ClickUp
			warn(mirror.Synced{}, err)
			if errors.Is(err, resolve.ErrNoWorkspace) || sleep.For(ctx, mirror.DefaultInterval) != nil {
				return
			}
			own, err = a.Mirror(ctx)
		}
		warn(mirror.Synced{}, own.Follow(ctx, mirror.FollowOptions{Polite: true, OnSync: warn}))
	})
	return func() {
		cancel()
		following.Wait()
	}, nil
}

// mirroredAccount is an HTTP caller's account with the mirrors of its own credential, and of no other. Each search
// or report starts a sync if one is due, so a credential is not kept in use after its token has been revoked.
func mirroredAccount(a *app.App, credential string, config resolve.Config) (*account, error) {
	set, err := a.Mirrors(credential)
	if err != nil {
		return nil, err
	}
	own := resolve.New(set.Client(), config)
	return &account{client: set.Client(), names: own, mirror: func(ctx context.Context, names *resolve.Resolver) (search.Mirror, error) {
		// Only the token's own workspace is built, so that a caller cannot fill the disk by naming others.
		if m, err := set.Of(ctx, own); err == nil {
			if err := m.SyncInBackground(ctx); err != nil {
				return nil, err
			}
		}
		return app.FindIn(set)(ctx, names)
	}}, nil
}
