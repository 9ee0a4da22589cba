package clickupbatch

import (
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

func (b *bulk) entryOf(name string) *entry { return b.journal.entry(batch.Digest(b.Fingerprint, name)) }

// choose returns the tasks that are left to change, by what their rows call them.
func (b *bulk) choose(ctx context.Context) (*reading, error) {
	b.selection, b.names = b.entryOf(""), each.Of(b.Tasks, strings.TrimSpace)
	if b.Where != nil {
		b.names = b.selection.Selection
	}
	ours := map[*entry]bool{b.selection: true}
	var left []string
	for _, name := range b.names {
		if ours[b.entryOf(name)] = true; !b.entryOf(name).Done {
			left = append(left, name)
		}
	}
	for _, e := range b.journal.entries {
		if e.version > 0 && !ours[e] {
			return nil, batch.Reused(b.RequestID)
		}
	}
	if b.Where != nil && b.names == nil {
		return b.search(ctx)
	}
	if b.Where == nil && b.Expect != 0 && b.Expect != len(b.names) {
		return nil, taskqueue.Invalidf("%d tasks are given, not the %d that were expected", len(b.names), b.Expect)
	}
	return b.read(ctx, left)
}

func (b *bulk) search(ctx context.Context) (*reading, error) {
	query := *b.Where
	query.Markdown = true
	matches, err := tasksearch.New(b.Client, b.Names).Find(ctx, query)
	if err != nil {
		return nil, err
	}
	chosen := &reading{found: map[string]clickup.Task{}, listed: map[string]bool{}}
	rollsOver := b.MoveTo != "" && b.destinationIsSprint() &&
		len(query.Statuses) == 0 && !query.IncludeClosed && query.DoneAfter.IsZero() && query.DoneBefore.IsZero()
	finished := 0
	for task, err := range matches.All(ctx) {
		switch {
		case err != nil:
			return nil, fmt.Errorf("nothing was written, since the search failed: %w", err)
		case b.Shows != nil && !b.Shows(ctx, task):
		case rollsOver && task.Finished():
			finished++
		case len(b.names) == MostMatches:
			return nil, taskqueue.Invalidf("where matches more than %d tasks, which is the limit: narrow it", MostMatches)
		default:
			b.names, chosen.found[task.ID], chosen.listed[task.ID] = append(b.names, task.ID), task, true
		}
	}
	if finished > 0 && b.Note != nil {
		b.Note(fmt.Sprintf("Finished tasks stay where they are: %d. To move them too, give where include_closed.", finished))
	}
	switch count := len(b.names); {
	case b.Expect != 0 && b.Expect != count && b.Expect != count+finished: // a task search counts those too
		return nil, taskqueue.Invalidf("where matches %d tasks, not the %d of expect, so nothing was written: check them with a dry run", count, b.Expect)
	case count == 0:
		return nil, taskqueue.Invalidf("where matches no task, so nothing was written")
	case b.Expect == 0 && count > MostUnexpected && !b.DryRun:
		return nil, taskqueue.Invalidf("where matches %d tasks, so nothing was written. For more than %d, give that count as expect", count, MostUnexpected)
	}
	return chosen, nil
}
