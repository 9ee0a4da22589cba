package clickupboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	scratchCreated = "scratch task"
	// lagPatience is how long the write test waits for a read to show a write.
	lagPatience = 15 * time.Second
	// automationTime is how long it gives an automation to act.
	automationTime = 3 * time.Second
)

// scratch is the write test's task.
type scratch struct {
	*Board
	listID  string
	before  clickup.Task
	written clickup.Task // the reply to the write
	at      time.Time    // when that came
}

// writeTest moves a task from the working state to a done one, so that it never waits and no agent takes it.
func (b *Board) writeTest(ctx context.Context, list clickup.List) (checks []Check) {
	flow := b.workflow(list)
	if len(flow.States) < 2 {
		return []Check{failed(scratchCreated, errors.New("the list needs two statuses"))}
	}
	from := cmp.Or(flow.Working, flow.States[0])
	to := append(inCategory(flow.States, taskqueue.Done), flow.States[len(flow.States)-1])[0]
	me, err := b.resolver.Me(ctx)
	if err != nil {
		return []Check{failed(scratchCreated, err)}
	}

	s := scratch{Board: b, listID: list.ID}
	title := "Scratch task of a write test, safe to delete (" + rand.Text()[:8] + ")"
	s.before, err = b.client.Tasks.Create(ctx, list.ID, clickup.TaskCreate{Name: title, Status: from.Name})
	if s.before.ID != "" || errors.Is(err, clickup.ErrOutcomeUnknown) || ctx.Err() != nil {
		defer func() { checks = append(checks, s.remove(ctx, title)) }()
	}
	if err != nil {
		return []Check{failed(scratchCreated, err)}
	}
	checks = append(checks, passed(scratchCreated, "created %s", s.before.ID))

	s.written, err = b.client.Tasks.Update(ctx, s.before.Ref(), clickup.TaskUpdate{
		Status: clickup.Set(to.Name), Assignees: clickup.Change[int64]{Add: []int64{me.ID}},
	})
	if s.at = time.Now(); err != nil && !errors.Is(err, clickup.ErrIgnored) {
		return append(checks, failed("update reply", err))
	}
	assigned := slices.ContainsFunc(s.written.Assignees, func(u clickup.User) bool { return u.ID == me.ID })
	return append(checks,
		verdict("update reply", strings.EqualFold(s.written.Status.Name, to.Name), "shows the new status",
			Fail, "does not show the new status, so a claim cannot be confirmed from it"),
		verdict("status with assignee", assigned, "one update sets both",
			Warn, "the assignee was not added, so claimed tasks will not show who holds them"),
		verdict("date_updated", s.written.DateUpdated.After(s.before.DateUpdated.Time), "rises when the status changes",
			Fail, "did not rise when the status changed, so a stale read cannot be told from a re-opened task"),
		s.lag(ctx, "task lag", func() (clickup.Task, error) { return b.client.Tasks.Get(ctx, s.before.Ref(), clickup.TaskOptions{}) }),
		s.lag(ctx, "list lag", func() (clickup.Task, error) { return s.listed(ctx, title) }),
		s.automations(ctx),
	)
}

func verdict(name string, holds bool, good string, otherwise Result, bad string) Check {
	if holds {
		return Check{name, Pass, good}
	}
	return Check{name, otherwise, bad}
}

// listed returns the task as the list shows it, or the zero task.
func (s scratch) listed(ctx context.Context, title string) (clickup.Task, error) {
	page, err := s.client.Tasks.List(s.listID, clickup.TaskQuery{IncludeClosed: true, OrderBy: clickup.OrderByCreated}).Page(ctx)
	if i := slices.IndexFunc(page.Items, func(t clickup.Task) bool { return t.Name == title }); i >= 0 {
		return page.Items[i], nil
	}
	return clickup.Task{}, err
}

// lag reads until the write shows, and checks that no read mixes two versions.
func (s scratch) lag(ctx context.Context, name string, read func() (clickup.Task, error)) Check {
	for pause := 250 * time.Millisecond; ; pause *= 2 {
		task, err := read()
		if err != nil {
			return failed(name, err)
		}
		waited := time.Since(s.at).Round(10 * time.Millisecond)
		switch version := task.DateUpdated.Compare(s.written.DateUpdated.Time); {
		case task.ID != "" && version <= 0 && (version == 0) != (task.Status.Name == s.written.Status.Name):
			return Check{name, Fail, "a read showed the status of one version with the date_updated of another, so a finished task could be handed out again"}
		case version >= 0:
			return passed(name, "the change showed within %s", waited)
		case waited > lagPatience:
			return Check{name, Warn, fmt.Sprintf("the change had not shown after %s; claims stay exclusive, but new tasks are found late", waited)}
		}
		if err := sleep.For(ctx, pause); err != nil {
			return failed(name, err)
		}
	}
}

func (s scratch) automations(ctx context.Context) Check {
	const name = "automations"
	if err := sleep.For(ctx, automationTime); err != nil {
		return failed(name, err)
	}
	task, err := s.client.Tasks.Get(ctx, s.before.Ref(), clickup.TaskOptions{})
	if err != nil {
		return failed(name, err)
	}
	same := task.Status.Name == s.written.Status.Name && task.List.ID == s.listID && len(task.Assignees) == len(s.written.Assignees)
	return verdict(name, same || !task.DateUpdated.After(s.written.DateUpdated.Time), "none changed the task's status, list or assignees",
		Warn, "something changed the task's status, list or assignees; the queue takes that for a person's wish, and it can end a claim")
}

// remove deletes the task even if the caller has given up, and looks for it if its creation was not confirmed.
func (s scratch) remove(ctx context.Context, title string) Check {
	const name = "clean-up"
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), clickup.DefaultMaxWait+lagPatience)
	defer cancel()
	task, err := s.before, error(nil)
	for tries := 0; task.ID == "" && err == nil; tries++ {
		if tries == 3 {
			return Check{name, Warn, fmt.Sprintf("the task seems not to have been created; if %q appears, delete it", title)}
		}
		if err = sleep.For(ctx, time.Duration(tries)*time.Second); err == nil {
			task, err = s.listed(ctx, title)
		}
	}
	if err == nil {
		err = s.client.Tasks.Delete(ctx, task.Ref())
	}
	if err != nil && !wasDeleted(err) {
		return failed(name, fmt.Errorf("delete the task %q by hand: %w", title, err))
	}
	return passed(name, "deleted %s", task.ID)
}
