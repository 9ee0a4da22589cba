package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

func (b *bulk) entryOf(name string) *entry { return b.journal.entry(batch.Digest(b.Fingerprint, name)) }

// recallChoices gives a repeat the lists that the first call used.
func (b *bulk) recallChoices() {
	b.selection = b.entryOf("")
	switch first := b.selection; {
	case first.version == 0 && b.Where != nil:
		first.Searched = slices.DeleteFunc(append([]string{b.Where.ListID}, b.Where.ListIDs...), func(id string) bool { return id == "" })
	case first.version > 0 && first.MoveTo != b.MoveTo:
		b.MoveTo = first.MoveTo
		b.tell("The tasks go to the list that the first call with this request id chose, whose id is %s.", b.MoveTo)
	}
}

// saveChoices records what a repeat must not choose afresh.
func (b *bulk) saveChoices(ctx context.Context) error {
	if b.selection.version > 0 || b.Where == nil && b.MoveTo == "" {
		return nil
	}
	b.selection.MoveTo = b.MoveTo
	if b.Where != nil {
		b.selection.Selection = b.names
	}
	return b.journal.save(ctx, b.selection)
}

func (b *bulk) tell(format string, args ...any) {
	if b.Note != nil {
		b.Note(fmt.Sprintf(format, args...))
	}
}

// choose returns the tasks that are left to change, by what their rows call them.
func (b *bulk) choose(ctx context.Context) (*reading, error) {
	b.names = each.Of(b.Tasks, strings.TrimSpace)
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
	rollsOver := b.MoveTo != "" && b.destinationIsSprint() &&
		len(query.Statuses) == 0 && !query.IncludeClosed && query.DoneAfter.IsZero() && query.DoneBefore.IsZero()
	// Subtasks move with their parents, but a sprint may hold one whose parent stays behind.
	watchesSubtasks := rollsOver && !query.Subtasks && len(b.selection.Searched) > 0
	query.Subtasks = query.Subtasks || watchesSubtasks
	matches, err := tasksearch.New(b.Client, b.Names).Find(ctx, query)
	if err != nil {
		return nil, err
	}
	chosen := &reading{found: map[string]clickup.Task{}, listed: map[string]bool{}}
	var (
		finished, addedSubtasks int
		followers               []clickup.Task
	)
	for task, err := range matches.All(ctx) {
		unasked := watchesSubtasks && task.Parent != ""
		switch {
		case err != nil:
			return nil, fmt.Errorf("nothing was written, since the search failed: %w", err)
		case b.Shows != nil && !b.Shows(ctx, task), unasked && task.Finished():
		case unasked && !b.wasAdded(task):
			followers = append(followers, task)
		case rollsOver && task.Finished():
			finished++
		case len(b.names) == MostMatches:
			return nil, taskqueue.Invalidf("where matches more than %d tasks, which is the limit: narrow it", MostMatches)
		default:
			b.names, chosen.found[task.ID], chosen.listed[task.ID] = append(b.names, task.ID), task, true
			if unasked {
				addedSubtasks++
			}
		}
	}
	if finished > 0 {
		b.tell("Finished tasks stay where they are: %d. To move them too, give where include_closed.", finished)
	}
	b.noteStranded(followers, chosen)
	switch count := len(b.names); {
	case b.Expect != 0 && b.Expect != count && b.Expect != count+finished-addedSubtasks: // as a task search counts them
		return nil, taskqueue.Invalidf("where matches %d tasks, not the %d of expect, so nothing was written: check them with a dry run", count, b.Expect)
	case count == 0:
		return nil, taskqueue.Invalidf("where matches no task, so nothing was written")
	case b.Expect == 0 && count > MostUnexpected && !b.DryRun:
		return nil, taskqueue.Invalidf("where matches %d tasks, so nothing was written. For more than %d, give that count as expect", count, MostUnexpected)
	}
	return chosen, nil
}

// wasAdded reports whether a task is in the searched lists without having its home in one.
func (b *bulk) wasAdded(task clickup.Task) bool {
	searched := func(list clickup.Container) bool { return slices.Contains(b.selection.Searched, list.ID) }
	return !searched(task.List) && slices.ContainsFunc(task.Locations, searched)
}

// noteStranded names the open subtasks that a roll-over leaves in the old sprint.
func (b *bulk) noteStranded(subtasks []clickup.Task, chosen *reading) {
	const mostNamed = 20
	stranded := slices.DeleteFunc(subtasks, func(task clickup.Task) bool {
		_, follows := chosen.found[cmp.Or(task.TopLevelParent, task.Parent)]
		return follows || !slices.Contains(b.selection.Searched, task.List.ID)
	})
	if len(stranded) > 0 {
		b.tell("Open subtasks stay behind, with parents that do not move: %d, such as %s. Move their parents, or add them to the new sprint.",
			len(stranded), strings.Join(each.Of(stranded[:min(len(stranded), mostNamed)], keyOf), ", "))
	}
}
