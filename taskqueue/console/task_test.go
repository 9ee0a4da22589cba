package console_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// edit sends some fields of the edit form, with what page showed of each.
func (b *browser) edit(page string, task taskqueue.Task, fields ...string) answer {
	for pair := range slices.Chunk(slices.Clone(fields), 2) {
		fields = append(fields, "seen-"+pair[0], hidden(b.t, page, "seen-"+pair[0]))
	}
	return b.post("/tasks/"+task.ID+"/edit", fields...)
}

func TestEditingSavesOnlyWhatThePersonChanged(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		ctx, b := t.Context(), s.signIn()
		task := s.add(taskqueue.NewTask{Title: "Old", Description: "One\n\nTwo", Labels: []string{"api", "web"}})
		page := b.html("/tasks/" + task.Key)
		ok(s.board.UpdateTask(ctx, task.ID, taskqueue.TaskUpdate{AppendDescription: "An agent's note"}))(t)

		saved := b.edit(page, task, "title", "New", "description", "One\r\n\r\nTwo")
		assert.Equal(t, "Saved: Title.", saved.Message)
		assert.Contains(t, s.task(task).Detail.Description, "An agent's note")

		me := ok(s.board.Me(ctx))(t)
		saved = b.edit(page, task, "priority", "high", "estimate", "1h 30m", "due", "2027-01-15 14:30", "start", "2027-01-10", "assignees", me.ID, "labels", "web", "labels", "ui")
		require.Equal(t, http.StatusOK, saved.Status, saved.Message)
		assert.ElementsMatch(t, []string{"ui", "web"}, s.task(task).Labels)
		assert.Regexp(t, `Priority high Type \w+ Assignees `+me.Name+` Labels (ui, web|web, ui) Estimate 1 h 30 m Start 2027-01-10 Due 2027-01-15 14:30`, b.read("/tasks/"+task.Key))

		page = b.html("/tasks/" + task.Key)
		assert.Equal(t, "Nothing was changed.", b.edit(page, task, "estimate", "1 h 30 m", "due", "2027-01-15 14:30").Message)
		assert.Contains(t, b.edit(page, task, "due", "01/02/2027").Message, "01/02/2027")
		b.edit(page, task, "priority", "", "estimate", "", "due", "", "assignees", "")
		cleared := s.task(task)
		assert.Empty(t, cleared.Assignees)
		assert.Equal(t, []any{taskqueue.NoPriority, true, true}, []any{cleared.Priority, cleared.Estimate == 0, cleared.Due.Time.IsZero()})
	})
}

func TestAnEditOfWhatSomeoneElseChangedIsRefusedOnce(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, task := s.signIn(), s.add(taskqueue.NewTask{Title: "Old"})
		page := b.html("/tasks/" + task.Key)
		ok(s.board.UpdateTask(t.Context(), task.ID, taskqueue.TaskUpdate{Title: new("Theirs")}))(t)

		clash := b.edit(page, task, "title", "Mine", "description", "Also mine")
		assert.Equal(t, http.StatusConflict, clash.Status)
		assert.Contains(t, clash.Message, "someone changed Title to “Theirs”. Nothing was saved")
		assert.Empty(t, s.task(task).Detail.Description)

		b.do("/tasks/"+task.ID+"/edit", "title", "Mine", clash.Seen[0].Name, clash.Seen[0].Value)
		assert.Equal(t, "Mine", s.task(task).Title)
	})
}

func TestCustomFieldsAreEditedByTheirKind(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	add := func(field taskqueue.Field) string {
		return "custom-" + ok(s.admin.AddField(t.Context(), s.listID, field))(t).ID
	}
	areas := add(taskqueue.Field{Name: "Areas", Kind: taskqueue.MultiSelectField, Options: []string{"Ops, night", "Sales", "Web"}})
	size := add(taskqueue.Field{Name: "Size", Kind: taskqueue.NumberField})
	ready := add(taskqueue.Field{Name: "Ready", Kind: taskqueue.CheckboxField})
	b, task := s.signIn(), s.add(taskqueue.NewTask{Title: "Job"})

	b.edit(b.html("/tasks/JOB-1"), task, areas, "Ops, night", areas, "Web", size, "3", ready, "true")
	assert.Contains(t, b.read("/tasks/JOB-1"), "Areas Ops, night, Web Size 3 Ready yes")
	b.edit(b.html("/tasks/JOB-1"), task, areas, "", size, "", ready, "")
	assert.Empty(t, s.task(task).Detail.Fields)
}

