package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const guestsPath = "/v2/team/" + clickuptest.WorkspaceID + "/guest/"

func TestGuestTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	id := a.row("clickup_guest_invite", args{"email": "vic@example.com", "can_edit_tags": true, "can_create_views": true})["id"]
	a.message("clickup_guest_update", args{"guest_id": "vic@example.com", "can_create_views": false})
	require.Subset(t, a.row("clickup_guest_get", args{"guest_id": id}), record{"role": "4", "can_edit_tags": "true", "can_create_views": "false"})
	require.Contains(t, a.fails("clickup_guest_update", args{"guest_id": id}), "nothing to change")
	a.message("clickup_guest_remove", args{"guest_id": id})
	u.gone(guestsPath + id)
}

func TestGuestCommands(t *testing.T) {
	u := newUser(t)
	id := u.row("guest", "invite", "--email", "vic@example.com", "--can-see-time-spent", "--custom-role-id", fmt.Sprint(clickuptest.RoleID))["id"]
	require.Subset(t, u.row("guest", "get", id), record{"email": "vic@example.com", "can_see_time_spent": "true", "can_edit_tags": "false"})
	require.Equal(t, id, u.row("guest", "update", id, "--can-edit-tags", "true", "--can-see-time-spent", "false")["id"])
	require.Subset(t, u.stored(guestsPath+id, "guest"), args{"can_see_time_spent": false, "can_edit_tags": true})
	u.run("guest", "remove", id)
	u.gone(guestsPath + id)
}

func TestSharingWithAGuest(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	guest := u.clickup.AddGuest("Vic Ross", "vic@example.com")
	for kind, c := range map[string]struct{ name, id string }{
		"task":   {clickuptest.TaskCustomID, clickuptest.TaskID},
		"list":   {"Sprint 12", clickuptest.SprintListID},
		"folder": {"Platform", clickuptest.FolderID},
	} {
		shared := func(path string) any {
			return u.stored(fmt.Sprint(guestsPath, guest.ID), "guest.shared."+kind+"s"+path)
		}
		a.message("clickup_guest_share_"+kind, args{kind + "_id": c.name, "guest_id": guest.ID, "permission": "edit"})
		require.Equal(t, c.id, shared(".0.id"))
		require.Contains(t, a.row("clickup_guest_get", args{"guest_id": "Vic"}), "shared."+kind+"s.name")
		a.message("clickup_guest_unshare_"+kind, args{kind + "_id": c.name, "guest_id": "Vic Ross"})
		require.Empty(t, shared(""))

		require.Equal(t, "Vic Ross", u.row("guest", "share-"+kind, c.name, "Vic", "--permission", "read")["username"])
		require.Equal(t, c.id, shared(".0.id"))
		u.run("guest", "unshare-"+kind, c.id, "vic@example.com")
		require.Empty(t, shared(""))
	}
}
