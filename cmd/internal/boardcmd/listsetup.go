package boardcmd

import (
	"context"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// listDetail is an argument that names a list, and holds all of it by the time a handler runs.
type listDetail struct {
	ref[list]
	detail taskqueue.ListDetail
}

func (l *listDetail) Resolve(ctx context.Context, b admin) (err error) {
	if err = l.ref.Resolve(ctx, b); err == nil {
		l.detail, err = b.List(ctx, l.ID)
	}
	return err
}

func (l listDetail) state(ctx context.Context, name string) (match.Entry, error) {
	return find(ctx, "state", entries(l.detail.States, func(s taskqueue.State) match.Entry { return match.Entry{ID: s.ID, Name: s.Name} }), name)
}

type inList struct {
	List listDetail `json:"list" required:""`
}

// partArgs name a state, a label or a field of a list.
type partArgs struct {
	nameArgs
	inList
}

const stateColumns = "id,name,category"

func stateRow(s taskqueue.State) any {
	return struct {
		named
		Category taskqueue.Category `json:"category"`
	}{named{s.ID, s.Name}, s.Category}
}

var stateList = command[inList]{
	Name: "state list", Class: tool.Read, Columns: stateColumns,
	Description: "List a list's states, in order.",
	Run: func(_ context.Context, _ admin, a inList) (tool.Result, error) {
		return rows(a.List.detail.States, nil, stateRow)
	},
}

type stateAddArgs struct {
	partArgs
	Category taskqueue.Category `json:"category" required:"" enum:"backlog,todo,in_progress,done,cancelled" help:"What it means to the queue"`
}

var stateAdd = command[stateAddArgs]{
	Name: "state add", Class: tool.Write, Columns: stateColumns,
	Description: "Add a state, after the others of its category.",
	Run: func(ctx context.Context, b admin, a stateAddArgs) (tool.Result, error) {
		added, err := b.AddState(ctx, a.List.ID, a.Name, a.Category)
		return one(added, err, stateRow)
	},
}

var stateRemove = command[partArgs]{
	Name: "state remove", Class: tool.Destructive,
	Description: "Remove a state that no task is in.",
	Run: func(ctx context.Context, b admin, a partArgs) (tool.Result, error) {
		state, err := a.List.state(ctx, a.Name)
		if err != nil {
			return tool.Result{}, err
		}
		return done(b.RemoveState(ctx, a.List.ID, state.ID), "Removed the state %s from %s", state.Name, a.List.Name)
	},
}

type completeToArgs struct {
	List  listDetail `json:"list" required:"" cli:"<LIST>"`
	State string     `json:"state" required:"" cli:"<STATE>" help:"Such as a state for review"`
}

var listCompleteTo = command[completeToArgs]{
	Name: "list complete-to", Class: tool.Write,
	Description: "Say which state a list's completed tasks go to.",
	Run: func(ctx context.Context, b admin, a completeToArgs) (tool.Result, error) {
		state, err := a.List.state(ctx, a.State)
		if err != nil {
			return tool.Result{}, err
		}
		return done(b.SetCompleteTo(ctx, a.List.ID, state.ID), "Completed tasks of %s go to %s", a.List.Name, state.Name)
	},
}

var labelList = command[inList]{
	Name: "label list", Class: tool.Read, Columns: "name",
	Description: "List a list's labels.",
	Run: func(_ context.Context, _ admin, a inList) (tool.Result, error) {
		return rows(a.List.detail.Labels, nil, func(name string) nameArgs { return nameArgs{name} })
	},
}

var labelAdd = command[partArgs]{
	Name: "label add", Class: tool.Write,
	Description: "Add a label to a list.",
	Run: func(ctx context.Context, b admin, a partArgs) (tool.Result, error) {
		return done(b.AddLabel(ctx, a.List.ID, a.Name), "Added the label %s to %s", a.Name, a.List.Name)
	},
}

var labelRemove = command[partArgs]{
	Name: "label remove", Class: tool.Destructive,
	Description: "Remove a label from a list and from its tasks.",
	Run: func(ctx context.Context, b admin, a partArgs) (tool.Result, error) {
		label, err := match.Strings("label", a.List.detail.Labels).Exact(a.Name)
		if err != nil {
			return tool.Result{}, err
		}
		return done(b.RemoveLabel(ctx, a.List.ID, label), "Removed the label %s from %s", label, a.List.Name)
	},
}

const fieldColumns = "id,name,kind,options"

func fieldRow(f taskqueue.Field) any {
	return struct {
		named
		Kind    taskqueue.FieldKind `json:"kind"`
		Options []string            `json:"options,omitempty"`
	}{named{f.ID, f.Name}, f.Kind, f.Options}
}

var fieldList = command[inList]{
	Name: "field list", Class: tool.Read, Columns: fieldColumns,
	Description: "List a list's custom fields.",
	Run: func(_ context.Context, _ admin, a inList) (tool.Result, error) {
		return rows(a.List.detail.Fields, nil, fieldRow)
	},
}

type fieldAddArgs struct {
	partArgs
	Kind    taskqueue.FieldKind `json:"kind" required:"" enum:"text,number,checkbox,date,select,multi_select" help:"What it holds"`
	Options []string            `json:"options" cli:"option" help:"A choice of a select field; repeat for each"`
}

var fieldAdd = command[fieldAddArgs]{
	Name: "field add", Class: tool.Write, Columns: fieldColumns,
	Description: "Add a custom field to a list.",
	Run: func(ctx context.Context, b admin, a fieldAddArgs) (tool.Result, error) {
		added, err := b.AddField(ctx, a.List.ID, taskqueue.Field{Name: a.Name, Kind: a.Kind, Options: a.Options})
		return one(added, err, fieldRow)
	},
}

var fieldRemove = command[partArgs]{
	Name: "field remove", Class: tool.Destructive,
	Description: "Remove a custom field, with its values.",
	Run: func(ctx context.Context, b admin, a partArgs) (tool.Result, error) {
		fields := entries(a.List.detail.Fields, func(f taskqueue.Field) match.Entry { return match.Entry{ID: f.ID, Name: f.Name} })
		field, err := find(ctx, "field", fields, a.Name)
		if err != nil {
			return tool.Result{}, err
		}
		return done(b.RemoveField(ctx, a.List.ID, field.ID), "Removed the field %s from %s", field.Name, a.List.Name)
	},
}
