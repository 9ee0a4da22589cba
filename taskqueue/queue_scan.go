package taskqueue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// listScan is one call's look at a list: the shared listing, corrected by the ledger.
type listScan struct {
	*call
	req  ClaimRequest
	flow Workflow
	// exactReasons is for a caller who is told why each task waits. It is worth more requests than a claim's yes or no.
	exactReasons bool
	// withStarted is for a report that also needs the tasks in progress and in review.
	withStarted bool

	// The listing.
	states      []State // those that are listed
	listingKey  string
	listing     listing
	sorted      *sortedListing
	partial     bool // sorted has only the first pages of a pass
	ownWrite    bool // Queue.Changed was called since the last scan
	began       time.Time
	passAtStart int64 // the newest pass that was under way when the call began
	requestTime time.Duration

	// What is known besides.
	started        *sortedListing // the tasks in progress, if a report needed a listing of them
	shared         sharedState
	ledgerSubtasks map[string][]string    // by parent, from entries and own writes
	series         map[string]*series     // by key, for the batch that is being visited
	reads          map[string]taskVersion // made by this call
	incomplete     bool                   // a read was needed and could not be made
}

// scanQueue begins a scan of a list that must be fit to claim from.
func (c *call) scanQueue(ctx context.Context, req ClaimRequest) (*listScan, error) {
	s, err := c.scanList(ctx, req)
	if err != nil {
		return nil, err
	}
	if s.flow.Problem != nil {
		return nil, s.flow.Problem
	}
	return s, c.registerQueue(ctx, req.ListID)
}

func (c *call) scanList(ctx context.Context, req ClaimRequest) (*listScan, error) {
	if !c.allowsList(req.ListID) {
		return nil, listNotFound(req.ListID)
	}
	flow, err := c.workflow(ctx, req.ListID)
	if errors.Is(err, ErrNotFound) {
		return nil, listNotFound(req.ListID)
	}
	if err != nil {
		return nil, err
	}
	s := &listScan{
		call: c, req: req, flow: flow, ownWrite: c.changed.Swap(false),
		sorted: &sortedListing{}, started: &sortedListing{}, reads: map[string]taskVersion{},
	}
	s.listStates(func(state State) bool { return s.claimsFrom(state.Category) })
	s.shared, err = c.loadShared(ctx)
	return s, err
}

// listStates chooses the states that the scan's listing covers.
func (s *listScan) listStates(wanted func(State) bool) {
	// The format is part of the key, so that no listing from a release that kept less of each task is used.
	const format = "2"
	variant := []string{format, strconv.FormatBool(s.req.IncludeBacklog)}
	s.states = nil
	for _, state := range s.flow.States {
		if wanted(state) {
			s.states, variant = append(s.states, state), append(variant, state.ID)
		}
	}
	// People see different tasks, and each has a rate limit of their own, so a listing is one person's.
	s.listingKey = recordKey("listing", s.me.WorkspaceID, s.req.ListID, s.me.ID, digest(variant...))
}

func listNotFound(listID string) error { return fmt.Errorf("list %q: %w", listID, ErrNotFound) }

func (s *listScan) claimsFrom(c Category) bool {
	return c == Todo || c == Backlog && s.req.IncludeBacklog
}

// loadLedger reads what the ledger has for the list, and returns the list's entries.
func (s *listScan) loadLedger(ctx context.Context) ([]*entry, error) {
	group := s.listGroup(s.req.ListID)
	filed, err := loadGroup[entry](ctx, s.ledger, group)
	if err != nil {
		return nil, err
	}
	if s.withStarted {
		reviews, err := loadGroup[entry](ctx, s.ledger, reviewGroup(group))
		if err != nil {
			return nil, err
		}
		filed = append(filed, reviews...)
	}
	// This comes last. A setup is recorded before its tasks exist, so it is then known for any task that has been seen.
	s.shared, err = s.loadShared(ctx)
	s.ledgerSubtasks = map[string][]string{}
	note := func(task taskVersion) {
		if task.Parent != "" && task.unfinished() {
			s.ledgerSubtasks[task.Parent] = append(s.ledgerSubtasks[task.Parent], task.ID)
		}
	}
	for _, e := range filed {
		if _, written := s.shared.Writes[e.Task.ID]; !written {
			note(e.Last)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.shared.Writes)) {
		note(s.shared.Writes[id].Version)
	}
	return filed, err
}

func (s *listScan) hasLabel(seen taskVersion) bool {
	return s.req.Label == "" || slices.ContainsFunc(seen.Labels, func(label string) bool { return strings.EqualFold(label, s.req.Label) })
}
