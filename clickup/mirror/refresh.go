package mirror

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
)

// A refresh is for someone who is waiting, so it is bounded. What it leaves is kept for the next one, or for a sync.
const (
	refreshTime     = 15 * time.Second
	refreshRequests = 30
)

// Refresh asks ClickUp which tasks have changed, unless that was done within [FreshFor], and reads what our own
// writes have touched. If kinds is [search.Doc] alone it asks about Docs instead. It says what the mirror then covers.
//
// When ClickUp is down or the rate limit is spent, the Coverage says so and there is no error.
// There is one if ClickUp refuses the token or the workspace: whoever has lost access gets no answer from the copy.
func (m *Mirror) Refresh(ctx context.Context, kinds ...search.Kind) (coverage search.Coverage, _ error) {
	select {
	case m.refreshing <- struct{}{}:
		defer func() { <-m.refreshing }()
	case <-ctx.Done():
		return coverage, ctx.Err()
	}
	docsOnly := len(kinds) > 0 && !slices.ContainsFunc(kinds, func(kind search.Kind) bool { return kind != search.Doc })
	err := m.use(ctx, func(f *file) error {
		s, err := m.newSyncer(ctx, f, nil)
		if err != nil {
			return err
		}
		s.client = m.client.WithRetry(clickup.Retry{Attempts: 2, Backoff: 200 * time.Millisecond, MaxWait: 2 * time.Second})
		s.pace.allowance = new(refreshRequests)
		if err := s.excuse(ctx, s.refresh(ctx, docsOnly)); err != nil {
			return err
		}
		coverage, err = m.coverage(ctx, f)
		return err
	})
	return coverage, err
}

func (s *syncer) refresh(ctx context.Context, docsOnly bool) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTime)
	defer cancel()
	st, err := loadState(ctx, s.file.reader)
	if err != nil {
		return err
	}
	recent := func(moment time.Time) bool { return s.now().Sub(moment).Abs() < FreshFor }
	switch {
	case st.Failure != "" && recent(st.Asked):
		return nil
	case st.Rebuilding:
		return s.rebuild(ctx)
	case docsOnly && !recent(st.DocsChecked):
		if err = s.readDocs(ctx); err == nil && st.Failure != "" {
			err = s.poll(ctx) // which is what clears a failure
		}
	case !docsOnly && !recent(st.Asked):
		err = s.poll(ctx)
	}
	if err != nil {
		return err
	}
	return s.finishCatchingUp(ctx)
}

// rebuild is tried once. That restores a small workspace, and a large one stays partial until a sync.
func (s *syncer) rebuild(ctx context.Context) error {
	if err := s.save(ctx, func(c *change) { c.Rebuilding = false }); err != nil {
		return err
	}
	if err := s.syncTasks(ctx, false); err != nil {
		return err
	}
	return s.readDocs(ctx)
}

// excuse records a failure after which the mirror may still answer, and returns any other.
func (s *syncer) excuse(ctx context.Context, failure error) error {
	switch {
	case failure == nil, errors.Is(failure, errSpent), errors.Is(failure, errCoverageChanged):
		return nil
	case ctx.Err() != nil, denied(failure), errors.Is(failure, clickup.ErrUnauthorized), errors.Is(failure, search.ErrNoMirror), unusable(failure) != nil:
		return failure
	case errors.Is(failure, context.DeadlineExceeded):
		failure = errors.New("it took over " + refreshTime.String())
	}
	return s.change(ctx, s.file, func(c *change) { c.Asked, c.Failure = c.now, failure.Error() })
}
