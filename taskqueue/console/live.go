package console

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// An open page asks for itself again once a second. Those requests are answered in rounds, so that
// any number of tabs share one look at the revision, one check of each session, and one rendering of each page.
// A request joins only a round that has not begun, so what it is told is never older than itself.
const (
	liveHeader  = "Console-Live"  // marks such a request, and is "hidden" if its tab is
	freshHeader = "Console-Fresh" // when the answer was known to be true, in Unix milliseconds

	roundGap = 700 * time.Millisecond
	// longestReuse is for what changes with time alone, such as a lease that runs out.
	longestReuse = 10 * time.Second
)

type liveUpdates struct {
	mu         sync.Mutex
	latest     *round
	renderings cache[*rendering] // by attention, session and URL
}

type round struct {
	start    time.Time
	revision func() (string, error)
	visitors cache[func() (Visitor, error)] // by session
}

// rendering is a page as one session last saw it.
type rendering struct {
	mu sync.Mutex // held while it is rendered
	snapshot
}

type snapshot struct {
	revision string
	made     time.Time
	fresh    time.Time
	remote   bool // it shows more than the revision tells of
	html     []byte
	etag     string
	err      error
}

// shared returns fn's result to all who call it. The first of them may leave without failing the others.
func shared[T any](ctx context.Context, fn func(context.Context) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (T, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
		defer cancel()
		return fn(ctx)
	})
}

// joinRound waits for the next round to begin.
func (c *console) joinRound(ctx context.Context) (*round, error) {
	c.live.mu.Lock()
	next, now := c.live.latest, time.Now()
	if next == nil || !next.start.After(now) {
		start := now
		if next != nil && now.Sub(next.start) < roundGap {
			start = next.start.Add(roundGap)
		}
		next = &round{start: start, revision: shared(ctx, c.revisionAt(start))}
		c.live.latest = next
	}
	c.live.mu.Unlock()
	return next, sleep.For(ctx, time.Until(next.start))
}

func (c *console) revisionAt(start time.Time) func(context.Context) (string, error) {
	if c.Revision != nil {
		return c.Revision
	}
	return func(context.Context) (string, error) { return start.String(), nil }
}

func (c *console) serveLive(w http.ResponseWriter, r *http.Request, read pageFunc) {
	latest, err := c.latestSnapshot(r, read)
	if err != nil {
		status, message := c.explain(r, err)
		http.Error(w, message, status)
		return
	}
	setFresh(w, latest.fresh)
	w.Header().Set("ETag", latest.etag)
	if r.Header.Get("If-None-Match") == latest.etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	writeCompressed(w, r, htmlType, latest.html)
}

func (c *console) latestSnapshot(r *http.Request, read pageFunc) (none snapshot, _ error) {
	ctx, session := r.Context(), c.SignIn.Session(r)
	round, err := c.joinRound(ctx)
	if err != nil {
		return none, err
	}
	visitor, err := round.visitors.get(session, func() func() (Visitor, error) {
		return shared(ctx, func(ctx context.Context) (Visitor, error) { return c.visitor(ctx, session) })
	})()
	if err != nil {
		return none, err
	}
	revision, err := round.revision()
	if err != nil {
		return none, err
	}
	last := c.renderingOf(r, attentionOf(r))
	last.mu.Lock()
	defer last.mu.Unlock()
	switch {
	case last.made.After(round.start): // another tab has just rendered it
	case last.revision != revision || time.Since(last.made) > longestReuse:
		last.snapshot = c.takeSnapshot(r, visitor, read, last.snapshot)
		last.revision = revision
	case !last.remote:
		last.fresh = round.start
	}
	return last.snapshot, last.err
}

func attentionOf(live *http.Request) attention {
	if live.Header.Get(liveHeader) == "hidden" {
		return hidden
	}
	return visible
}

func (c *console) renderingOf(r *http.Request, a attention) *rendering {
	return c.live.renderings.get(fmt.Sprint(a, " ", c.SignIn.Session(r), " ", r.URL.RequestURI()), empty[rendering])
}

// expire has the page rendered again at its next update. Loading a page can find on a
// remote board what the revision does not tell of, and an update must not take that back.
func (r *rendering) expire() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.made = time.Time{}
}

func (c *console) takeSnapshot(r *http.Request, visitor Visitor, read pageFunc, old snapshot) snapshot {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
	defer cancel()
	s := snapshot{made: time.Now()}
	v, err := c.newVisit(ctx, r, visitor, attentionOf(r))
	if err == nil {
		s.html, err = v.show(ctx, read)
	}
	switch {
	case errors.Is(err, taskqueue.ErrBusy) && old.html != nil:
		old.made = s.made // the page says how old it is
		return old
	case err != nil:
		return snapshot{made: s.made, err: err}
	}
	s.fresh, s.remote, s.etag = v.fresh(), v.metered != nil, fmt.Sprintf(`"%.12x"`, sha256.Sum256(s.html))
	return s
}

func setFresh(w http.ResponseWriter, at time.Time) {
	w.Header().Set(freshHeader, strconv.FormatInt(at.UnixMilli(), 10))
}
