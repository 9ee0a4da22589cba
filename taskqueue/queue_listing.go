package taskqueue

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"time"
)

const (
	// listingBudgetShare keeps listing to one part in so many of the rate budget.
	listingBudgetShare = 3
	// refreshTime is how long a call works on a new listing while the old one would still do.
	refreshTime = 10 * time.Second
	// pageTime is how long the others leave a page to the process that is fetching it.
	pageTime = 20 * time.Second
)

// listing is the shared record of a list's waiting tasks. One process at a
// time adds pages to Draft, and any other can go on where it stopped.
type listing struct {
	Done           listingPass `json:"done,omitzero"`
	Draft          listingPass `json:"draft,omitzero"`
	DraftBusyUntil time.Time   `json:"taken,omitzero"` // until then, someone is working on Draft
	// Singles holds the tasks that were read singly since Done, such as blockers.
	Singles map[string]taskVersion `json:"read,omitempty"`
}

func (listing) groupAndExpiry(now time.Time) (string, time.Time) { return "", now.Add(24 * time.Hour) }

// listingPass is one read of a list, page by page.
type listingPass struct {
	Number  int64     `json:"number"`
	PageSet int       `json:"shelf"` // 0 or 1: a draft overwrites the pages of the pass before last
	Pages   int       `json:"pages"`
	Cursor  string    `json:"cursor,omitempty"`
	Started time.Time `json:"started"`
	Touched time.Time `json:"touched"` // when a page or a task was last added
}

// listingPage is a page of a pass. Each is a record of its own.
type listingPage struct {
	Pass  int64         `json:"edition"`
	Tasks []taskVersion `json:"tasks"`
}

func (listingPage) groupAndExpiry(now time.Time) (string, time.Time) {
	return "", now.Add(48 * time.Hour)
}

func (l listing) requests() time.Duration { return time.Duration(l.Done.Pages + len(l.Singles)) }

func (s *listScan) pageKey(e listingPass, page int) string {
	return s.listingKey + "/" + strconv.Itoa(e.PageSet) + "/" + strconv.Itoa(page)
}

// listingIsCurrent reports whether the listing is recent enough to show that nothing waits.
// That takes a pass that began during this call. If a pass is too long for one call,
// it is enough that one has just ended.
func (s *listScan) listingIsCurrent() bool {
	const longTime, requestTime = 15 * time.Second, 200 * time.Millisecond
	long := s.listing.requests()*max(s.requestTime, requestTime) > longTime
	return s.listing.Done.Number > s.passAtStart || long && s.began.Sub(s.listing.Done.Touched) <= max(s.listingAge, 0)
}

