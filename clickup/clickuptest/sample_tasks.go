package clickuptest

import "time"

const sampleDescription = `## What happens

Signing in with SSO **fails** once the session is an hour old. See the [incident report](https://example.com/incidents/42).

![The error page](https://example.com/images/login-error.png)`

// samplePNG is an image of one pixel.
const samplePNG = "\x89PNG\x0d\x0a\x1a\x0a\x00\x00\x00\x0dIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08\x02\x00\x00\x00\x90\x77S\xde" +
	"\x00\x00\x00\x0cIDAT\x78\x9c\x63\xf8\xca\xc0\x00\x00\x02\xe3\x00\xf6\xde\x01\x99H\x00\x00\x00\x00IEND\xaeB\x60\x82"

func (c *call) addSampleTasks(now time.Time) {
	in := func(days int) time.Time {
		return c.date(toMillis(now.In(c.zone).AddDate(0, 0, days)), false).time()
	}
	c.now = toMillis(now.Add(-10 * day))
	add := func(listID string, tasks ...Task) {
		for _, spec := range tasks {
			c.now += millis((3 * time.Hour).Milliseconds())
			c.seedTask(c.listByID(listID), spec)
		}
	}
	alex, sam, priya := []int64{UserID}, []int64{MemberID}, []int64{AdminID}

	add(SprintListID,
		Task{
			Name: "Fix login timeout with SSO", Description: sampleDescription, Status: "in progress", Priority: 1, TypeID: BugTypeID,
			Assignees: alex, Due: in(-2), Estimate: 4 * time.Hour, Tags: []string{"auth", "backend"},
			Fields: map[string]any{"Severity": "Critical", "Customers affected": 42, "Components": []string{"API", "Web"}},
		},
		Task{Name: "Add a regression test for session refresh", Parent: TaskID, Assignees: sam},
		Task{Name: "Release version 2.4", Priority: 2, TypeID: MilestoneTypeID, Assignees: priya, Due: in(6), DependsOn: []string{TaskID}},
		Task{Name: "Rotate the staging credentials", Priority: 2, Assignees: alex, Due: in(-1), Tags: []string{"security"}},
		Task{Name: "Write the migration guide", Status: "done", Priority: 3, Assignees: alex, Due: in(-4), Tags: []string{"docs"}},
		Task{Name: "Upgrade the database driver", Status: "closed", Assignees: sam, Tags: []string{"backend"}},
		Task{
			Name: "Export reports as CSV", Description: "Quote every cell, and stream large reports.", Status: "review", Priority: 3,
			Assignees: sam, Start: in(-3), Due: in(2), Estimate: 6 * time.Hour, Tags: []string{"backend"}, Creator: AdminID,
		},
		Task{
			Name: "Avatar upload crashes on large images", Priority: 2, TypeID: BugTypeID, Assignees: sam, Due: in(-3), Creator: MemberID,
			Tags: []string{"frontend"}, Fields: map[string]any{"Severity": "High", "Customers affected": 7, "Components": []string{"Mobile"}},
		},
		Task{Name: "Design the empty dashboard", Status: "in progress", Priority: 3, Assignees: priya, Due: in(3), Tags: []string{"frontend"}},
		Task{Name: "Add rate limits to the public API", Priority: 3, Assignees: []int64{UserID, MemberID}, Due: in(5), Estimate: 8 * time.Hour},
		Task{Name: "Dark mode for settings", Priority: 4, Tags: []string{"frontend"}},
		Task{Name: "Tooltip is cut off in Safari", TypeID: BugTypeID, Fields: map[string]any{"Severity": "Low"}},
	)
	add(QueueListID,
		Task{Name: "Fix the broken links in the README", Description: "Three links under Installation answer 404.", Priority: 3, Tags: []string{"docs"}},
		Task{Name: "Patch the vulnerable YAML parser", Description: "Upgrade it and run the test suite.", Priority: 1, Tags: []string{"security"}},
		Task{Name: "Remove unused feature flags", Description: "Delete the flags that have been on for 90 days.", Priority: 4},
		Task{Name: "Add retries to the email sender", Description: "Retry three times, with back-off.", Priority: 2, Tags: []string{"backend"}},
		Task{Name: "Draft the release notes", Description: "Summarise what was merged since version 2.3."},
	)
	add(BacklogListID, Task{Name: "Evaluate a search service", Priority: 4}, Task{Name: "Split the billing module", Priority: 3})
	add(CampaignsListID, Task{Name: "Plan the launch newsletter", Assignees: priya, Due: in(9)})

	t := c.tasks[TaskID]
	steps := c.newChecklist(t, "Before closing")
	c.newChecklistItem(steps, "Reproduce on staging", nil).Resolved = true
	c.newChecklistItem(steps, "Tell the affected customers", c.user).OrderIndex = 2.5 // as after dragging it
	c.attach(t, c.newAttachment(t.id, upload{name: "login-error.png", mimeType: "image/png", size: int64(len(samplePNG)), content: []byte(samplePNG)}))

	say := func(who integer, thread, text string) {
		author := *c
		c.now += millis(time.Hour.Milliseconds())
		author.user = t.list.ws.person(who)
		author.newComment(subject{thread, t.id, &t.list.place}, commentBody{Text: text})
	}
	say(MemberID, t.id, "I can reproduce this with any session older than an hour.")
	say(UserID, CommentID, "Does it happen with password sign-in too?")
	say(MemberID, CommentID, "No, only with SSO.")
	say(AdminID, t.id, "This blocks the release, so please take it first.")
	t.updated = c.now
}
