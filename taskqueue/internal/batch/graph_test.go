package batch

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// nodesOf reads "ref/parent<blocker,blocker", with spaces between rows.
func nodesOf(text string) (nodes []Node) {
	for word := range strings.FieldsSeq(text) {
		word, blockers, _ := strings.Cut(word, "<")
		ref, parent, _ := strings.Cut(word, "/")
		nodes = append(nodes, Node{RowName: taskqueue.RowName{Ref: ref}, Parent: parent, BlockedBy: strings.Split(blockers, ",")})
	}
	return nodes
}

func TestCycles(t *testing.T) {
	for rows, want := range map[string]string{
		"a<b b<c c":       "",
		"p<c c/p":         "",
		"p c/p<p":         "",
		"p<x c/p x":       "",
		"a<a":             "the blockers go in a cycle: a → a",
		"z a<b b<c c<a":   "tasks[1]: the blockers go in a cycle: a → b → c → a",
		"a/b b/a":         "the parents go in a cycle: a → b → a",
		"p c/p<x x<p":     "since a parent waits for its subtasks",
		"p<x c/p x<c":     "since a parent waits for its subtasks",
		"p q a/p<q b/q<p": "since a parent waits for its subtasks",
		"a b a":           `tasks[2]: the ref "a" is already that of tasks[0]`,
	} {
		var problems taskqueue.RowErrors
		if NewGraph(nodesOf(rows), &problems); want == "" {
			assert.NoError(t, problems.Err(), rows)
		} else {
			assert.ErrorContains(t, problems.Err(), want, rows)
		}
	}
}

func TestEachRowComesAfterWhatItNeedsInWhateverOrderTheyAreGiven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		nodes := make([]Node, 30)
		for i := range nodes {
			nodes[i].Ref = strconv.Itoa(i)
			if i > 0 {
				nodes[i].Parent, nodes[i].BlockedBy = strconv.Itoa(random.IntN(i)), []string{strconv.Itoa(random.IntN(i))}
			}
		}
		random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
		g := NewGraph(nodes, new(taskqueue.RowErrors))
		require.Len(t, g.ParentsFirst, len(nodes))
		for i := range nodes {
			require.Less(t, slices.Index(g.ParentsFirst, g.Parents[i].Row), slices.Index(g.ParentsFirst, i))
			for _, blocker := range g.Blockers[i] {
				require.Less(t, slices.Index(g.BlockersFirst, blocker.Row), slices.Index(g.BlockersFirst, i))
			}
		}
	}
}
