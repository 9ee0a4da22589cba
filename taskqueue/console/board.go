package console

import (
	"cmp"
	"context"
	"html/template"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	columnLength = 25
	// pageLength is that of a column on a page of its own. It is also what one request to ClickUp gives.
	pageLength = 100
)

// boardView is what the template "board" shows.
type boardView struct {
	listView
	Columns []column
	Alone   bool // one column has the page to itself
}

type column struct {
	taskqueue.State
	Cards []card
	More  template.URL // the query of a page with more of the column; empty if it is whole
}

type card struct {
	taskqueue.Task
	Holder string
	Need   string
	Waits  string
	Moves  []taskqueue.State
}

func boardPage(ctx context.Context, v *visit) (page, error) {
	list, err := v.listView(ctx, "board")
	if err != nil || list.List.ID == "" {
		return list.page("", nil), err
	}
	view := boardView{listView: list, Alone: v.value("state") != ""}
	switch {
	case view.Alone:
		err = view.readAlone(ctx, v)
	case v.metered != nil:
		err = view.readTogether(ctx, v)
	default:
		err = view.readEach(ctx, v)
	}
	if err == nil {
		view.markCards(ctx, v)
	}
	return list.page("board", view), err
}

// readAlone reads one page of the column that the URL names.
func (view *boardView) readAlone(ctx context.Context, v *visit) error {
	i := slices.IndexFunc(view.List.States, func(state taskqueue.State) bool { return state.ID == v.value("state") })
	if i < 0 {
		return taskqueue.Invalidf("%s has no such state any more: open the board again", view.List.Name)
	}
	query := view.taskQuery()
	query.State, query.Limit, query.Cursor = view.List.States[i].Name, pageLength, v.value("cursor")
	found, err := v.browse(ctx, query)
	view.addColumn(view.List.States[i], found.Tasks, found.NextCursor != "", found.NextCursor)
	return err
}

// readEach reads each column by itself, so that a long one cannot crowd out the others.
func (view *boardView) readEach(ctx context.Context, v *visit) error {
	for _, state := range view.List.States {
		query := view.taskQuery()
		query.State, query.Limit = state.Name, columnLength
		found, err := v.browse(ctx, query)
		if err != nil {
			return err
		}
		view.addColumn(state, found.Tasks, found.NextCursor != "", "")
	}
	return nil
}

// readTogether saves requests. It reads the newest tasks of all states, and if those are not all, the newest unfinished ones.
func (view *boardView) readTogether(ctx context.Context, v *visit) error {
	query := view.taskQuery()
	query.IncludeDone, query.Limit = true, pageLength
	newest, err := v.browse(ctx, query)
	unfinished := newest
	if err == nil && newest.NextCursor != "" {
		query.IncludeDone = false
		unfinished, err = v.browse(ctx, query)
	}
	for _, state := range view.List.States {
		source := unfinished
		if state.Category.Finished() {
			source = newest
		}
		tasks := slices.DeleteFunc(slices.Clone(source.Tasks), func(task taskqueue.Task) bool { return !inState(task, state) })
		view.addColumn(state, tasks[:min(len(tasks), columnLength)], source.NextCursor != "" || len(tasks) > columnLength, "")
	}
	return err
}

func inState(task taskqueue.Task, state taskqueue.State) bool { return task.State.ID == state.ID }

// addColumn takes tasks with the newest first. A whole column of unfinished ones is put in the order of claiming.
func (view *boardView) addColumn(state taskqueue.State, tasks []taskqueue.Task, more bool, cursor string) {
	c := column{State: state}
	if more {
		values := view.values()
		values.Set("state", state.ID)
		if cursor != "" {
			values.Set("cursor", cursor)
		}
		c.More = template.URL(values.Encode())
	} else if !state.Category.Finished() && !view.Alone {
		slices.Reverse(tasks)
		slices.SortStableFunc(tasks, func(a, b taskqueue.Task) int { return urgency(a) - urgency(b) })
	}
	moves := slices.DeleteFunc(slices.Clone(view.List.States), func(other taskqueue.State) bool { return other == state })
	for _, task := range tasks {
		c.Cards = append(c.Cards, card{Task: task, Moves: moves})
	}
	view.Columns = append(view.Columns, c)
}

func urgency(task taskqueue.Task) int { return int(cmp.Or(task.Priority, taskqueue.Low+1)) }

// markCards says on each card who holds it, what it needs a person for, or why it waits.
// A list that cannot serve as a queue still has a board, so the queue's failures are passed over.
func (view *boardView) markCards(ctx context.Context, v *visit) {
	holders, needs, whys := map[string]string{}, map[string]string{}, map[string]string{}
	if browser, ok := v.reads.(taskqueue.Browser); ok {
		holds, _ := browser.Holds(ctx, view.List.ID)
		for _, hold := range holds {
			holders[hold.Task.ID] = cmp.Or(hold.Agent, hold.Holder.Name)
		}
	}
	if scheduler, ok := v.reads.(taskqueue.Scheduler); ok {
		waiting, _ := scheduler.Waiting(ctx, taskqueue.TaskQuery{ListID: view.List.ID, Limit: columnLength})
		for _, task := range waiting.Tasks {
			whys[task.ID] = whyText(task.Why, v.Zone)
		}
	}
	inbox, _ := v.inbox(ctx)
	for _, need := range inbox.Needs {
		needs[need.Task.ID], whys[need.Task.ID] = needWords[need.Kind].label, ""
	}
	for _, c := range view.Columns {
		for i, card := range c.Cards {
			c.Cards[i].Holder, c.Cards[i].Need, c.Cards[i].Waits = holders[card.ID], needs[card.ID], whys[card.ID]
		}
	}
}

// Empty reports whether there is no task to show.
func (view boardView) Empty() bool {
	return !slices.ContainsFunc(view.Columns, func(c column) bool { return len(c.Cards) > 0 || c.More != "" })
}
