package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	// listingShare keeps listing to one part in so many of the rate budget.
	listingShare = 3
	// refreshTime is how long a call works on a new listing while the old one would still do.
	refreshTime = 10 * time.Second
	// listerTime is how long the others leave a page to the process that is fetching it.
	listerTime = 20 * time.Second
)

// listing is the shared record of a list's waiting tasks. One process at a
// time adds pages to Draft, and any other can go on where it stopped.
type listing struct {
	Done  edition   `json:"done,omitzero"`
	Draft edition   `json:"draft,omitzero"`
	Taken time.Time `json:"taken,omitzero"` // until then, someone is working on Draft
	// Read holds the tasks that were read singly since Done, such as blockers.
	Read map[string]sighting `json:"read,omitempty"`
}

func (listing) filing(now time.Time) (string, time.Time) { return "", now.Add(24 * time.Hour) }

// edition is one pass over a list.
type edition struct {
	Number  int64     `json:"number"`
	Shelf   int       `json:"shelf"` // 0 or 1: a draft overwrites the pages of the edition before last
	Pages   int       `json:"pages"`
	Cursor  string    `json:"cursor,omitempty"`
	Started time.Time `json:"started"`
	Touched time.Time `json:"touched"` // when a page or a task was last added
}

// listingPage is a page of an edition.
type listingPage struct {
	Edition int64      `json:"edition"`
	Tasks   []sighting `json:"tasks"`
}

func (listingPage) filing(now time.Time) (string, time.Time) { return "", now.Add(48 * time.Hour) }

// snapshot is an edition, decoded, and shared between calls.
type snapshot struct {
	key     string
	edition int64
	tasks   []sighting     // in queue order
	index   map[string]int // into tasks
	spent   []atomic.Bool  // by index: the ledger has shown the sighting to be stale, which it then stays
}

func (s *snapshot) find(taskID string) (sighting, bool) {
	i, ok := s.index[taskID]
	if !ok {
		return sighting{}, false
	}
	return s.tasks[i], true
}

func (l listing) requests() time.Duration { return time.Duration(l.Done.Pages + len(l.Read)) }

// errOvertaken is a step that another process has made pointless.
var errOvertaken = errors.New("overtaken")

func (s *survey) pageKey(e edition, page int) string {
	return s.key + "/" + strconv.Itoa(e.Shelf) + "/" + strconv.Itoa(page)
}

// current reports whether the listing is recent enough to show that nothing
// waits. One too long to be repeated within a call need only have just ended.
func (s *survey) current() bool {
	const longTime, requestTime = 15 * time.Second, 200 * time.Millisecond
	long := s.listing.requests()*max(s.slot, requestTime) > longTime
	return s.listing.Done.Number > s.before || long && s.began.Sub(s.listing.Done.Touched) <= max(s.listingAge, 0)
}

// refresh loads the listing, and first renews it if it is due, or if it must be current and is not.
func (s *survey) refresh(ctx context.Context, mustBeCurrent bool) (err error) {
	patience := time.Now().Add(refreshTime)
	if deadline, ok := ctx.Deadline(); ok {
		patience = time.Now().Add(min(refreshTime, time.Until(deadline)/4))
	}
	lister, rested := false, false
	defer func() {
		if lister {
			s.yield(ctx)
		}
	}()
	for {
		now, err := s.reload(ctx)
		if err != nil {
			return err
		}
		done := s.listing.Done
		rest := s.listing.requests() * s.slot * listingShare
		age := max(s.listingAge, rest)
		usable := s.snapshot != nil && (s.current() || !mustBeCurrent && now.Sub(done.Touched) < listingShare*max(age, DefaultListingAge))
		due := !s.current() && (mustBeCurrent || s.stale || now.Sub(done.Started) >= age)
		resting := done.Started.Add(rest).Sub(now)
		switch {
		case usable && (!due || time.Now().Add(max(resting, 0)).After(patience)):
			return nil
		case s.snapshot != nil && resting > 0 && !rested:
			rested = true
			err = await(ctx, resting, "the rate limit does not yet allow another look at the list")
		case !lister && now.Before(s.listing.Taken):
			err = await(ctx, pollTime, "the list is still being read")
		default:
			lister, err = s.addPage(ctx, lister)
		}
		if usable && errors.Is(err, ErrBusy) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// reload reads the listing from the ledger. It leaves no snapshot if there is no whole one.
func (s *survey) reload(ctx context.Context) (now time.Time, err error) {
	if s.listing, err = loadRecord[listing](ctx, s.ledger, s.key); err != nil {
		return now, err
	}
	if s.slot, err = s.Queue.slot(ctx); err != nil {
		return now, err
	}
	if now, err = s.now(ctx); err != nil {
		return now, err
	}
	if s.began.IsZero() {
		s.began, s.before = now, max(s.listing.Done.Number, s.listing.Draft.Number)
	}
	s.snapshot, err = s.decode(ctx, s.listing.Done)
	return now, err
}

func (s *survey) decode(ctx context.Context, e edition) (*snapshot, error) {
	if last := s.sorted.Load(); last != nil && last.key == s.key && last.edition == e.Number {
		return last, nil
	}
	if e.Pages == 0 {
		return nil, nil
	}
	keys := make([]string, e.Pages)
	for i := range keys {
		keys[i] = s.pageKey(e, i)
	}
	records, err := s.ledger.fetch(ctx, keys...)
	if err != nil {
		return nil, err
	}
	snap := &snapshot{key: s.key, edition: e.Number, index: map[string]int{}}
	for _, record := range records {
		page, err := decodeRecord[listingPage](s.ledger, record)
		if err != nil || page.Edition != e.Number {
			return nil, err
		}
		snap.tasks = append(snap.tasks, page.Tasks...)
	}
	// Pages shift while they are read, so a task can be on two. Keep the newer.
	slices.SortFunc(snap.tasks, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Updated, a.Updated)) })
	snap.tasks = slices.CompactFunc(snap.tasks, func(a, b sighting) bool { return a.ID == b.ID })
	slices.SortFunc(snap.tasks, inQueueOrder)
	snap.spent = make([]atomic.Bool, len(snap.tasks))
	for i, task := range snap.tasks {
		snap.index[task.ID] = i
	}
	s.sorted.Store(snap)
	return snap, nil
}

