package mirror

import (
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
)

const (
	// tieUnmeasured is the tiePage of a tie whose last page has not been found.
	tieUnmeasured = -1
	// tieBlock is how many pages of a tie are read side by side, at the cost of reading two others again.
	tieBlock = 48
)

// listTie takes one step through a tie: more than a page of tasks with one date_updated, as a bulk edit leaves.
//
// Only page numbers reach them. A task that leaves the tie moves later ones to earlier pages, so the pages
// are read from the last to the first, which loses none. The span's tiePage is the lowest that has been read.
func (s *syncer) listTie(ctx context.Context, sp span) (err error) {
	left := sp
	switch {
	case sp.tiePage == tieUnmeasured:
		left.tiePage, err = s.lastTiePage(ctx, sp)
	case sp.tiePage <= atOnce:
		left.tiePage--
		_, err = s.readTiePage(ctx, sp, left.tiePage)
	default:
		left.tiePage = max(sp.tiePage-tieBlock, 0)
		err = s.readTieBlock(ctx, sp, left.tiePage)
	}
	if err != nil {
		return err
	}
	return s.save(ctx, func(c *change) {
		if left.tiePage == 0 {
			c.replaceSpan(sp)
		} else {
			c.replaceSpan(sp, left)
		}
	})
}

// lastTiePage returns the number of the last page that has tasks, having stored it.
func (s *syncer) lastTiePage(ctx context.Context, sp span) (int, error) {
	// The first page is taken to be full. If it is the only one, the step from the second reads it.
	full, empty := 0, 0
	for empty != full+1 {
		number := (full + empty) / 2
		if empty == 0 {
			number = max(2*full, 1)
		}
		ids, err := s.readTiePage(ctx, sp, number)
		if err != nil {
			return 0, err
		}
		if len(ids) > 0 {
			full = number
		} else {
			empty = number
		}
	}
	return max(full, 1), nil
}

// readTieBlock reads the pages from lowest up to the span's tiePage, side by side. That is safe only if no task
// left meanwhile, which the page above them shows by staying the same. Otherwise they are read again in turn.
func (s *syncer) readTieBlock(ctx context.Context, sp span, lowest int) error {
	var numbers []int
	for number := sp.tiePage - 1; number >= lowest; number-- {
		numbers = append(numbers, number)
	}
	read := func(number int) error {
		_, err := s.readTiePage(ctx, sp, number)
		return err
	}
	before, err := s.readTiePage(ctx, sp, sp.tiePage)
	if err != nil {
		return err
	}
	if err := inParallel(numbers, read); err != nil {
		return err
	}
	after, err := s.readTiePage(ctx, sp, sp.tiePage)
	if err != nil || len(before) > 0 && slices.Equal(before, after) {
		return err
	}
	for _, number := range numbers {
		if err := read(number); err != nil {
			return err
		}
	}
	return nil
}

// readTiePage stores a page of a tie, and returns its ids. It asks for an order that has fewer ties of its own.
func (s *syncer) readTiePage(ctx context.Context, sp span, number int) (ids []string, _ error) {
	query := clickup.TaskQuery{OrderBy: clickup.OrderByCreated, UpdatedAfter: time.UnixMilli(sp.newest - 1), UpdatedBefore: time.UnixMilli(sp.newest + 1)}
	page, err := s.listPage(ctx, sp, query, number)
	if err != nil {
		return nil, err
	}
	for _, t := range page.Items {
		ids = append(ids, t.ID)
	}
	return ids, s.save(ctx, func(c *change) { s.putListed(c, page.Items, sp.origin()) })
}