func TestSubtasksBlockersAndCommentsAreAddedOnATasksPage(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, task, other := s.signIn(), s.add(taskqueue.NewTask{Title: "Parent"}), s.add(taskqueue.NewTask{Title: "Other"})
		path := "/tasks/" + task.ID
		b.do("/tasks", "parent", task.ID, "title", "Child")
		b.do(path+"/blockers", "add", other.Key)
		b.do(path+"/comments", "text", "Line one\r\nLine two")
		assert.Regexp(t, `commented .* Line one Line two .* Subtasks \S+ Child .* Blocked by \S+ Other`, b.read(path))
		assert.Regexp(t, `Parent: .*, after `+other.Key, b.read("/graph?list="+s.listID))

		b.do(path+"/blockers", "remove", other.ID)
		assert.Empty(t, s.task(task).Detail.Blockers)
		assert.Equal(t, http.StatusConflict, b.post(path+"/blockers", "remove", other.ID, "mark", "2").Status)
		assert.Contains(t, b.post(path+"/blockers", "add", "NOPE-9").Message, "NOPE-9")
	})
}

func TestADoubleClickActsOnce(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, task := s.signIn(), s.add(taskqueue.NewTask{Title: "Job"})
		var clicks sync.WaitGroup
		for range 3 {
			clicks.Go(func() { assert.Equal(t, "Commented.", b.post("/tasks/"+task.ID+"/comments", "text", "Once").Message) })
		}
		clicks.Wait()
		assert.Len(t, s.task(task).Detail.Comments, 1)
	})
}

func TestWithoutTheScriptAFormLeadsBackOrKeepsItsText(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	b := s.signIn()
	added := b.send(http.MethodPost, "/tasks", url.Values{"list": {s.listID}, "title": {"Job"}}, "Referer", siteURL+"/board?q=job")
	assert.Equal(t, prefix+"/board?q=job", added.Header().Get("Location"))

	refused := b.send(http.MethodPost, "/tasks", url.Values{"list": {s.listID}, "title": {" "}, "description": {"An hour's typing"}})
	assert.Equal(t, http.StatusUnprocessableEntity, refused.Code)
	assert.Contains(t, words(refused.Body.String()), "What you typed An hour's typing")
	assert.Contains(t, b.post("/tasks/JOB-1/comments", "text", strings.Repeat("x", 5<<20)).Message, "more than the 4 MiB")
}

func TestOtherPeoplesWordsStayText(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		const hostile = `"><script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](https://example.com/b.png)`
		ctx, b := t.Context(), s.signIn()
		claim := s.claimed(hostile)
		ok(s.board.UpdateTask(ctx, claim.Task.ID, taskqueue.TaskUpdate{Description: new(hostile)}))(t)
		s.add(taskqueue.NewTask{Title: "After", BlockedBy: []string{claim.Task.ID}})
		s.ask(claim, hostile, hostile)
		page := ok(s.board.CreatePage(ctx, taskqueue.NewPage{WikiID: ok(s.board.Wikis(ctx))(t)[0].ID, Title: hostile, Content: hostile}))(t)

		for _, path := range []string{"/", "/board?list=" + s.listID, "/graph?list=" + s.listID, "/tasks/" + claim.Task.Key, "/wiki/" + url.PathEscape(page.ID), "/board?q=" + url.QueryEscape(hostile)} {
			_, body, _ := strings.Cut(b.html(path), "<main")
			assert.NotRegexp(t, `<script|<img|href="javascript`, body, path)
			assert.Contains(t, body, "&lt;script&gt;alert(1)", path)
		}
	})
}
