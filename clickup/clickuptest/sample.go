package clickuptest

import "time"

// The sample's people. Each token sees only the sample workspace.
const (
	Token     = "pk_81000001_SAMPLE" // of Alex Rivera, the owner
	UserID    = 81000001
	UserName  = "Alex Rivera"
	UserEmail = "alex@example.com"

	MemberToken = "pk_81000002_SAMPLE" // of Sam Chen
	MemberID    = 81000002
	MemberName  = "Sam Chen"
	MemberEmail = "sam@example.com"

	AdminToken = "pk_81000003_SAMPLE" // of Priya Patel
	AdminID    = 81000003
	AdminName  = "Priya Patel"
	AdminEmail = "priya@example.com"

	GuestToken = "pk_81000004_SAMPLE" // of Gale Morgan, who can read TaskID and nothing else
	GuestID    = 81000004
	GuestName  = "Gale Morgan"
	GuestEmail = "gale@example.com"
)

// The one OAuth exchange that succeeds, and the token that it gives, which acts as [UserID].
const (
	OAuthClientID     = "sample-client"
	OAuthClientSecret = "sample-secret"
	OAuthCode         = "sample-code"
	OAuthToken        = "81000001_sampleoauth"
)

// The sample's hierarchy. Lists in Engineering have the statuses to do (open), in progress and
// review (custom), done (done) and closed (closed), except where noted.
const (
	WorkspaceID = "9010000001" // Acme

	SpaceID       = "90110000001"  // Engineering, whose tasks have custom ids such as ENG-12
	SprintListID  = "901200000001" // Engineering/Sprint 12
	QueueListID   = "901200000002" // Engineering/Agent queue: to do, in progress, complete (closed)
	FolderID      = "90130000001"  // Engineering/Platform
	BacklogListID = "901200000003" // Engineering/Platform/Backlog
	InfraListID   = "901200000004" // Engineering/Platform/Infrastructure, which is empty

	MarketingSpaceID = "90110000002"  // Marketing: to do, complete (closed)
	CampaignsListID  = "901200000005" // Marketing/Campaigns
)

// Some of the sample's tasks. All but the last are in Sprint 12.
const (
	// TaskID is an overdue Bug, in progress and assigned to [UserID]. It has a markdown description,
	// tags, custom values, a subtask, a checklist, an attachment, and comments with replies.
	TaskID       = "86a000001"
	TaskCustomID = "ENG-1"

	SubtaskID     = "86a000002" // of TaskID
	BlockedTaskID = "86a000003" // waits on TaskID
	OverdueTaskID = "86a000004" // to do, overdue and assigned to UserID
	DoneTaskID    = "86a000005" // past its due date and assigned to UserID, but done
	ClosedTaskID  = "86a000006"
	QueueTaskID   = "86a00000e" // the urgent one in Agent queue

	CommentID = "90170000000001" // on TaskID, by MemberID, with two replies
)

// The sample's task types and custom fields.
const (
	MilestoneTypeID = 1
	BugTypeID       = 1001

	SeverityFieldID     = "5e7e0000-0000-4000-8000-000000000001" // Sprint 12, dropdown: Critical, High, Medium, Low
	CustomersFieldID    = "5e7e0000-0000-4000-8000-000000000002" // Sprint 12, number: "Customers affected"
	ComponentsFieldID   = "5e7e0000-0000-4000-8000-000000000003" // Sprint 12, labels: API, Web, Mobile
	PlaceholdersFieldID = "5e7e0000-0000-4000-8000-000000000004" // Agent queue, labels: Designer, Reviewer
)

const day = 24 * time.Hour

func (s *Server) addSample() {
	now := s.clock()
	c := &call{Server: s, direct: true, user: s.newUser(UserName, UserEmail), now: toMillis(now.Add(-90 * day))}
	ws := c.newWorkspace(WorkspaceID, "Acme", c.user)
	c.join(ws, s.newUser(MemberName, MemberEmail), roleMember)
	c.join(ws, s.newUser(AdminName, AdminEmail), roleAdmin)
	c.join(ws, s.newUser(GuestName, GuestEmail), roleGuest).shared[TaskID] = "comment"
	for _, u := range s.users {
		s.issueToken(u)
	}
	s.tokens[OAuthToken] = c.user
	ws.taskTypes = []*taskType{
		{MilestoneTypeID, "Milestone", "Milestones", "A point that marks progress."},
		{BugTypeID, "Bug", "Bugs", "Something that does not work as it should."},
	}

	engineering := c.newSpace(ws, SpaceID, "Engineering")
	engineering.idPrefix = "ENG"
	engineering.statuses = newStatuses("p"+SpaceID, []Status{
		{"to do", "open"}, {"in progress", "custom"}, {"review", "custom"}, {"done", "done"}, {"closed", "closed"},
	})
	sprint := c.newList(c.hiddenFolder(engineering), SprintListID, "Sprint 12")
	sprint.content = "Make signing in dependable and ship CSV export."
	c.newField(&sprint.place, SeverityFieldID, Field{Name: "Severity", Type: "drop_down", Options: []string{"Critical", "High", "Medium", "Low"}})
	c.newField(&sprint.place, CustomersFieldID, Field{Name: "Customers affected", Type: "number"})
	c.newField(&sprint.place, ComponentsFieldID, Field{Name: "Components", Type: "labels", Options: []string{"API", "Web", "Mobile"}})

	queue := c.newList(c.hiddenFolder(engineering), QueueListID, "Agent queue")
	queue.ownStatuses = newStatuses("sc"+QueueListID, []Status{{"to do", "open"}, {"in progress", "custom"}, {"complete", "closed"}})
	c.newField(&queue.place, PlaceholdersFieldID, Field{Name: "Placeholders", Type: "labels", Options: []string{"Designer", "Reviewer"}})

	platform := c.newFolder(engineering, FolderID, "Platform")
	c.newList(platform, BacklogListID, "Backlog")
	c.newList(platform, InfraListID, "Infrastructure")
	c.newList(c.hiddenFolder(c.newSpace(ws, MarketingSpaceID, "Marketing")), CampaignsListID, "Campaigns")

	c.addSampleTasks(now)
	if s.sprints {
		c.addSampleSprints(now)
	}
	c.addSampleRest(now)
}
