package taskqueue

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// listingIsCurrent reports whether the listing is recent enough to show that nothing waits.
// That takes a pass that began during this call. If a pass is too long for one call,
// it is enough that one has just ended, and was not drawn out over many calls.
func (s *listScan) listingIsCurrent() bool {
	const longTime, leastRequestTime = 15 * time.Second, 200 * time.Millisecond
	done := s.listing.Done
	takes := s.listing.requests() * max(s.requestTime, leastRequestTime)
	justEnded := s.began.Sub(done.Touched) <= max(s.listingAge, 0) && s.began.Sub(done.Started) <= takes*listingBudgetShare+draftAge
	return !s.partial && (done.Number > s.passAtStart || takes > longTime && justEnded)
}

// refreshListing loads the listing, and first renews it if it is due, or if it must be current and is not.
// If the list is long and has no usable listing, the scan gets the pages read so far, and is marked partial.
func (s *listScan) refreshListing(ctx context.Context, mustBeCurrent bool) (err error) {
	patience := time.Now().Add(refreshTime)
	if deadline, ok := ctx.Deadline(); ok {
		patience = time.Now().Add(min(refreshTime, time.Until(deadline)/4))
	}
	lister, rested, pagesAtStart := false, false, -1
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
		draft := s.listing.Draft
		if draft.abandoned(now) {
			draft = listingPass{}
		}
		if pagesAtStart < 0 {
			pagesAtStart = draft.Pages
		}
		usable, due, resting := s.listingState(ctx, now, mustBeCurrent)
		othersListing := !lister && now.Before(s.listing.DraftBusyUntil)
		draftUsable := !usable && (draft.Pages >= partialPages || draft.Pages > 0 && ration.Applies(ctx))
		switch {
		case usable && (!due || time.Now().Add(max(resting, 0)).After(patience)):
			return nil
		case usable && ration.Applies(ctx) && (othersListing || resting > 0):
			return nil
		case draftUsable && s.draftWillDo(now, draft.Pages-pagesAtStart, mustBeCurrent, othersListing || time.Now().After(patience)):
			return s.useDraft(ctx)
		case s.sorted != nil && resting > 0 && !rested:
			rested = true
			err = waitOrBusy(ctx, resting, "the rate limit does not yet allow another look at the list")
		case othersListing:
			err = waitOrBusy(ctx, pollTime, "the list is still being read")
		default:
			lister, err = s.addPage(ctx, lister)
		}
		switch {
		case usable && errors.Is(err, ErrBusy):
			return nil
		case draftUsable && !mustBeCurrent && errors.Is(err, ErrBusy):
			return s.useDraft(ctx)
		case err != nil:
			return err
		}
	}
}

// listingState says whether the last whole pass can be used, whether another is due, and how long the rate limit puts that off.
func (s *listScan) listingState(ctx context.Context, now time.Time, mustBeCurrent bool) (usable, due bool, resting time.Duration) {
	done := s.listing.Done
	rest := s.listing.requests() * s.requestTime * listingBudgetShare
	age := max(s.listingAge, rest)
	recent := now.Sub(done.Touched) < listingBudgetShare*max(age, DefaultListingAge)
	if ration.Applies(ctx) {
		listings := time.Duration(max(len(s.shared.Queues), 1))
		if !done.Whole {
			listings *= 2 // the tasks in progress have a listing of their own
		}
		age, recent = max(age, listings*s.listing.requests()*rationedRequestTime), true
	}
	changed := s.ownWrite || done.Changes != s.shared.Changes || s.sorted != nil && s.lacksManyWrites()
	usable = s.sorted != nil && (s.listingIsCurrent() || recent && !mustBeCurrent)
	due = !s.listingIsCurrent() && (mustBeCurrent || changed || now.Sub(done.Started) >= age)
	return usable, due, done.Started.Add(rest).Sub(now)
}

// lacksManyWrites reports whether others have, since the listing began, added more tasks than are worth reading singly.
func (s *listScan) lacksManyWrites() bool {
	unlisted := s.unlistedByOthers()
	return len(unlisted) > maxUnlisted && slices.ContainsFunc(unlisted, func(w recordedWrite) bool { return w.At.After(s.pass().Started) })
}

// draftWillDo says whether to stop listing for now, given how many pages have been added during the call.
func (s *listScan) draftWillDo(now time.Time, added int, mustBeCurrent, impatient bool) bool {
	draft := s.listing.Draft
	switch {
	case mustBeCurrent:
		// The last look found nothing. Look again each time that the draft has doubled.
		return added >= max(partialPages, draft.Pages-added)
	case impatient:
		return true
	case s.exactReasons:
		return false // a report is worth more pages than a claim
	default:
		overBudget := time.Duration(draft.Pages-partialPages)*s.requestTime*listingBudgetShare > now.Sub(draft.Started)
		return added >= partialPages || added > 0 && overBudget
	}
}

func (s *listScan) useDraft(ctx context.Context) (err error) {
	s.partial = true
	s.sorted, err = s.sortListing(ctx, s.listing.Draft)
	if err == nil && s.sorted == nil {
		return &BusyError{Cause: "the list is still being read", RetryAfter: time.Second}
	}
	return err
}

// loadListing reads the listing from the ledger. It leaves sorted nil if there is no whole pass.
func (s *listScan) loadListing(ctx context.Context) (now time.Time, err error) {
	s.listing, err = loadRecord[listing](ctx, s.ledger, s.listingKey)
	if err != nil {
		return now, err
	}
	s.partial = false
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
