package acceptance

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const sampleChecklist = "ENG-1/Before closing"

// toolCall is a row of the tables in this file.
type toolCall struct {
	name string
	args args
}

func TestDeletesRefuseAPartOfAName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for meant, call := range map[string]toolCall{
		"Marketing":              {"space_delete", args{"space_id": "Market"}},
		"Platform":               {"folder_delete", args{"folder_id": "Plat"}},
		"Sprint 12":              {"list_delete", args{"list_id": "Sprint 1"}},
		"Backlog":                {"list_remove_task", args{"list_id": "Back", "task_id": clickuptest.TaskID}},
		"Before closing":         {"checklist_delete", args{"checklist_id": "ENG-1/Before"}},
		"Reproduce on staging":   {"checklist_delete_item", args{"checklist_id": sampleChecklist, "item_id": "Reproduce"}},
		"backend":                {"tag_delete", args{"space_id": clickuptest.SpaceID, "tag_name": "back"}},
		"debugging":              {"time_remove_tags", args{"entry_ids": clickuptest.TimeEntryID, "tag_names": "debug"}},
		"Ship version 2.4":       {"goal_delete", args{"goal_id": "Ship"}},
		"Sign up beta customers": {"goal_delete_kr", args{"kr_id": "beta"}},
		"Sprint board":           {"view_delete", args{"view_id": "Sprint 12/Sprint"}},
		"Engineering":            {"view_delete", args{"view_id": "Eng/Stand-up"}},
	} {
		require.Contains(t, a.fails("clickup_"+call.name, call.args), meant, call.name)
	}
	require.Contains(t, u.fails(3, "list", "delete", "Sprint 1"), "Sprint 12")
	require.Empty(t, u.writes())
}

func TestDeletesDoNotTrustRememberedNames(t *testing.T) {
	t.Parallel()
	for kind, place := range map[string]struct{ name, id, holder string }{
		"space":  {"Marketing", clickuptest.MarketingSpaceID, "/v2/team/" + clickuptest.WorkspaceID},
		"folder": {"Platform", clickuptest.FolderID, "/v2/space/" + clickuptest.SpaceID},
		"list":   {"Backlog", clickuptest.BacklogListID, "/v2/folder/" + clickuptest.FolderID},
	} {
		for _, through := range []string{"tool", "command"} {
			t.Run(kind+" "+through, func(t *testing.T) {
				t.Parallel()
				u := newUser(t)
				do := func(verb string) { u.run(kind, verb, place.name) }
				if through == "tool" {
					a := u.agent()
					do = func(verb string) { a.call("clickup_"+kind+"_"+verb, args{kind + "_id": place.name}) }
				}
				do("get")
				original := "/v2/" + kind + "/" + place.id
				u.clickup.Do(clickuptest.Token, http.MethodPut, original, `{"name": "Keep"}`)
				_, made := u.clickup.Do(clickuptest.Token, http.MethodPost, place.holder+"/"+kind, fmt.Sprintf(`{"name": %q}`, place.name))

				do("delete")
				require.Equal(t, "Keep", u.stored(original, "name"))
				u.gone("/v2/" + kind + "/" + decode[struct{ ID string }](t, string(made)).ID)
			})
		}
	}
}

func TestHierarchyUpdatesNeedSomethingToChange(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, call := range []toolCall{
		{"space_update", args{"space_id": clickuptest.SpaceID}},
		{"folder_move", args{"folder_id": clickuptest.FolderID}},
		{"list_update", args{"list_id": clickuptest.SprintListID}},
		{"checklist_update", args{"checklist_id": sampleChecklist}},
		{"checklist_update_item", args{"checklist_id": sampleChecklist, "item_id": "Reproduce"}},
		{"tag_update", args{"space_id": clickuptest.SpaceID, "tag_name": "auth"}},
		{"time_update", args{"timer_id": clickuptest.TimeEntryID}},
		{"goal_update", args{"goal_id": clickuptest.GoalID}},
		{"goal_update_kr", args{"kr_id": "beta"}},
		{"view_update", args{"view_id": clickuptest.ViewID}},
	} {
		require.Contains(t, a.fails("clickup_"+call.name, call.args), "nothing to change", call.name)
	}
	require.Empty(t, u.writes())
}

func TestHierarchyWritesResolveEveryNameFirst(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, call := range []toolCall{
		{"folder_create", args{"space_id": clickuptest.SpaceID, "name": "New", "parent_folder_id": "Nonesuch"}},
		{"list_create", args{"space_id": clickuptest.SpaceID, "name": "New", "due_date": "Nonesuch"}},
		{"checklist_update_item", args{"checklist_id": sampleChecklist, "item_id": "Reproduce", "resolved": false, "assignee": "Nonesuch"}},
		{"time_remove_tags", args{"entry_ids": clickuptest.TimeEntryID, "tag_names": []string{"debugging", "Nonesuch"}}},
		{"goal_create", args{"name": "New", "owner_ids": []string{"me", "Nonesuch"}}},
		{"goal_add_kr", args{"goal_id": clickuptest.GoalID, "name": "New", "type": "automatic", "steps_start": 0, "steps_end": 1, "list_ids": "Nonesuch"}},
		{"template_apply_list", args{"space_id": clickuptest.SpaceID, "name": "New", "template_id": "Nonesuch"}},
	} {
		require.Contains(t, a.fails("clickup_"+call.name, call.args), "Nonesuch", call.name)
	}
	require.Empty(t, u.writes())
}

// deafTo is a ClickUp that answers OK to a write, and passes over one key of its body.
func deafTo(key string, fake http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte(`"`+key+`":`), []byte(`"unheard":`))))
		fake.ServeHTTP(w, r)
	})
}

func TestHierarchyWritesThatClickUpIgnoresFail(t *testing.T) {
	t.Parallel()
	for key, call := range map[string]toolCall{
		"private":          {"space_create", args{"name": "New", "private": true}},
		"archived":         {"space_update", args{"space_id": clickuptest.SpaceID, "archived": true}},
		"parent_folder_id": {"folder_create", args{"space_id": clickuptest.SpaceID, "name": "New", "parent_folder_id": clickuptest.FolderID}},
		"space_id":         {"folder_move", args{"folder_id": clickuptest.FolderID, "space_id": clickuptest.MarketingSpaceID, "position": 0}},
		"due_date":         {"list_create", args{"space_id": clickuptest.SpaceID, "name": "New", "due_date": "tomorrow"}},
		"assignee":         {"checklist_add_item", args{"checklist_id": sampleChecklist, "name": "New", "assignee": "me"}},
		"resolved":         {"checklist_update_item", args{"checklist_id": sampleChecklist, "item_id": "Reproduce", "resolved": false}},
		"bg_color":         {"tag_update", args{"space_id": clickuptest.SpaceID, "tag_name": "auth", "tag_bg": "#123456"}},
		"name":             {"tag_update", args{"space_id": clickuptest.SpaceID, "tag_name": "auth", "name": "login"}},
		"billable":         {"time_update", args{"timer_id": clickuptest.TimeEntryID, "billable": false}},
		"duration":         {"time_update", args{"timer_id": clickuptest.TimeEntryID, "duration": "5m"}},
		"owners":           {"goal_create", args{"name": "New", "owner_ids": "me"}},
		"unit":             {"goal_update_kr", args{"kr_id": "beta", "unit": "firms"}},
	} {
		t.Run(call.name+" "+key, func(t *testing.T) {
			t.Parallel()
			a := newUserOf(t, deafTo(key, clickuptest.New())).agent()
			require.Contains(t, a.fails("clickup_"+call.name, call.args), "ignored the change")
		})
	}
}
