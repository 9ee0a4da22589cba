package clickuptest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

const commentsPerPage = 25

func commentRoutes() routes {
	return routes{
		"GET /v2/task/{task}/comment":      getComments,
		"POST /v2/task/{task}/comment":     createComment,
		"GET /v2/list/{list}/comment":      getComments,
		"POST /v2/list/{list}/comment":     createComment,
		"GET /v2/comment/{comment}/reply":  getReplies,
		"POST /v2/comment/{comment}/reply": createComment,
		"PUT /v2/comment/{comment}":        updateComment,
		"DELETE /v2/comment/{comment}":     deleteComment,
	}
}

// subject is what a comment is about.
type subject struct {
	thread string // the id of a task, list, view or parent comment
	object string // the id of the task, list or view, which decides who may read it
	in     *place
}

type comment struct {
	history[comment]
	subject
	deleted bool

	ID         string            `json:"id"`
	Runs       []json.RawMessage `json:"comment"` // kept as sent
	Text       string            `json:"comment_text"`
	User       *user             `json:"user"`
	Assignee   *user             `json:"assignee"`
	Group      *group            `json:"group_assignee"`
	AssignedBy *user             `json:"assigned_by,omitempty"`
	Resolved   *bool             `json:"resolved,omitempty"`
	Reactions  [0]string         `json:"reactions"`
	Date       millis            `json:"date"`
}

func (c *call) subject() subject {
	switch {
	case c.params["task"] != "":
		t := c.task()
		return subject{t.id, t.id, &t.list.place}
	case c.params["comment"] != "":
		parent := c.comment()
		return subject{parent.ID, parent.object, parent.in}
	case c.params["view"] != "":
		v := c.view()
		return subject{v.ID, v.ID, v.in}
	}
	in := c.place()
	return subject{in.id, in.id, in}
}

func (c *call) comment() *comment {
	demandDigits(c.params["comment"])
	cm := c.comments[c.params["comment"]]
	if cm == nil || !cm.in.ws.member(c.user.ID).sees(cm.object, cm.in) {
		failUnauthorized()
	}
	if t := c.tasks[cm.object]; cm.deleted || t != nil && t.gone() {
		panic(notFound("Comment"))
	}
	return cm
}

// thread returns the comments that a read shows, oldest first.
func (c *call) thread(id string) []*comment {
	cutoff := c.cutoff(c.lag.Comments)
	versions := each.Of(c.threads[id], func(cm *comment) *comment { return asOf(cm, cutoff) })
	return where(versions, func(cm *comment) bool { return cm != nil && !cm.deleted })
}

func (c *call) commentsReply(comments []*comment) any {
	type reply struct {
		*comment
		ReplyCount int `json:"reply_count"`
	}
	return keyed("comments", each.Of(comments, func(cm *comment) reply { return reply{cm, len(c.thread(cm.ID))} }))
}

// getComments pages only when it has both start and start_id, and never says where the end is.
func getComments(c *call) any {
	comments := reversed(c.thread(c.subject().thread))
	if c.query.Has("start") && c.query.Has("start_id") {
		start, startID := millis(c.number("start", 0)), c.number("start_id", 0)
		comments = where(comments, func(cm *comment) bool { return cm.Date < start || cm.Date == start && atoi(cm.ID) < startID })
	}
	return c.commentsReply(window(comments, 0, commentsPerPage))
}

// getReplies has no paging, and ignores start and start_id.
func getReplies(c *call) any { return c.commentsReply(reversed(c.thread(c.subject().thread))) }

type commentBody struct {
	Text     string            `json:"comment_text"`
	Runs     []json.RawMessage `json:"comment"`
	Assignee optional[assigneeID]
	Group    optional[string] `json:"group_assignee"`
	Resolved *bool
}

func (c *call) changeComment(cm *comment, body commentBody) {
	ws := cm.in.ws
	runs := body.Runs
	if body.Text != "" { // sent both ways, the text shows twice
		runs = append(runs, marshal(keyed("text", body.Text)))
	}
	if len(runs) > 0 {
		cm.Runs, cm.Text = runs, strings.Join(each.Of(runs, ws.runText), "")
	}
	if body.Assignee.set {
		cm.Assignee = ws.person(body.Assignee.value.integer)
	}
	if body.Group.set {
		cm.Group = ws.group(body.Group.value)
	}
	cm.Resolved = cmp.Or(body.Resolved, cm.Resolved)
	if cm.Assignee != nil || cm.Group != nil {
		cm.AssignedBy, cm.Resolved = cmp.Or(cm.AssignedBy, c.user), cmp.Or(cm.Resolved, new(false))
	}
}

// runText is what a run of rich text adds to comment_text.
func (ws *workspace) runText(raw json.RawMessage) string {
	run := parse[struct {
		Type, Text string
		User       struct{ ID integer }
	}](raw)
	switch m := ws.member(int64(run.User.ID)); {
	case run.Type == "tag" && m != nil:
		return "@" + string(m.Username)
	case run.Type == "table-embed":
		return "undefined"
	case run.Type == "frame":
		return ""
	}
	return run.Text
}

func (c *call) newComment(on subject, body commentBody) *comment {
	demand(body.Text != "" || len(body.Runs) > 0, "Comment text is required")
	cm := &comment{subject: on, User: c.user, Date: c.now}
	c.changeComment(cm, body)
	cm.ID, cm.written = itoa(90170000000000+c.next("comment")), c.stamp(c.lag.Comments)
	c.comments[cm.ID] = cm
	c.threads[on.thread] = append(c.threads[on.thread], cm)
	return cm
}

// createComment answers with a number for the id that listings give as a string.
func createComment(c *call) any {
	cm := c.newComment(c.subject(), decode[commentBody](c))
	if t := c.tasks[cm.thread]; t != nil { // whether a reply does the same is not known
		c.edit(t, func(*task) {})
	}
	c.announceComment("taskCommentPosted", cm)
	return struct {
		ID     int64  `json:"id"`
		HistID string `json:"hist_id"`
		Date   int64  `json:"date"`
	}{atoi(cm.ID), "45000" + cm.ID, int64(cm.Date)}
}

func updateComment(c *call) any {
	cm, body := c.comment(), decode[commentBody](c)
	if cm.User != c.user && (len(body.Runs) > 0 || body.Text != "" && body.Text != cm.Text) {
		fail(http.StatusUnauthorized, "COMM_047", "Only the author can edit a comment")
	}
	revise(c, cm, c.lag.Comments, func(cm *comment) { c.changeComment(cm, body) })
	c.announceComment("taskCommentUpdated", cm)
	return done{}
}

func deleteComment(c *call) any {
	revise(c, c.comment(), c.lag.Comments, func(cm *comment) { cm.deleted = true })
	return done{}
}

func (c *call) moveComments(from, to *task) {
	for _, cm := range c.threads[from.id] {
		cm.subject = subject{to.id, to.id, &to.list.place}
		for _, reply := range c.threads[cm.ID] {
			reply.object, reply.in = cm.object, cm.in
		}
	}
	merged := slices.Concat(c.threads[to.id], c.threads[from.id])
	slices.SortFunc(merged, func(a, b *comment) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.ID, b.ID)) })
	c.threads[to.id], c.threads[from.id] = merged, nil
}
