package clickuptools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	dates "github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/each"
)

// The types in this file are arguments that take what a person would say.
// By the time a handler runs, each holds what ClickUp needs.

// said is an argument as it was given. It is empty when it was left out.
type said struct{ text string }

func (s *said) UnmarshalText(text []byte) error {
	s.text = strings.TrimSpace(string(text))
	return nil
}

func (s said) given() bool { return s.text != "" }

func lookUp[T any](ctx context.Context, s said, into *T, find func(context.Context, string) (T, error)) (err error) {
	if s.given() {
		*into, err = find(ctx, s.text)
	}
	return err
}

// inWorkspace goes first in an args struct, since the names after it are looked up in its
// workspace. A shell has the global --workspace for it.
type inWorkspace struct {
	Workspace workspace `json:"team_id" change:"false" cli:"-"`
}

// workspace is the session's own unless one is given.
type workspace struct {
	said
	ID string
}

func (workspace) Help() string { return "Workspace" }

func (w *workspace) Resolve(ctx context.Context, c *call) (err error) {
	c.names = c.names.In(cmp.Or(c.linkedWorkspace, w.text))
	w.ID, err = c.names.Workspace(ctx)
	return err
}

type space struct {
	said
	ID string
}

func (space) Help() string { return "Name or id" }

func (s *space) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, s.said, &s.ID, c.names.Space)
}

type folder struct {
	said
	ID string
}

func (folder) Help() string { return "Name or id" }

func (f *folder) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, f.said, &f.ID, c.names.Folder)
}

type list struct {
	said
	ID string
}

func (list) Help() string { return "Name or id" }

func (l *list) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, l.said, &l.ID, c.names.List)
}

type view struct {
	said
	ID string
}

func (view) Help() string { return "View id, URL or List/Name" }

func (v *view) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, v.said, &v.ID, c.names.View)
}

type task struct {
	said
	Ref clickup.TaskRef
}

func (task) Help() string { return "Id or URL" }

func (t *task) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, t.said, &t.Ref, c.names.Task)
}

// nativeTask is a task for a request that takes no custom id, or that names several tasks.
type nativeTask struct{ task }

func (t *nativeTask) Resolve(ctx context.Context, c *call) (err error) {
	if err = t.task.Resolve(ctx, c); err == nil && t.given() {
		t.Ref, err = c.names.NativeTask(ctx, t.Ref)
	}
	return err
}

type person struct {
	said
	ID int64
}

func (person) Help() string { return "Name, email, id or me" }

func (p *person) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, p.said, &p.ID, c.names.Person)
}

type people []person

func (ps people) ids() []int64 { return each.Of(ps, func(p person) int64 { return p.ID }) }

// assignee is a person or a user group.
type assignee struct {
	said
	resolve.Assignee
}

func (assignee) Help() string { return "Name, email, id, me or a group" }

func (a *assignee) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, a.said, &a.Assignee, c.names.Assignee)
}

type assignees []assignee

// ids returns those of the people.
func (as assignees) ids() []int64 {
	return slices.DeleteFunc(each.Of(as, func(a assignee) int64 { return a.UserID }), func(id int64) bool { return id == 0 })
}

func (as assignees) groupIDs() []string {
	return slices.DeleteFunc(each.Of(as, func(a assignee) string { return a.GroupID }), func(id string) bool { return id == "" })
}

// date is zero for "none" and "", which clear a date in an update.
type date struct {
	said
	resolve.Date
}

func (date) Help() string { return "ISO date, friday, +3d or epoch ms" }

// Resolve reads a deadline, so a week stands for its last day.
func (d *date) Resolve(ctx context.Context, c *call) error { return d.read(ctx, atEnd(c.names.Date)) }

// dateReader is a method of the resolver that reads a date.
type dateReader = func(context.Context, string) (resolve.Date, error)

func (d *date) read(ctx context.Context, reader dateReader) error {
	if d.clears() {
		return nil
	}
	return lookUp(ctx, d.said, &d.Date, reader)
}

func (d date) clears() bool { return strings.EqualFold(d.text, "none") }

// atEnd makes reader take a week for its last day.
func atEnd(reader dateReader) dateReader {
	return func(ctx context.Context, text string) (resolve.Date, error) { return reader(ctx, dates.AtEnd(text)) }
}

// pastDate looks back: a weekday is the latest one.
type pastDate struct{ date }

func (pastDate) Help() string { return "ISO date, monday, -7d or epoch ms" }

func (d *pastDate) Resolve(ctx context.Context, c *call) error { return d.read(ctx, c.names.PastDate) }

// optional is the date of an update, or nil if it was left out.
func (d *pastDate) optional() *date {
	if d == nil {
		return nil
	}
	return &d.date
}

// pastEnd is a pastDate that ends a range, so a week stands for its last day.
type pastEnd struct{ pastDate }

func (d *pastEnd) Resolve(ctx context.Context, c *call) error {
	return d.read(ctx, atEnd(c.names.PastDate))
}

func (d date) at() clickup.Time { return clickup.At(d.Time) }

// change is what an update sends for a date that may have been left out.
func (d *date) change() clickup.Optional[clickup.Time] {
	switch {
	case d == nil:
		return clickup.Optional[clickup.Time]{}
	case d.Time.IsZero():
		return clickup.Null[clickup.Time]()
	}
	return clickup.Set(d.at())
}

// duration is zero for "none" and "", which clear one in an update.
type duration clickup.Duration

func (duration) Help() string { return "1h 30m or ms" }

func (d *duration) UnmarshalText(text []byte) (err error) {
	var length time.Duration
	if word := strings.TrimSpace(string(text)); word != "" && !strings.EqualFold(word, "none") {
		length, err = resolve.Duration(word)
	}
	*d = duration(length)
	return err
}

type priority clickup.Priority

func (priority) Help() string { return "urgent high normal low (1-4), or none" }

func (p *priority) UnmarshalText(text []byte) error {
	level, err := resolve.Priority(string(text))
	*p = priority(level)
	return err
}
