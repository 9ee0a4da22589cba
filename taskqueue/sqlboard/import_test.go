package sqlboard_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// leftOut is all that an import does not bring back, and why. Every other table and column must come back the same.
var leftOut = map[string]string{
	"schema_versions": "each database has its own", "sqlite_sequence": "each database has its own",
	"tokens": "secret", "ledger": "it is about ClickUp's tasks",
	"attempts": "the runners' journal", "attempt_output": "the runners' journal", "runners": "the runners' journal",
	"pauses": "the runners' journal", "journal_version": "the runners' journal",
	"claims.id": "secret", "claims.request_id": "secret", "claims.requester": "it goes with the request id", "tasks.claim_id": "secret",
	"tasks.revision": "it only tells that a row has changed",
}

// furnishWhole puts a value in every column of the board.
func furnishWhole(t *testing.T, h *harness) (listID string) {
	ctx := t.Context()
	listID = h.AddList("Work")
	ada, bo, bot, otherBot := h.AddPerson("Ada"), h.AddPerson("Bo"), h.AddAITeammate("Bot"), h.AddAITeammate("Robot")
	require.NoError(t, h.admin.RemoveMember(ctx, h.AddPerson("Leaver")))
	project := ok(h.admin.AddProject(ctx, "Secret", onlyFor(h.Owner())))(t)
	ok(h.admin.AddList(ctx, sqlboard.NewList{Name: "Other", ProjectID: project.ID, Access: onlyFor(h.Owner())}))(t)
	require.NoError(t, h.admin.RemoveState(ctx, listID, ok(h.admin.AddState(ctx, listID, "Gone", taskqueue.Todo))(t).ID))
	h.SetCompleteTo(listID, "Review")
	h.AddType(listID, "Bug")
	h.AddField(listID, taskqueue.Field{Name: "Areas", Kind: taskqueue.MultiSelectField, Options: []string{"<API>", "Web"}})
	h.AddPlaceholder(listID, "Designer")
	h.ArchivePlaceholder(listID, ok(h.admin.AddPlaceholder(ctx, "Old"))(t).ID)

	board := h.Board(h.Owner(), taskqueue.Policy{MaxAttempts: 2})
	editor := plan.Editor{Board: board, Now: time.Date(2027, 1, 1, 9, 0, 0, 0, time.FixedZone("", 3600))}
	tasks := map[string]plan.Task{
		"full": {
			Description: "Zoë's \"計画\"\r\n\u202e\x1b[0m\\", Priority: "high", Type: "Bug", Estimate: "90m", Due: "2027-02-01T10:00", Start: "2027-01-20",
			Labels: []string{"Größe"}, Fields: []plan.Field{{Name: "Areas", Value: "<API>"}}, Assignees: []string{ada},
		},
		"child": {Parent: "full", Start: "2027-01-10T08:00"}, "grandchild": {Parent: "child", BlockedBy: []string{"held"}, Due: "1970-01-01"},
		"guard": {Type: "Approval"}, "guarded": {BlockedBy: []string{"guard"}}, "under guarded": {Parent: "guarded"},
		"first": {}, "then": {Parent: "first", BlockedBy: []string{"first"}},
		"people": {Assignees: []string{ada, bo}}, "bot": {Assignees: []string{ada, bot}}, "bots": {Assignees: []string{bot, otherBot}},
		"planned": {Placeholders: []string{"Designer"}}, "trashed": {}, "trashed too": {Parent: "trashed"},
		"moved": {}, "held": {}, "asked": {}, "reviewed": {}, "sent back": {}, "released": {}, "parked": {},
	}
	var rows []plan.Row
	for ref, task := range tasks {
		task.Title = ref
		rows = append(rows, plan.Row{Task: task, Ref: ref, Identity: ref})
	}
	slices.SortFunc(rows, func(a, b plan.Row) int { return strings.Compare(a.Ref, b.Ref) })
	ids := map[string]string{}
	for _, made := range ok(editor.CreateMany(ctx, plan.Plan{List: listID, Rows: rows}))(t).Rows {
		ids[made.Title] = made.ID
	}
	h.Trash(ids["trashed"])
	ok(editor.Update(ctx, ids["moved"], plan.Change{MoveTo: "Other"}))(t)

	claim := func(ref string) string {
		return ok(board.(taskqueue.Scheduler).ClaimTask(ctx, ids[ref], taskqueue.ClaimRequest{Agent: "builder", RequestID: fmt.Sprint(ref, h.elapsed.Load())}))(t).Task.ID
	}
	ok(board.Release(ctx, taskqueue.ReleaseRequest{Task: claim("parked")}))(t)
	h.Advance(time.Hour)
	ok(board.Release(ctx, taskqueue.ReleaseRequest{Task: claim("parked"), Reason: "It cannot be done."}))(t)
	ok(board.Release(ctx, taskqueue.ReleaseRequest{Task: claim("released")}))(t)
	ok(board.(taskqueue.Asker).Ask(ctx, taskqueue.AskRequest{Task: claim("asked"), Question: "Which?", Options: []string{"This", "That"}}))(t)
	ok(board.Complete(ctx, taskqueue.CompleteRequest{Task: claim("reviewed"), Summary: "Done well."}))(t)
	ok(board.Complete(ctx, taskqueue.CompleteRequest{Task: claim("sent back"), Summary: "Done."}))(t)
	ok(board.(taskqueue.Inbox).Decide(ctx, taskqueue.Decision{Task: ids["sent back"], Verdict: taskqueue.VerdictSendBack, Text: "Add a test."}))(t)
	claim("held")

	page := ok(board.CreatePage(ctx, taskqueue.NewPage{WikiID: h.AddWiki("Notes", h.Owner()), Title: "Handbook", Content: "Be kind."}))(t)
	ok(board.CreatePage(ctx, taskqueue.NewPage{ParentID: page.ID, Title: "Chapter"}))(t)
	return listID
}

