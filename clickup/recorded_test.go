package clickup_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

func recorded[T any](t *testing.T, name string) (value T) {
	require.NoError(t, Unmarshal(reftest.Recorded(t, name+".json"), &value))
	return value
}

func TestEveryRecordingDecodes(t *testing.T) {
	index, seen := string(reftest.Recorded(t, "index.tsv")), 0
	check := func(name string, status int, read func(c *Client) any, want string) {
		seen++
		assert.Equal(t, want, fmt.Sprint(read(over(answering(status, string(reftest.Recorded(t, name+".json"))), Config{}))), name)
	}
	part := func(name string, got any, want string) { check(name, 200, func(*Client) any { return got }, want) }
	listed := func(c *Client) any {
		page := must(c.Tasks.List("1", TaskQuery{}).Page(ctx))
		return []any{page.Items[0].ID, page.Items[0].DateCreated.UnixMilli(), page.More}
	}
	inStatus := func(c *Client) any { return must(c.Tasks.TimeInStatus(ctx, bug)).Current.Total.Minutes }
	refusal := func(c *Client) any { return errors.Unwrap(errOf(c.Lists.Get(ctx, "1"))) }
	task := func(name string) Task { return recorded[Task](t, name) }

	check("bstag-user", 200, func(c *Client) any { return must(c.Users.Me(ctx)).Timezone }, "Etc/UTC")
	check("bstag-teams-pending-member", 200, func(c *Client) any { return must(c.Workspaces.List(ctx))[0].Members[0].User.DateInvited.UnixMilli() }, "1679495814173")
	check("bstag-spaces", 200, func(c *Client) any { return must(c.Spaces.List(ctx, "1", Listing{}))[0].Features.Tags }, "&{true}")
	check("bstag-space-update", 200, func(c *Client) any { return must(c.Spaces.Update(ctx, "1", SpaceUpdate{Name: Set("n")})).Color }, "#AB00FF")
	check("bstag-folder-create", 200, func(c *Client) any { return must(c.Folders.Create(ctx, "1", FolderCreate{Name: "n"})).Space.ID }, "90171135705")
	check("bstag-lists", 200, func(c *Client) any { return must(c.Lists.List(ctx, InFolder("1"), Listing{}))[0].Folder.Name }, "Name 41")
	check("bstag-list", 200, func(c *Client) any { return must(c.Lists.Get(ctx, "1")).Statuses[0].Name }, "to do")
	check("bstag-list-folderless-create", 200, func(c *Client) any {
		return must(c.Lists.Create(ctx, InSpace("1"), ListCreate{Name: "n"})).Folder.Hidden
	}, "true")
	check("bstag-error-401-list", 401, refusal, ErrNotFound.Error())
	check("bstag-error-404-space", 404, refusal, ErrNotFound.Error())
	check("bstag-error-403-paywall", 403, refusal, ErrForbidden.Error())
	check("amp-error-workspace", 401, refusal, ErrNotFound.Error())
	check("guitarbum-tasks", 200, listed, "[1e6bkvp 1629830957939 false]")
	check("tap-tasks", 200, listed, "[1d20c6c 1629300637036 false]")
	check("ben-tasks-full-page", 200, listed, "[86ex00100 1786741326277 true]")
	check("guitarbum-time-in-status", 200, inStatus, "8536")
	check("faros-time-in-status", 200, inStatus, "10071")
	check("guitarbum-bulk-time-in-status", 200, func(c *Client) any { return must(c.Tasks.BulkTimeInStatus(ctx, bug))["ABC-6893"].History[0].Name }, "Open")
	check("amp-chat-channels", 200, func(c *Client) any { return must(c.Chat.Channels("1", ChannelQuery{}).Page(ctx)).Items[0].CreatorID }, "700000019")
	check("amp-chat-channel-create", 200, func(c *Client) any { return must(c.Chat.CreateChannel(ctx, "1", ChannelCreate{Name: "n"})).Parent }, "{90122172553 12}")
	part("guitarbum-task-subtasks", task("guitarbum-task-subtasks").Subtasks[2].CustomID, "ABC-6921")
	part("faros-task-closed", task("faros-task-closed").Priority, "urgent")
	part("faros-task-subtask", task("faros-task-subtask").Parent, "86697ftqu")
	linked := task("faros-task-tags-links-emoji")
	part("faros-task-tags-links-emoji", []any{linked.TimeSpent, linked.Links[0].UserID, linked.CustomFields[0].Display(nil)}, "[3.81s 70000018 4]")
	custom := task("yoryoboy-task-custom-fields").CustomFields
	part("yoryoboy-task-custom-fields", []any{custom[0].Display(time.UTC), custom[1].IsSet(), custom[2].Display(nil)}, "[2025-03-13 07:00 false Name 178]")
	part("faros-goal-key-results", recorded[Goal](t, "faros-goal-key-results").KeyResults[0].StepsEnd, "3")
	part("faros-goal-key-results-2", recorded[Goal](t, "faros-goal-key-results-2").KeyResults[0].TaskIDs, "[86697g7rz]")
	part("faros-folder-with-lists", recorded[Folder](t, "faros-folder-with-lists").TaskCount, "1")
	part("faros-team", recorded[Workspace](t, "faros-team").Members[0].User.Role, "1")
	assert.Equal(t, strings.Count(strings.TrimSpace(index), "\n"), seen, "one check for each row of the index")
}
