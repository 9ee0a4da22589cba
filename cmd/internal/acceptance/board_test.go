package acceptance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// boardOwner is a user with no ClickUp account who has run `board init`.
func boardOwner(t *testing.T) *user {
	u := newUser(t).with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=")
	u.run("board", "init", "--name", "Acme", "--owner", "Ada", "--email", "ada@example.com")
	return u
}

func TestBoardInitMakesTheBoardTheDefaultAndCanBeRepeated(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	require.Contains(t, u.run("status"), "Backend:   board")
	require.Contains(t, u.run("board", "init"), "nothing was created")
	require.Equal(t, "AQ", u.row("board", "list", "list")["key"])
	require.Empty(t, u.clickup.Requests())
	entries, err := os.ReadDir(u.dir)
	require.NoError(t, err)
	require.Empty(t, entries, "nothing goes in the working directory")
}

func TestBoardInitLeavesAClickUpUserOnClickUp(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.Contains(t, u.try("board", "init").stderr, "--backend board")
	require.Contains(t, u.run("status"), "Backend:   clickup")
}

func TestBoardWorkspacesShareNothing(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("board", "workspace", "add", "Side", "--owner", "Bo")
	require.Equal(t, []string{"Acme", "Side"}, column(u.rows("board", "workspace", "list"), "name"))
	require.Equal(t, "Bo", u.row("--workspace", "side", "board", "member", "list")["name"])
	require.Empty(t, u.rows("--workspace", "side", "board", "list", "list"))
}

func TestBoardAccess(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("board", "member", "add", "Bo Berg", "--email", "bo@example.com")
	require.Equal(t, "true", u.row("board", "member", "add", "Builder", "--ai")["ai"])
	u.run("board", "project", "add", "Finance", "--member", "ada")
	require.Equal(t, "Finance/Payroll", u.row("board", "list", "add", "Payroll", "--key", "PAY", "--project", "fin")["name"])
	u.run("board", "wiki", "add", "Secrets", "--member", "ada")

	boSees := func() string { return u.run("--as", "bo", "work", "list-lists") }
	require.NotContains(t, boSees(), "Payroll")
	u.run("board", "project", "access", "Finance", "--everyone")
	require.Equal(t, "false", u.row("board", "project", "list")["private"])
	require.Contains(t, boSees(), "Payroll")
	u.run("board", "list", "access", "PAY", "--member", "Ada")
	require.NotContains(t, boSees(), "Payroll")
	u.run("board", "wiki", "access", "Secrets", "--member", "Ada", "--member", "bo@example.com")
	require.Contains(t, column(u.rows("board", "wiki", "list"), "members"), "Ada, Bo Berg")
	require.Contains(t, u.fails(1, "board", "wiki", "access", "Secrets"), "--member or --everyone")

	require.Contains(t, u.fails(1, "board", "member", "remove", "bo"), "choose from: Ada <ada@example.com>, Bo Berg <bo@example.com>, Builder")
	u.run("board", "member", "remove", "bo berg")
	require.Equal(t, []string{"Ada", "Builder"}, column(u.rows("board", "member", "list"), "name"))
}

func TestBoardListSetup(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	inQueue := func(args ...string) []string { return append(append([]string{"board"}, args...), "--list", "AQ") }
	u.run(inQueue("state", "add", "Review", "--category", "in_progress")...)
	u.run(inQueue("state", "remove", "backlog")...)
	require.Equal(t, []string{"Todo", "In progress", "Review", "Done", "Cancelled"}, column(u.rows(inQueue("state", "list")...), "name"))
	u.run("board", "list", "complete-to", "AQ", "review")
	u.run(inQueue("label", "add", "backend")...)
	u.run(inQueue("field", "add", "Size", "--kind", "select", "--option", "S", "--option", "L")...)
	require.Equal(t, "S, L", u.row(inQueue("field", "list")...)["options"])
	u.run("board", "type", "add", "Bug")
	u.run(inQueue("type", "allow", "bug")...)
	u.run(inQueue("type", "disallow", "milestone")...)
	require.Equal(t, []string{"Task", "Approval", "Bug"}, column(u.rows(inQueue("type", "list")...), "name"))
	u.run("board", "placeholder", "add", "Freelance designer")

	agent := u.agent()
	task := args{"list": "AQ", "title": "Fix it", "type": "bug", "labels": "backend", "custom_fields": args{"Size": "L"}}
	agent.call("create_task", task)
	require.Contains(t, agent.call("complete_task", args{"task": "AQ-1"}), `"state":"Review"`)

	u.run("board", "placeholder", "archive", "designer")
	agent.fails("update_task", args{"task": "AQ-1", "add_placeholders": "designer"})
	u.run("board", "placeholder", "unarchive", "designer")
	require.Equal(t, "false", u.row("board", "placeholder", "list")["archived"])

	u.run(inQueue("label", "remove", "backend")...)
	u.run(inQueue("field", "remove", "size")...)
	require.Empty(t, u.rows(inQueue("label", "list")...))
	require.NotRegexp(t, "backend|Size", agent.call("get_task", args{"task": "AQ-1"}))
}

func TestBoardTrashApprovalActivityAndExport(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("work", "create-task", "--list", "AQ", "--title", "Ship it?", "--type", "Approval")
	u.run("board", "trash", "aq-1")
	u.fails(3, "work", "get-task", "AQ-1")
	require.Equal(t, "Ship it?", u.row("board", "trashed", "--list", "AQ")["title"])
	u.run("board", "restore", "AQ-1")
	require.Contains(t, u.run("board", "answer", "AQ-1", "request-changes"), "Todo")
	require.Contains(t, u.run("board", "answer", "AQ-1", "approve", "--comment", "Yes, today"), "Done")
	require.Subset(t, column(u.rows("board", "activity", "AQ-1"), "action"), []string{"created", "trashed", "restored", "answered"})

	exported := u.run("board", "export")
	require.Contains(t, decode[map[string]any](t, exported), "tasks")
	u.run("board", "export", "--file", "board.json")
	saved, err := os.ReadFile(filepath.Join(u.dir, "board.json"))
	require.NoError(t, err)
	require.Contains(t, string(saved), "Yes, today")
	require.Contains(t, u.fails(1, "board", "export", "--output", "csv"), "has one form")
}
