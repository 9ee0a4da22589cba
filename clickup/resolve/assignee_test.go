package resolve_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestAWholeNameWinsAndOtherwiseAPersonOverAGroup(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	bot := w.AddMember("Design Bot", "bot@example.com")
	design := w.elsewhere(http.MethodPost, "/v2/team/"+clickuptest.WorkspaceID+"/group", `{"name":"Design","members":[]}`)

	is(t, resolve.Assignee{UserID: clickuptest.MemberID})(w.names.Assignee(ctx, "Sam Chen"))
	require.Zero(t, w.Count(http.MethodGet, "/v2/group"))
	is(t, resolve.Assignee{GroupID: design})(w.names.Assignee(ctx, "design"))
	is(t, resolve.Assignee{GroupID: design})(w.names.Assignee(ctx, design))
	is(t, resolve.Assignee{UserID: bot.ID})(w.names.Assignee(ctx, "Desi"))
	require.ErrorIs(t, failure(w.names.Assignee(ctx, "Nobody")), clickup.ErrNotFound)
}