// columnsOf returns every column of the schema, by table.
func columnsOf(t *testing.T) map[string][]string {
	db := sqlboard.DatabaseOf(storetest.SQLite.NewStore(t, nil))
	pairs := ok(sqldb.All(t.Context(), db.Querier, func(p *[2]string) []any { return []any{&p[0], &p[1]} },
		`SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`))(t)
	columns := map[string][]string{}
	for _, p := range pairs {
		if leftOut[p[0]] == "" && leftOut[p[0]+"."+p[1]] == "" {
			columns[p[0]] = append(columns[p[0]], p[1])
		}
	}
	return columns
}

// dump returns a table's rows in a form that is the same on both dialects. Only the values that are set are in it.
func dump(t *testing.T, store *sqlboard.Store, table string, columns []string) (rows []map[string]string) {
	require.NoError(t, sqlboard.DatabaseOf(store).Each(t.Context(), func(row sqldb.Row) error {
		values := map[string]string{}
		targets := make([]any, len(columns))
		for i, column := range columns {
			targets[i] = sqldb.Into(func(value any) {
				if text := fmt.Sprint(value); text == "true" {
					values[column] = "1"
				} else if !slices.Contains([]string{"<nil>", "", "0", "false", "[]"}, text) || column == "due" && text == "0" {
					values[column] = text
				}
			})
		}
		rows = append(rows, values)
		return row.Scan(targets...)
	}, `SELECT `+strings.Join(columns, ", ")+` FROM {`+table+`}`))
	return rows
}

func exportOf(t testing.TB, store *sqlboard.Store) string {
	var out strings.Builder
	require.NoError(t, store.Export(t.Context(), &out))
	return out.String()
}

