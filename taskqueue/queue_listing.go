package taskqueue

import (
	"cmp"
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
	// partialPages is how many pages a claim reads before it makes do with part of a list.
	partialPages = 10
	// draftAge is how long the first page of an unfinished pass is relied on.
	draftAge = 5 * time.Minute
	// rationedRequestTime is the time between the requests of all listings together, under a ration.
	rationedRequestTime = 15 * time.Second
)

// listing is the shared record of a list's waiting tasks. One process at a
// time adds pages to Draft, and any other can go on where it stopped.
type listing struct {
	Done           listingPass `json:"done,omitzero"`
	Draft          listingPass `json:"draft,omitzero"`
	DraftBusyUntil time.Time   `json:"taken,omitzero"` // until then, someone is working on Draft
	// Singles holds the tasks that were read singly since Done, such as blockers.
	Singles map[string]taskVersion `json:"read,omitempty"`
	// EarlierSingles holds those of earlier passes. They are old, but a task that is done seldom changes.
	EarlierSingles map[string]taskVersion `json:"read_earlier,omitempty"`
}

// retireSingles makes the tasks that were read singly due for another read.
func (l *listing) retireSingles() {
	const most = 300 // the record is rewritten whole at each step of a listing
	earlier := map[string]taskVersion{}
	if len(l.EarlierSingles) < most {
		maps.Copy(earlier, l.EarlierSingles)
	}
	maps.Copy(earlier, l.Singles)
	l.Singles, l.EarlierSingles = nil, earlier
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

	Whole bool `json:"whole,omitempty"` // as in [ItemPage]
	// Changes is the value of sharedState.Changes when the pass began.
	Changes int64 `json:"changes,omitempty"`
	// FirstPageAgain is when a slow pass last repeated its first page, where a tracker can put what is new.
	FirstPageAgain time.Time `json:"first_page_again,omitzero"`
}

// abandoned reports whether a draft is too old to go on with. A long one is
// worth finishing, however rare the calls that add to it.
func (p listingPass) abandoned(now time.Time) bool {
	if p.Pages >= partialPages {
		return now.Sub(p.Started) > 24*time.Hour
	}
	return p.Pages == 0 || now.Sub(p.Touched) > draftAge
}

// needsFirstPage reports whether a draft has been under way for so long that it may lack new tasks.
func (p listingPass) needsFirstPage(now time.Time) bool {
	return p.Pages >= partialPages && now.Sub(cmp.Or(p.FirstPageAgain, p.Started)) > draftAge
}

// listingPage is a page of a pass. Each is a record of its own.
type listingPage struct {
	Pass  int64         `json:"edition"`
	Tasks []taskVersion `json:"tasks"`
}

func (listingPage) groupAndExpiry(now time.Time) (string, time.Time) {
	return "", now.Add(48 * time.Hour)
}

// requests is what a pass costs, as a factor for the time that one request takes.
func (l listing) requests() time.Duration { return time.Duration(l.Done.Pages + len(l.Singles)) }

func (s *listScan) pageKey(pass listingPass, page int) string {
	return s.listingKey + "/" + strconv.Itoa(pass.PageSet) + "/" + strconv.Itoa(page)
}

// pass returns the pass that the scan's tasks come from.
func (s *listScan) pass() listingPass {
	if s.partial {
		return s.listing.Draft
	}
	return s.listing.Done
}

// addPage fetches the draft's next page, and reports whether the draft is still this call's to work on.
func (s *listScan) addPage(ctx context.Context, lister bool) (bool, error) {
	if err := reserveRation(ctx); err != nil {
		return lister, err
	}
	var firstAgain bool
	l, err := updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, now time.Time) error {
		if l.Done.Number != s.listing.Done.Number || !lister && now.Before(l.DraftBusyUntil) {
			return errOvertaken
		}
		if l.Draft.abandoned(now) {
			number := max(l.Done.Number+1, l.Draft.Number+1, now.UnixNano())
			l.Draft = listingPass{Number: number, PageSet: 1 - l.Done.PageSet, Started: now, Touched: now, Changes: s.shared.Changes}
		}
		firstAgain = l.Draft.needsFirstPage(now)
		l.DraftBusyUntil = now.Add(pageTime)
		return nil
	})
	if err != nil {
		return false, unlessOvertaken(err)
	}
	draft, cursor := l.Draft, l.Draft.Cursor
	if firstAgain {
		cursor = ""
	}
	page, err := s.fetchPage(ctx, draft, cursor)
	last := page.NextCursor == "" && !firstAgain
	if err == nil {
		_, err = updateRecord(ctx, s.ledger, s.listingKey, func(l *listing, now time.Time) error {
			if l.Draft.Number != draft.Number || l.Draft.Pages != draft.Pages {
				return errOvertaken
			}
			l.Draft.Pages, l.Draft.Touched = draft.Pages+1, now
			if firstAgain {
				l.Draft.FirstPageAgain = now
			} else {
				l.Draft.Cursor, l.Draft.Whole = page.NextCursor, page.Whole
			}
			if last || l.Draft.Pages == partialPages || firstAgain {
				l.retireSingles()
			}
			if last {
				*l = listing{Done: l.Draft, EarlierSingles: l.EarlierSingles}
			}
			return nil
		})
	}
	if errors.Is(err, errOvertaken) {
		return false, nil
	}
	return err != nil || !last, err
}

// fetchPage reads a page from the tracker, and stores it as the draft's next.
func (s *listScan) fetchPage(ctx context.Context, draft listingPass, cursor string) (ItemPage, error) {
	if err := s.spendRequest(ctx); err != nil {
		return ItemPage{}, err
	}
	fetched, err := s.tracker.List(ctx, s.req.ListID, s.states, cursor)
	if err != nil {
		return fetched, err
	}
	// Tasks that do not wait are kept too, since they may be blockers, parents or subtasks of those that do.
	page := listingPage{Pass: draft.Number}
	for _, item := range fetched.Items {
		if !item.Trashed {
			page.Tasks = append(page.Tasks, versionOf(item))
		}
	}
	_, err = updateRecord(ctx, s.ledger, s.pageKey(draft, draft.Pages), func(old *listingPage, _ time.Time) error {
		if old.Pass > draft.Number {
			return errOvertaken
		}
		*old = page
		return nil
	})
	return fetched, err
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
