package acceptance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestFieldListInEachScope(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	type field struct {
		ID, Name, Type, Required string
		Options                  any
	}
	fields := decode[[]field](t, a.call("clickup_field_list", args{"list_id": "Sprint 12", "workspace_level": false}))
	options := u.stored("/v2/list/"+clickuptest.SprintListID+"/field", "fields.0.type_config.options")
	assert.Equal(t, field{clickuptest.SeverityFieldID, "Severity", "drop_down", "false", options}, fields[0])
	assert.Nil(t, fields[1].Options)
	assert.Contains(t, u.run("field", "list", "--list", "Sprint 12"), "API, Web, Mobile")

	for _, c := range []struct {
		parent string
		scope  args
		flags  []string
	}{
		{clickuptest.FolderID, args{"folder_id": "Platform"}, []string{"--folder", "Platform"}},
		{clickuptest.SpaceID, args{"space_id": "Engineering"}, []string{"--space", "Engineering"}},
		{clickuptest.WorkspaceID, args{"workspace_level": true}, []string{"--workspace-level"}},
	} {
		id := u.clickup.AddField(c.parent, clickuptest.Field{Name: "On " + c.parent, Type: "text"})
		assert.Equal(t, id, a.row("clickup_field_list", c.scope)["id"])
		assert.Equal(t, id, u.row(append([]string{"field", "list"}, c.flags...)...)["id"])
	}
	assert.Contains(t, u.fails(1, "field", "list"), "--list or --folder or --space or --workspace-level")
}

func TestFieldSetAndUnset(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const id = clickuptest.OverdueTaskID
	u.clickup.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Note", Type: "text"})
	u.clickup.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Reviewers", Type: "users"})
	a.message("clickup_field_set", args{"task_id": "ENG-4", "field_id": "severity", "value": "medium"})
	a.message("clickup_field_set", args{"task_id": id, "field_id": clickuptest.CustomersFieldID, "value": 0})
	assert.Equal(t, "labels", u.row("field", "set", "Components", "--value", `["API", "mobile"]`, "ENG-4")["type"])
	u.with("CLICKUP_TASK_ID="+id).run("field", "set", "Note", "--value", `"quoted"`)
	assert.Equal(t, map[string]any{"Severity": "Medium", "Customers affected": "0", "Components": []string{"API", "Mobile"}, "Note": "quoted"}, u.task(id).Fields)

	a.message("clickup_field_set", args{"task_id": id, "field_id": "Reviewers", "value": "Sam, me"})
	u.run("field", "set", "ENG-4", "--value", "Low", clickuptest.SeverityFieldID) // the two are swapped
	assert.Equal(t, record{"custom_fields.Severity": "Low", "custom_fields.Reviewers": "Sam Chen, Alex Rivera"},
		u.row("task", "get", id, "--fields", "custom_fields.Severity,custom_fields.Reviewers"))

	u.clickup.ClearRequests()
	assert.Contains(t, a.fails("clickup_field_set", args{"task_id": id, "field_id": "Severity", "value": "Huge"}), "Critical, High, Medium, Low")
	assert.Contains(t, a.fails("clickup_field_unset", args{"task_id": id, "field_id": "Sever"}), "Severity", "clearing takes no part of a name")
	assert.Empty(t, u.writes())

	a.message("clickup_field_unset", args{"task_id": "ENG-4", "field_id": "Severity"})
	u.run("field", "unset", "ENG-4", clickuptest.ComponentsFieldID)
	u.run("field", "unset", "Reviewers", id)
	assert.Equal(t, map[string]any{"Customers affected": "0", "Note": "quoted"}, u.task(id).Fields)
	assert.Contains(t, u.run("field", "unset", "Severity", id), "already empty")
}