// addPage fetches the draft's next page, and reports whether the draft is still this call's to work on.
func (s *survey) addPage(ctx context.Context, lister bool) (bool, error) {
	const abandonedAfter = 5 * time.Minute
	l, err := reviseRecord(ctx, s.ledger, s.key, func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number || !lister && now.Before(l.Taken) {
			return errOvertaken
		}
		if l.Draft.Pages == 0 || now.Sub(l.Draft.Touched) > abandonedAfter {
			number := max(l.Done.Number+1, l.Draft.Number+1, now.UnixNano())
			l.Draft = edition{Number: number, Shelf: 1 - l.Done.Shelf, Started: now, Touched: now}
		}
		l.Taken = now.Add(listerTime)
		return nil
	})
	if err != nil {
		return false, unlessOvertaken(err)
	}
	draft := l.Draft
	next, err := s.fetchPage(ctx, draft)
	if err == nil {
		_, err = reviseRecord(ctx, s.ledger, s.key, func(l *listing, now time.Time) error {
			if l.Draft.Number != draft.Number || l.Draft.Pages != draft.Pages {
				return errOvertaken
			}
			l.Draft.Pages, l.Draft.Cursor, l.Draft.Touched = draft.Pages+1, next, now
			if next == "" {
				*l = listing{Done: l.Draft}
			}
			return nil
		})
	}
	if errors.Is(err, errOvertaken) {
		return false, nil
	}
	return err != nil || next != "", err
}

func (s *survey) fetchPage(ctx context.Context, draft edition) (next string, err error) {
	if err := s.pay(ctx); err != nil {
		return "", err
	}
	fetched, err := s.tracker.List(ctx, s.req.ListID, s.states, draft.Cursor)
	if err != nil {
		return "", err
	}
	page := listingPage{Edition: draft.Number}
	for _, item := range fetched.Items {
		if seen := sight(item); seen.waits() {
			page.Tasks = append(page.Tasks, seen)
		}
	}
	_, err = reviseRecord(ctx, s.ledger, s.pageKey(draft, draft.Pages), func(old *listingPage, _ time.Time) error {
		if old.Edition > draft.Number {
			return errOvertaken
		}
		*old = page
		return nil
	})
	return fetched.NextCursor, err
}

// yield lets another process go on with the draft at once.
func (s *survey) yield(ctx context.Context) {
	ctx, cancel := afterwards(ctx)
	defer cancel()
	// If this fails, they go on after listerTime.
	_, _ = reviseRecord(ctx, s.ledger, s.key, func(l *listing, _ time.Time) error {
		l.Taken = time.Time{}
		return nil
	})
}

// look reads one task, and shares what it saw for as long as the listing lasts.
func (s *survey) look(ctx context.Context, taskID string) (sighting, error) {
	item, err := s.get(ctx, taskID)
	seen, err := s.sightRead(taskID, item, err)
	if err != nil {
		return seen, err
	}
	return seen, s.share(ctx, seen)
}

func (s *survey) sightRead(taskID string, item Item, err error) (sighting, error) {
	if errors.Is(err, ErrNotFound) {
		return sighting{ID: taskID, Elsewhere: true}, nil
	}
	seen := sight(item)
	seen.ID, seen.Elsewhere = taskID, !item.Trashed && !item.InList(s.req.ListID)
	return seen, err
}

func (s *survey) share(ctx context.Context, seen sighting) error {
	add := func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number {
			return errOvertaken
		}
		read := make(map[string]sighting, len(l.Read)+1)
		maps.Copy(read, l.Read)
		read[seen.ID] = seen
		l.Read, l.Done.Touched = read, now
		return nil
	}
	_ = add(&s.listing, s.began)
	_, err := reviseRecord(ctx, s.ledger, s.key, add)
	return unlessOvertaken(err)
}

func unlessOvertaken(err error) error {
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}
