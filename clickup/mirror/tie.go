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
	// shortTie is the most pages of a tie that are read in turn.
	shortTie = 16
	// tieBlock is how many pages of a tie are read side by side, at the cost of reading two others again.
	tieBlock = 48
)

// tieAt returns the span for the tasks that share a date, of which sample is a page.
func (sp span) tieAt(date int64, sample []clickup.Task) span {
	tie := sp.between(date, date)
	if sp.tie == 0 {
		tie.tie, tie.oldest, tie.newest = date, 0, endless
	}
	createdApart := slices.ContainsFunc(sample, func(t clickup.Task) bool { return !t.DateCreated.Equal(sample[0].DateCreated.Time) })
	if sp.tie != 0 || date == 0 || !createdApart {
		tie.tiePage = tieUnmeasured
	}
	return tie
}

// listTie takes one step through a tie that date_created does not break either.
//
// Only page numbers reach its tasks. A task that leaves the tie moves later ones to earlier pages, so the pages
// are read from the last to the first, which loses none. The span's tiePage is the lowest that has been read.
func (s *syncer) listTie(ctx context.Context, sp span) (err error) {
	left := sp
	switch {
	case sp.tiePage == tieUnmeasured:
		left.tiePage, err = s.lastTiePage(ctx, sp)
	case sp.tiePage <= shortTie:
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

// lastTiePage returns the number of the last page that has tasks. It stores that page after it has
// seen the next one empty, since a task may move up from there in between.
func (s *syncer) lastTiePage(ctx context.Context, sp span) (int, error) {
	// The first page is taken to be full. If it is the only one, the step from the second reads it.
	full, empty := 0, 0
	guess := int(s.tieEnd.Load()) // an import's batches are of one size
	for number := max(guess, 1); ; {
		ids, err := s.readTiePage(ctx, sp, number)
		if err != nil {
			return 0, err
		}
		if len(ids) > 0 {
			full = number
		} else {
			empty = number
		}
		switch {
		case empty == full+1:
			s.tieEnd.Store(int64(empty))
			if number == empty && full > 0 {
				_, err = s.readTiePage(ctx, sp, full)
			}
			return max(full, 1), err
		case empty == 0:
			number = 2 * full
		case number == guess:
			number--
		default:
			number = (full + empty) / 2
		}
	}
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

// readTiePage stores a page of a tie, and returns its ids.
func (s *syncer) readTiePage(ctx context.Context, sp span, number int) (ids []string, _ error) {
	query := sp.query()
	if sp.tie == 0 { // tasks with no date_updated at all
		query.UpdatedBefore = time.UnixMilli(1)
	} else if sp.oldest > 0 {
		query.CreatedAfter = time.UnixMilli(sp.oldest - 1)
	}
	page, err := s.listPage(ctx, sp, query, number)
	if err != nil {
		return nil, err
	}
	for _, t := range page.Items {
		ids = append(ids, t.ID)
	}
	return ids, s.save(ctx, func(c *change) { s.putListed(c, page.Items, sp.origin()) })
}
