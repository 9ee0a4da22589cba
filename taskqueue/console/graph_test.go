package console

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func TestATaskIsDrawnAfterAllThatItWaitsFor(t *testing.T) {
	view := drawGraph([]taskqueue.Task{
		{ID: "release", BlockerIDs: []string{"base", "pages", "elsewhere"}},
		{ID: "editor", ParentID: "pages"},
		{ID: "pages", BlockerIDs: []string{"base"}},
		{ID: "alone"},
		{ID: "base"},
		{ID: "egg", BlockerIDs: []string{"hen"}},
		{ID: "hen", BlockerIDs: []string{"egg"}},
	})
	columns, places := map[string]int{}, map[[2]int]bool{}
	for _, n := range view.Nodes {
		columns[n.ID], places[[2]int{n.X, n.Y}] = n.column, true
		assert.LessOrEqual(t, n.X+nodeWidth, view.Width)
		assert.LessOrEqual(t, n.Y+nodeHeight, view.Height)
	}
	assert.Len(t, places, 6, "no two overlap, and a cycle is drawn too")
	assert.Equal(t, []int{0, 0, 1, 2}, []int{columns["base"], columns["editor"], columns["pages"], columns["release"]})
	assert.Equal(t, []int{6, 1, 1}, []int{len(view.Arrows), view.Unlinked, view.Outside})
}
