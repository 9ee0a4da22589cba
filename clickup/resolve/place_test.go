package resolve_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

const app = "https://app.clickup.com/" + clickuptest.WorkspaceID

func TestListsByNameAndPath(t *testing.T) {
	w := newWorld(t)
	slash := w.AddList(clickuptest.FolderID, "CI/CD")
	year := w.AddList(clickuptest.MarketingSpaceID, "2027")
	folderless := w.AddList(clickuptest.SpaceID, "Infrastructure")
	subfolder := w.elsewhere(http.MethodPost, "/v2/space/"+clickuptest.SpaceID+"/folder", `{"name": "🚀 Edge", "parent_folder_id": "`+clickuptest.FolderID+`"}`)
	cafe := w.AddList(subfolder, "☕ Café")
	for text, want := range map[string]string{
		"  sprint   12 ":                       clickuptest.SprintListID,
		"campa":                                clickuptest.CampaignsListID,
		"engineering / Sprint 12":              clickuptest.SprintListID,
		"Engineering/Backlog":                  clickuptest.BacklogListID,
		"Platform/Infrastructure":              clickuptest.InfraListID,
		"Engineering/Infrastructure":           folderless,
		"ci/cd":                                slash,
		"Engineering/Platform/CI/CD":           slash,
		"Marketing/2027":                       year,
		"CAFE\u0301":                           cafe,
		"Engineering/Platform/Edge/cafe\u0301": cafe,
	} {
		got, err := w.names.List(t.Context(), text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	require.Equal(t, 7, w.requests(), "workspaces, spaces, shared, and two for each space")
	is(t, subfolder)(w.names.Folder(t.Context(), "Platform/Edge"))
	is(t, clickuptest.MarketingSpaceID)(w.names.Space(t.Context(), "market"))
	lists, err := w.names.Lists(t.Context())
	require.NoError(t, err)
	require.Contains(t, lists, resolve.ListEntry{ID: cafe, Name: "☕ Café", Path: "Engineering/Platform/🚀 Edge/☕ Café", SpaceID: clickuptest.SpaceID})
	require.Len(t, lists, 9)
	require.Zero(t, w.requests())

	err = failure(w.names.List(t.Context(), "Infrastructure"))
	require.ErrorIs(t, err, resolve.ErrAmbiguous)
	require.ErrorContains(t, err, "Engineering/Platform/Infrastructure (id "+clickuptest.InfraListID+")")
	require.ErrorContains(t, err, "Engineering/Infrastructure (id "+folderless+")")
	err = failure(w.names.List(t.Context(), "Marketing/Backlog"))
	require.ErrorIs(t, err, resolve.ErrNoMatch)
	require.ErrorContains(t, err, "Engineering/Platform/Backlog")
}

func TestIDsAndURLsCostNoRequest(t *testing.T) {
	w := newWorld(t)
	for _, names := range []*resolve.Resolver{w.names, w.names.Strict()} {
		for _, text := range []string{" 77 ", app + "/v/li/77", app + "/v/b/li/77?pr=5", app + "/v/l/6-77-1", "app.clickup.com/1/v/li/77/"} {
			is(t, "77")(names.List(t.Context(), text))
		}
		is(t, "77")(names.Folder(t.Context(), app+"/v/f/77/5"))
		is(t, "77")(names.Folder(t.Context(), app+"/v/o/f/77"))
		is(t, "77")(names.Space(t.Context(), app+"/v/o/s/77"))
		is(t, "77")(names.In("77").Workspace(t.Context()))
		is(t, clickuptest.WorkspaceID)(names.In(app + "/home").Workspace(t.Context()))
		is(t, int64(77))(names.Person(t.Context(), "77"))
		is(t, int64(77))(names.TaskType(t.Context(), "77"))
		require.ErrorContains(t, failure(names.List(t.Context(), app+"/v/s/77")), "is the URL of a space")
		require.ErrorContains(t, failure(names.List(t.Context(), app+"/v/dc/ab-1/ab-2")), "is not the URL of a list")
		require.ErrorIs(t, failure(names.List(t.Context(), " ")), clickup.ErrInvalid)
	}
	require.Zero(t, w.requests())
}

func TestASavedViewStandsForItsListExceptInADelete(t *testing.T) {
	w := newWorld(t)
	view := w.elsewhere(http.MethodPost, "/v2/list/"+clickuptest.SprintListID+"/view", `{"name": "Board", "type": "board"}`)
	is(t, clickuptest.SprintListID)(w.names.List(t.Context(), app+"/v/b/"+view))
	require.ErrorContains(t, failure(w.names.Strict().List(t.Context(), app+"/v/b/"+view)), "is the URL of a view")
}

func TestArchivedPlacesNeedTheirWholeName(t *testing.T) {
	w := newWorld(t)
	w.elsewhere(http.MethodPut, "/v2/list/"+clickuptest.BacklogListID, `{"name": "Backlog", "archived": true}`)
	w.elsewhere(http.MethodPut, "/v2/list/"+clickuptest.SprintListID, `{"name": "Sprint 12", "archived": true}`)
	w.elsewhere(http.MethodPut, "/v2/space/"+clickuptest.MarketingSpaceID, `{"name": "Marketing", "archived": true}`)
	is(t, clickuptest.BacklogListID)(w.names.List(t.Context(), "platform/backlog"))
	is(t, clickuptest.SprintListID)(w.names.Strict().List(t.Context(), "sprint 12"))
	is(t, clickuptest.MarketingSpaceID)(w.names.Space(t.Context(), "Marketing"))
	require.ErrorIs(t, failure(w.names.List(t.Context(), "Backl")), resolve.ErrNoMatch)
}

func TestStrictTakesNoPartialMatchAndNoRememberedName(t *testing.T) {
	w := newWorld(t)
	is(t, clickuptest.BacklogListID)(w.names.List(t.Context(), "Backlog"))
	require.ErrorIs(t, failure(w.names.Strict().List(t.Context(), "Backl")), resolve.ErrNoMatch)
	require.ErrorIs(t, failure(w.names.Strict().Person(t.Context(), "Sam")), resolve.ErrNoMatch)

	w.elsewhere(http.MethodPut, "/v2/list/"+clickuptest.BacklogListID, `{"name": "Keep"}`)
	w.elsewhere(http.MethodPut, "/v2/list/"+clickuptest.InfraListID, `{"name": "Backlog"}`)
	is(t, clickuptest.BacklogListID)(w.names.List(t.Context(), "Backlog"))
	is(t, clickuptest.InfraListID)(w.names.Strict().List(t.Context(), "Backlog"))
}

func TestAGuestFindsWhatIsShared(t *testing.T) {
	w := newWorld(t)
	guest := w.AddGuest("Kim", "kim@example.com", clickuptest.SprintListID, clickuptest.FolderID)
	names := resolve.New(w.clientOf(guest.Token), resolve.Config{})
	is(t, clickuptest.SprintListID)(names.List(t.Context(), "Sprint 12"))
	is(t, clickuptest.BacklogListID)(names.List(t.Context(), "Platform/Backlog"))
	is(t, "review")(names.StatusIn(t.Context(), resolve.Scope{}, "Review"))
	is(t, "Auth")(names.ExistingTag(t.Context(), resolve.InList(clickuptest.SprintListID), "Auth"))
	is(t, "Any")(names.Status(t.Context(), clickuptest.CampaignsListID, " Any "))
	is(t, clickup.Field{ID: clickuptest.PlaceholdersFieldID})(names.Field(t.Context(), clickuptest.QueueListID, clickuptest.PlaceholdersFieldID))
	require.ErrorContains(t, failure(names.Field(t.Context(), clickuptest.QueueListID, "Placeholders")), "give the field's id")
}

func TestWorkspaces(t *testing.T) {
	w := newWorld(t)
	other := w.AddWorkspace("Side project", clickuptest.UserID)
	err := failure(w.names.List(t.Context(), "Sprint 12"))
	require.ErrorIs(t, err, resolve.ErrNoWorkspace)
	require.ErrorContains(t, err, "Acme (id "+clickuptest.WorkspaceID+"), Side project (id "+other.ID+")")

	is(t, other.ID)(w.names.In("side").In("").Workspace(t.Context()))
	is(t, clickuptest.SprintListID)(w.names.In("Acme").List(t.Context(), "Sprint 12"))
	require.ErrorIs(t, failure(w.names.In(other.ID).List(t.Context(), "Sprint 12")), resolve.ErrNoMatch)
	require.ErrorIs(t, failure(w.names.In("404").List(t.Context(), "Sprint 12")), clickup.ErrNotFound)
}