func TestAnExportComesBackWhole(t *testing.T) {
	tables := columnsOf(t)
	storetest.Each(t, func(t *testing.T, from storetest.Dialect) {
		h := newHarness(t, from.NewDatabase(t))
		list := furnishWhole(t, h)
		export := exportOf(t, h.store)
		storetest.Each(t, func(t *testing.T, to storetest.Dialect) {
			restored := to.NewStore(t, func() time.Time { return time.Date(2027, 1, 1, 10, 0, 0, 0, time.UTC) })
			counts := ok(restored.Import(t.Context(), strings.NewReader(export)))(t)
			assert.Equal(t, sqlboard.Imported{Workspaces: 1, Lists: 2, Tasks: 21, Pages: 2, Held: 1}, counts)
			assert.Equal(t, export, exportOf(t, restored))
			for table, columns := range tables {
				rows := dump(t, h.store, table, columns)
				assert.ElementsMatch(t, rows, dump(t, restored, table, columns), "%s: declare it in sections, or derive it", table)
				for _, column := range columns {
					set := slices.ContainsFunc(rows, func(row map[string]string) bool { return row[column] != "" })
					assert.True(t, set, "%s.%s is never set here: give it a value in furnishWhole, or a reason in leftOut", table, column)
				}
			}

			board := ok(restored.Board(t.Context(), h.workspace.Owner(), taskqueue.Policy{}))(t)
			held := ok(board.QueueStatus(t.Context(), list))(t).Held
			require.Len(t, held, 1)
			assert.Equal(t, "Review", ok(board.Complete(t.Context(), taskqueue.CompleteRequest{Task: held[0].Task.ID, Summary: "Over."}))(t).State.Name)
			next := ok(board.CreateTask(t.Context(), taskqueue.NewTask{ListID: list, Title: "Next", Labels: []string{"new"}}))(t)
			assert.Equal(t, "task_22", next.ID)
			assert.True(t, strings.HasSuffix(next.Key, "-22"), next.Key)
		})
	})
}

func TestABadExportLeavesTheDatabaseEmpty(t *testing.T) {
	h := newHarness(t, storetest.SQLite.NewDatabase(t))
	furnishWhole(t, h)
	export := exportOf(t, h.store)
	with := func(old, replacement string) string {
		require.Contains(t, export, old)
		return strings.Replace(export, old, replacement, 1)
	}
	assert.ErrorContains(t, errorOf(h.store.Import(t.Context(), strings.NewReader(export))), "only into an empty one")

	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		store := dialect.NewStore(t, nil)
		for message, text := range map[string]string{
			"or not all of it":                       export[:len(export)/2],
			"use `work import`":                      `{"tasks":[]}`,
			"has format 2":                           with(`"format":1`, `"format":2`),
			`does not know "sprints"`:                with(`"format":1`, `"format":1,"sprints":[]`),
			`does not know "colour"`:                 with(`"id":"page_1"`, `"id":"page_1","colour":"red"`),
			`has no "pages"`:                         with(`"pages":`, `"task_keys":`),
			`pages[0] in the export has no "title"`:  with(`"title":"Handbook",`, ``),
			"pages[1].parent_id: the export has no":  with(`"parent_id":"page_1"`, `"parent_id":"page_2"`),
			"workspaces[0]: the export has no membe": with(`"owner_id":"member_1"`, `"owner_id":"member_99"`),
			`priority in the export: "soon"`:         with(`"priority":"high"`, `"priority":"soon"`),
			"the same record twice":                  with(`"id":"page_2"`, `"id":"page_1"`),
		} {
			_, err := store.Import(t.Context(), strings.NewReader(text))
			require.ErrorIs(t, err, taskqueue.ErrInvalid, message)
			assert.ErrorContains(t, err, message)
			require.Empty(t, ok(store.Workspaces(t.Context()))(t))
		}
		// As an editor on Windows would save it.
		ok(store.Import(t.Context(), bytes.NewBufferString("\ufeff"+strings.ReplaceAll(export, "\n", "\r\n"))))(t)
	})
}

func FuzzImport(f *testing.F) {
	h := newHarness(f, storetest.SQLite.NewDatabase(f))
	h.fill(h.AddList("Work"), 2, taskqueue.NewTask{})
	f.Add(exportOf(f, h.store))
	f.Fuzz(func(t *testing.T, export string) {
		store := storetest.SQLite.NewStore(t, nil)
		if _, err := store.Import(t.Context(), strings.NewReader(export)); err != nil {
			require.Empty(t, ok(store.Workspaces(t.Context()))(t))
		} else {
			ok(storetest.SQLite.NewStore(t, nil).Import(t.Context(), strings.NewReader(exportOf(t, store))))(t)
		}
	})
}