// refreshListing loads the listing, and first renews it if it is due, or if it must be current and is not.
func (s *listScan) refreshListing(ctx context.Context, mustBeCurrent bool) (err error) {
	patience := time.Now().Add(refreshTime)
	if deadline, ok := ctx.Deadline(); ok {
		patience = time.Now().Add(min(refreshTime, time.Until(deadline)/4))
	}
	lister, rested := false, false
	defer func() {
		if lister {
			s.handOverListing(ctx)
		}
	}()
	for {
		now, err := s.loadListing(ctx)
		if err != nil {
			return err
		}
		done := s.listing.Done
		rest := s.listing.requests() * s.requestTime * listingBudgetShare
		age := max(s.listingAge, rest)
		usable := s.sorted != nil && (s.listingIsCurrent() || !mustBeCurrent && now.Sub(done.Touched) < listingBudgetShare*max(age, DefaultListingAge))
		due := !s.listingIsCurrent() && (mustBeCurrent || s.ownWrite || now.Sub(done.Started) >= age)
		resting := done.Started.Add(rest).Sub(now)
		switch {
		case usable && (!due || time.Now().Add(max(resting, 0)).After(patience)):
			return nil
		case s.sorted != nil && resting > 0 && !rested:
			rested = true
			err = waitOrBusy(ctx, resting, "the rate limit does not yet allow another look at the list")
		case !lister && now.Before(s.listing.DraftBusyUntil):
			err = waitOrBusy(ctx, pollTime, "the list is still being read")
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

// loadListing reads the listing from the ledger. It leaves sorted nil if there is no whole pass.
func (s *listScan) loadListing(ctx context.Context) (now time.Time, err error) {
	s.listing, err = loadRecord[listing](ctx, s.ledger, s.listingKey)
	if err != nil {
		return now, err
	}
	s.requestTime, err = s.timePerRequest(ctx)
	if err != nil {
		return now, err
	}
	now, err = s.now(ctx)
	if err != nil {
		return now, err
	}
	if s.began.IsZero() {
		s.began, s.passAtStart = now, max(s.listing.Done.Number, s.listing.Draft.Number)
	}
	s.sorted, err = s.sortListing(ctx, s.listing.Done)
	return now, err
}

// addPage fetches the draft's next page, and reports whether the draft is still this call's to work on.
func (s *listScan) addPage(ctx context.Context, lister bool) (bool, error) {
	const abandonedAfter = 5 * time.Minute
	l, err := updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number || !lister && now.Before(l.DraftBusyUntil) {
			return errOvertaken
		}
		if l.Draft.Pages == 0 || now.Sub(l.Draft.Touched) > abandonedAfter {
			number := max(l.Done.Number+1, l.Draft.Number+1, now.UnixNano())
			l.Draft = listingPass{Number: number, PageSet: 1 - l.Done.PageSet, Started: now, Touched: now}
		}
		l.DraftBusyUntil = now.Add(pageTime)
		return nil
	})
	if err != nil {
		return false, unlessOvertaken(err)
	}
	draft := l.Draft
	next, err := s.fetchPage(ctx, draft)
	if err == nil {
		_, err = updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, now time.Time) error {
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

func (s *listScan) fetchPage(ctx context.Context, draft listingPass) (next string, err error) {
	if err := s.spendRequest(ctx); err != nil {
		return "", err
	}
	fetched, err := s.tracker.List(ctx, s.req.ListID, s.states, draft.Cursor)
	if err != nil {
		return "", err
	}
	page := listingPage{Pass: draft.Number}
	for _, item := range fetched.Items {
		if seen := versionOf(item); seen.isWaiting() {
			page.Tasks = append(page.Tasks, seen)
		}
	}
	_, err = updateRecord(ctx, s.ledger, s.pageKey(draft, draft.Pages), func(old *listingPage, _ time.Time) error {
		if old.Pass > draft.Number {
			return errOvertaken
		}
		*old = page
		return nil
	})
	return fetched.NextCursor, err
}

// handOverListing lets another process go on with the draft at once.
func (s *listScan) handOverListing(ctx context.Context) {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	// If this fails, they go on after pageTime.
	_, _ = updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, _ time.Time) error {
		l.DraftBusyUntil = time.Time{}
		return nil
	})
}

// readAndShare reads one task, and shares what it saw for as long as the listing lasts.
func (s *listScan) readAndShare(ctx context.Context, taskID string) (taskVersion, error) {
	item, err := s.get(ctx, taskID)
	seen, err := s.versionFromRead(taskID, item, err)
	if err != nil {
		return seen, err
	}
	return seen, s.shareVersion(ctx, seen)
}

func (s *listScan) versionFromRead(taskID string, item Item, err error) (taskVersion, error) {
	if errors.Is(err, ErrNotFound) {
		return taskVersion{ID: taskID, Elsewhere: true}, nil
	}
	seen := versionOf(item)
	seen.ID, seen.Elsewhere = taskID, !item.Trashed && !item.InList(s.req.ListID)
	return seen, err
}

func (s *listScan) shareVersion(ctx context.Context, seen taskVersion) error {
	add := func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number {
			return errOvertaken
		}
		read := make(map[string]taskVersion, len(l.Singles)+1)
		maps.Copy(read, l.Singles)
		read[seen.ID] = seen
		l.Singles, l.Done.Touched = read, now
		return nil
	}
	_ = add(&s.listing, s.began)
	_, err := updateRecord(ctx, s.ledger, s.listingKey, add)
	return unlessOvertaken(err)
}
