package synccmd

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/signal"
	"syscall"
	"time"

	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// follow syncs until ctx ends. After the first sync it speaks only of changes and failures.
func follow(ctx context.Context, a *app.App, own *mirror.Mirror, sync mirror.SyncOptions, args syncArgs) (err error) {
	first := true
	opts := mirror.FollowOptions{SyncOptions: sync, OnSync: func(synced mirror.Synced, err error) {
		noteRebuilt(ctx, synced.Status)
		switch {
		case err != nil:
			tool.Notef(ctx, "This sync failed, and there will be another in %s: %v", mirror.DefaultInterval, err)
		case first:
			first = false
			tool.Notef(ctx, "In sync, with %s. Following until Ctrl-C.", contents(synced.Status))
		case synced.Changed > 0:
			tool.Notef(ctx, "%s New or changed tasks: %d.", time.Now().Format(time.TimeOnly), synced.Changed)
		}
	}}
	if !signal.Ignored(syscall.SIGHUP) { // closing the terminal must remove the webhook too
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	if args.Listen != nil {
		var stop func() error
		if opts.Webhook, stop, err = serveWebhook(ctx, own, *args.WebhookURL, *args.Listen); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	return own.Follow(ctx, opts)
}

// serveWebhook registers a webhook and answers it. Stop removes it from ClickUp, even after ctx has ended.
func serveWebhook(ctx context.Context, own *mirror.Mirror, url, address string) (_ *mirror.Webhook, stop func() error, _ error) {
	const patience = 15 * time.Second
	listener, err := app.Listen(ctx, address)
	if err != nil {
		return nil, nil, fmt.Errorf("--listen: %w", err)
	}
	// Ctrl-C must not cut this short, or a webhook could be left that nothing knows of.
	registering, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	hook, err := own.RegisterWebhook(registering, url)
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: hook, ReadTimeout: patience, WriteTimeout: 2 * patience, IdleTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // should it fail, polling goes on
	tool.Notef(ctx, "ClickUp will report changes to %s, which must lead to %s.", url, listener.Addr())
	return hook, func() error {
		removing, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return errors.Join(hook.Remove(removing), server.Close())
	}, nil
}
