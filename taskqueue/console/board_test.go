package console_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func (s *site) state(category taskqueue.Category) taskqueue.State {
	for _, state := range ok(s.board.List(s.t.Context(), s.listID))(s.t).States {
		if state.Category == category {
			return state
		}
	}
	panic(category)
}

func TestTheBoardAddsMovesAndFiltersTasks(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, path := s.signIn(), "/board?list="+s.listID
		s.claimed("Held job")
		first := s.add(taskqueue.NewTask{Title: "First job", Labels: []string{"api"}})
		b.do("/tasks", "list", s.listID, "title", "Urgent job", "priority", "urgent")
		assert.Regexp(t, `(?i)to ?do 2 \S+ Urgent job urgent .* First job api .* in progress 1 \S+ Held job held by robot`, b.read(path))

		for _, filter := range []string{"&q=first", "&label=api"} {
			found := b.read(path + filter)
			assert.Contains(t, found, "First job")
			assert.NotContains(t, found, "Urgent job")
		}
		assert.Contains(t, b.html(path+"&q=a+b"), `href="`+prefix+`/graph?list=`+s.listID+`&amp;q=a&#43;b"`)

		move := []string{"from", first.State.ID, "to", s.state(taskqueue.Done).ID}
		b.do("/tasks/"+first.ID+"/move", move...)
		assert.Regexp(t, `(?i)done 1 \S+ First job`, b.read(path))
		late := b.post("/tasks/"+first.ID+"/move", "from", first.State.ID, "to", s.state(taskqueue.InProgress).ID)
		assert.Equal(t, http.StatusConflict, late.Status)
		assert.Regexp(t, `(?i)has moved to done since you looked`, late.Message)
	})
}

func TestALongColumnShowsItsNewestAndLeadsToAllTheRest(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b := s.signIn()
		var outline strings.Builder
		for i := range 130 {
			fmt.Fprintf(&outline, "- Job %d.\n", i)
		}
		b.do("/plan", "list", s.listID, "text", outline.String())
		jobs, more := regexp.MustCompile(`Job \d+\.`), regexp.MustCompile(`href="`+prefix+`(/board\?[^"]*state=[^"]*)"`)
		page := b.html("/board?list=" + s.listID)
		assert.Len(t, jobs.FindAllString(page, -1), 25)

		seen := map[string]bool{}
		for link := more.FindStringSubmatch(page); link != nil; link = more.FindStringSubmatch(page) {
			page = b.html(html.UnescapeString(link[1]))
			for _, job := range jobs.FindAllString(page, -1) {
				seen[job] = true
			}
		}
		assert.Len(t, seen, 130)
	})
}

func TestAPastedPlanIsPreviewedAndCreatedOnce(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		b, plan := s.signIn(), []string{"list", s.listID, "text", "- Sign-in\r\n  - Sessions\r\n- Manual"}
		count := func() int { return len(ok(s.board.Tasks(t.Context(), taskqueue.TaskQuery{ListID: s.listID}))(t).Tasks) }

		preview := b.do("/plan", append(plan, "preview", "yes")...)
		assert.Equal(t, "This would add 3 tasks.", preview.Message)
		assert.Contains(t, words(preview.HTML), "Sign-in Sessions under Sign-in Manual")
		require.Zero(t, count())

		assert.Equal(t, "Added 3 tasks.", b.do("/plan", plan...).Message)
		assert.Equal(t, "Added 0 tasks. The list already had 3 tasks of this plan.", b.do("/plan", append(plan, "mark", "2")...).Message)
		assert.Equal(t, 3, count())

		bad := b.post("/plan", "list", s.listID, "text", "Title\tAssignee\nJob\tNobody")
		assert.Equal(t, http.StatusUnprocessableEntity, bad.Status)
		assert.Contains(t, bad.Message, "Nobody")
	})
}

func TestATaskGoesToTheTrashAndComesBack(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	b, task := s.signIn(), s.add(taskqueue.NewTask{Title: "Mistake"})
	trashed := b.do("/tasks/JOB-1/trash")
	assert.Equal(t, http.StatusNotFound, b.status("/tasks/JOB-1"))
	assert.Contains(t, b.read(strings.TrimPrefix(trashed.Location, prefix)), "JOB-1 Mistake")

	b.do("/restore", "list", s.listID, "task", task.ID)
	assert.Regexp(t, "put it in the Trash .* restored it", b.read("/tasks/JOB-1"))
}

func TestTheWikiShowsItsPagesAsATree(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		ctx, b := t.Context(), s.signIn()
		wiki := ok(s.board.Wikis(ctx))(t)[0]
		parent := ok(s.board.CreatePage(ctx, taskqueue.NewPage{WikiID: wiki.ID, Title: "Findings"}))(t)
		ok(s.board.CreatePage(ctx, taskqueue.NewPage{WikiID: wiki.ID, ParentID: parent.ID, Title: "Caching", Content: "Use an **ETag**."}))(t)

		link := regexp.MustCompile(`(?s)Findings</a><ul>\s*<li><a href="` + prefix + `([^"]+)">Caching`).FindStringSubmatch(b.html("/wiki"))
		require.NotNil(t, link)
		assert.Contains(t, b.html(link[1]), "Use an <strong>ETag</strong>.")
		assert.NotContains(t, b.read("/wiki?q=etag"), "Findings")
	})
}
