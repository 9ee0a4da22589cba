package sqlboard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

func TestAQuerySearchesComments(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h := newHarness(t, dialect.NewDatabase(t))
		ctx, list, board := t.Context(), h.AddList("Queue"), h.Board(h.Owner(), taskqueue.Policy{})
		for _, title := range []string{"Discussed", "Silent", "Éclair"} {
			ok(board.CreateTask(ctx, taskqueue.NewTask{ListID: list, Title: title}))(t)
		}
		for _, text := range []string{"The ÉCLAIR is\n100% stale.", "Another éclair."} {
			ok(board.AddComment(ctx, "QUE-1", text))(t)
		}
		for query, want := range map[string][]string{
			"éclair": {"Discussed", "Éclair"}, "is 100%": {"Discussed"}, "%": {"Discussed"}, "_": {}, "stale. Another": {},
		} {
			found := ok(board.Tasks(ctx, taskqueue.TaskQuery{Text: query}))(t).Tasks
			assert.Equal(t, want, each.Of(found, func(t taskqueue.Task) string { return t.Title }), query)
		}
	})
}
