package clickuptest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestSampleMatchesItsConstants(t *testing.T) {
	a := newAPI(t)
	for token, want := range map[string]int{Token: UserID, MemberToken: MemberID, AdminToken: AdminID, GuestToken: GuestID, "Bearer " + OAuthToken: UserID} {
		assert.EqualValues(t, want, a.as(token).get("/v2/user").at("user.id"))
	}
	assert.Equal(t, []string{WorkspaceID}, a.get("/v2/team").texts("teams.*.id"))
	assert.Equal(t, []string{"Engineering", "Marketing"}, a.get(team+"/space").texts("spaces.*.name"))
	assert.Equal(t, []string{"Sprint 12", "Agent queue"}, a.get("/v2/space/"+SpaceID+"/list").texts("lists.*.name"))
	assert.Equal(t, []string{BacklogListID, InfraListID}, a.get(team+"/folder").texts("folders.0.lists.*.id"))
	assert.Len(t, a.get(sprint+"/task?subtasks=true&include_closed=true").taskIDs(), 12)

	task := a.task(TaskID)
	assert.Equal(t, TaskCustomID, task.CustomID)
	assert.Equal(t, map[string]any{"Severity": "Critical", "Customers affected": "42", "Components": []string{"API", "Web"}}, task.Fields)
	assert.Equal(t, time.Date(2027, 1, 11, 4, 0, 0, 0, time.UTC), task.Due.UTC())
	assert.Equal(t, TaskID, a.task(SubtaskID).Parent)
	assert.Equal(t, []string{TaskID}, a.task(BlockedTaskID).DependsOn)
	assert.Equal(t, "closed", a.task(ClosedTaskID).Status)
	assert.Equal(t, 1, a.task(QueueTaskID).Priority)
	assert.Equal(t, QueueListID, a.task(QueueTaskID).ListID)
	assert.Len(t, a.get("/v2/comment/"+CommentID+"/reply").at("comments"), 2)
	assert.Equal(t, []string{"login-error.png"}, a.get(bug).texts("attachments.*.title"))

	overdue := a.get(fmt.Sprintf("%s/task?assignees[]=%d&due_date_lt=%d", sprint, UserID, a.now.UnixMilli()))
	assert.Equal(t, []string{DoneTaskID, OverdueTaskID, TaskID}, overdue.taskIDs())
}
