package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
)

const (
	// DefaultInterval is the pause between the syncs of [Mirror.Follow].
	DefaultInterval = 30 * time.Second
	// docsEvery is how often such syncs list the Docs, which ClickUp cannot filter by date.
	docsEvery = 5 * time.Minute
	// syncerGoneAfter is longer than a sync waits for the rate limit.
	syncerGoneAfter = 90 * time.Second
)

// FollowOptions adjust [Mirror.Follow].
type FollowOptions struct {
	SyncOptions
	Interval time.Duration // DefaultInterval if zero
	// Webhook, if set, is kept active, and what it hears of is read at once.
	Webhook *Webhook
	// Polite leaves the work to another process while that is syncing, as a server that nobody watches should.
	Polite bool
	// OnSync hears how each sync ended. After a failure there will be another.
	OnSync func(Synced, error)
}

// Follow syncs again and again until ctx ends, and then returns nil. It outlasts
// an outage, and fails only if the token is refused, a space is unknown or the mirror is deleted.
func (m *Mirror) Follow(ctx context.Context, opts FollowOptions) error {
	if opts.Interval < 0 {
		return fmt.Errorf("%w: the interval between syncs cannot be negative", clickup.ErrInvalid)
	}
	if err := m.create(ctx, state{}); err != nil {
		return err
	}
	for {
		if !opts.Polite || !m.othersSync(ctx) {
			synced, err := m.syncExisting(ctx, opts.SyncOptions)
			if err == nil {
				opts.SyncOptions = SyncOptions{Progress: opts.Progress, repeated: true} // the mirror remembers the rest
			}
			if err == nil && opts.Webhook != nil {
				err = opts.Webhook.Revive(ctx)
			}
			if ctx.Err() != nil {
				return nil //nolint:nilerr // being stopped is how following ends
			}
			if m.endsFollowing(ctx, err) {
				return err
			}
			if opts.OnSync != nil {
				opts.OnSync(synced, err)
			}
		}
		if !m.awaitNextSync(ctx, cmp.Or(opts.Interval, DefaultInterval)) {
			return nil
		}
	}
}

func (m *Mirror) endsFollowing(ctx context.Context, err error) bool {
	if err == nil {
		return false
	}
	_, stateErr := m.state(ctx) // a file that was only replaced can be followed on
	return errors.Is(err, clickup.ErrUnauthorized) || errors.Is(err, errUnknownSpace) || errors.Is(stateErr, search.ErrNoMirror)
}

// othersSync reports whether another process has worked on a sync lately.
func (m *Mirror) othersSync(ctx context.Context) bool {
	st, err := m.state(ctx)
	return err == nil && st.Syncer != m.self && m.now().Sub(st.SyncSeen).Abs() < syncerGoneAfter
}

// awaitNextSync runs the errands that a webhook leaves meanwhile. It returns false if ctx ends.
func (m *Mirror) awaitNextSync(ctx context.Context, interval time.Duration) bool {
	next := time.After(interval)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-next:
			return true
		case <-m.woken:
		}
		err := m.use(ctx, func(f *file) error {
			s, err := m.newSyncer(ctx, f, nil)
			if err != nil {
				return err
			}
			return s.runErrands(ctx)
		})
		if err != nil && ctx.Err() == nil {
			m.log.WarnContext(ctx, "reading what a webhook reported", "error", err) // the errand waits for the next sync
		}
	}
}

// background is the one sync that may run with no caller waiting for it.
type background struct {
	ctx     context.Context
	stop    context.CancelFunc
	running sync.Mutex
	began   time.Time // guarded by running
}

// needsSync reports whether there is more to do than the poll which [Mirror.Refresh] makes anyway.
func (m *Mirror) needsSync(ctx context.Context) (needed bool) {
	err := m.use(ctx, func(f *file) error {
		st, err := loadState(ctx, f.reader)
		if needed = st.InPass || st.passDue(m.now()) || m.now().Sub(st.DocsChecked) >= docsEvery; needed || err != nil {
			return err
		}
		return f.reader.QueryRowContext(ctx, `SELECT `+isBehind+` OR ? AND EXISTS (SELECT 1 FROM tasks WHERE comments <= ?)`, st.Comments, commentsDue).Scan(&needed)
	})
	return needed || err != nil
}

// SyncInBackground makes the mirror if there is none, and starts a sync of it unless one is under way,
// began moments ago, or would only ask what [Mirror.Refresh] asks.
// A server calls it for each request, so a credential is used only while its owner does. [Set.Close] stops it.
func (m *Mirror) SyncInBackground(ctx context.Context) error {
	b := &m.background
	if !b.running.TryLock() {
		return nil
	}
	err := m.create(ctx, state{})
	if err != nil || m.now().Sub(b.began).Abs() < DefaultInterval || m.othersSync(ctx) || !m.needsSync(ctx) {
		b.running.Unlock()
		return err
	}
	b.began = m.now()
	go func() {
		defer b.running.Unlock()
		if _, err := m.syncExisting(b.ctx, SyncOptions{repeated: true}); err != nil && b.ctx.Err() == nil {
			m.log.WarnContext(b.ctx, "syncing the mirror", "error", err)
		}
	}()
	return nil
}
