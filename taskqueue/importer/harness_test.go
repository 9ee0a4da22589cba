package importer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// team is a board with the list AQ, three people, a placeholder, the type Bug and some custom fields. It is west of Greenwich.
type team struct {
	t     testing.TB
	admin *sqlboard.Admin
	plan.Editor
}

func newTeam(t testing.TB) team { return newTeamOn(t, storetest.SQLite) }

func newTeamOn(t testing.TB, dialect storetest.Dialect) team {
	ctx, store := t.Context(), dialect.NewStore(t, nil)
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{OwnerName: "Alex Rivera", OwnerEmail: "alex@example.com"})
	require.NoError(t, err)
	admin := ok(store.Admin(ctx, workspace.Owner()))(t)
	list := ok(admin.Lists(ctx))(t)[0].ID
	ok(admin.AddMember(ctx, sqlboard.NewMember{Name: "Sam Chen", Email: "sam@example.com"}))(t)
	ok(admin.AddMember(ctx, sqlboard.NewMember{Name: "Zoë Müller"}))(t)
	ok(admin.AddPlaceholder(ctx, "Designer"))(t)
	ok(admin.AddType(ctx, "Bug", list))(t)
	for _, field := range []taskqueue.Field{
		{Name: "Cost", Kind: taskqueue.NumberField}, {Name: "Signed off", Kind: taskqueue.CheckboxField}, {Name: "Ships on", Kind: taskqueue.DateField},
		{Name: "Size", Kind: taskqueue.SelectField, Options: []string{"Small", "Large"}},
		{Name: "Areas", Kind: taskqueue.MultiSelectField, Options: []string{"API", "Web"}},
	} {
		ok(admin.AddField(ctx, list, field))(t)
	}
	board := ok(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))(t)
	return team{t, admin, plan.Editor{Board: board, Now: time.Date(2027, 1, 6, 9, 0, 0, 0, time.FixedZone("", -5*3600))}}
}

func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func sample(t testing.TB, name string) string {
	return string(ok(os.ReadFile(filepath.Join("testdata", name)))(t))
}

func (m team) try(text string, opts importer.Options) (importer.Result, error) {
	return importer.Import(m.t.Context(), m.Editor, "AQ", strings.NewReader(text), opts)
}

// add imports text, with some renamings.
func (m team) add(text string, renames ...string) importer.Result {
	m.t.Helper()
	return ok(m.try(text, importer.Options{Map: renames}))(m.t)
}

func (m team) preview(text string, renames ...string) []plan.Row {
	m.t.Helper()
	return ok(m.try(text, importer.Options{Map: renames, DryRun: true}))(m.t).Tasks
}

// refuses returns the error of an import, which must have written nothing.
func (m team) refuses(text string, renames ...string) string {
	m.t.Helper()
	before := m.tasks()
	_, err := m.try(text, importer.Options{Map: renames})
	require.ErrorIs(m.t, err, taskqueue.ErrInvalid)
	require.Equal(m.t, before, m.tasks())
	return err.Error()
}

// tasks returns each task of the board as one line with all that is set on it, in the order of their titles.
func (m team) tasks() []string {
	page := ok(m.Board.Tasks(m.t.Context(), taskqueue.TaskQuery{IncludeDone: true}))(m.t)
	lines := each.Of(page.Tasks, func(t taskqueue.Task) string { return describe(ok(m.Board.Task(m.t.Context(), t.ID))(m.t)) })
	slices.Sort(lines)
	return lines
}

func describe(t taskqueue.Task) string {
	line := t.Title
	add := func(name string, values ...string) {
		value := strings.Join(slices.Sorted(slices.Values(values)), "+")
		if !slices.Contains([]string{"", "none", "Task", "Todo"}, value) {
			line += " | " + name + value
		}
	}
	day := func(d taskqueue.Due) string {
		switch {
		case d.Time.IsZero():
			return ""
		case d.HasTime:
			return d.Time.UTC().Format(time.RFC3339)
		}
		return d.Time.Format(time.DateOnly)
	}
	add("", t.Detail.Description)
	add("", t.State.Name)
	add("", t.Priority.String())
	add("", t.Type.Name)
	add("@", each.Of(t.Assignees, func(p taskqueue.Person) string { return p.Name })...)
	add("?", each.Of(t.Placeholders, func(p taskqueue.Placeholder) string { return p.Name })...)
	add("from ", day(t.Start))
	add("due ", day(t.Due))
	add("", taskqueue.FormatEstimate(t.Estimate))
	add("#", t.Labels...)
	for _, f := range t.Detail.Fields {
		add(f.Field.Name+"=", f.Values...)
	}
	if t.Detail.Parent != nil {
		add("in ", t.Detail.Parent.Title)
	}
	add("after ", each.Of(t.Detail.Blockers, func(b taskqueue.TaskRef) string { return b.Title })...)
	return line
}
