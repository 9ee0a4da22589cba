// Package batch is what every backend does with a batch: following refs, refusing cycles,
// finding an order, and knowing a row again in a later call.
package batch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Node is a row, as far as it concerns other rows.
type Node struct {
	taskqueue.RowName
	Parent    string
	BlockedBy []string
}

// Link points to a row of the batch, or to a task outside it.
type Link struct {
	Row  int    // -1 unless it points to a row
	Task string // as it was given; empty unless it points outside
}

// Graph is how the rows of a batch hang together.
type Graph struct {
	Nodes    []Node
	Parents  []Link
	Blockers [][]Link
	// ParentsFirst has each row after its parent, and BlockersFirst after its blockers. Both otherwise keep the given order.
	ParentsFirst, BlockersFirst []int
}

// NewGraph follows the rows' refs. It notes repeated refs and cycles in problems.
func NewGraph(nodes []Node, problems *taskqueue.RowErrors) Graph {
	g := Graph{Nodes: nodes, Parents: make([]Link, len(nodes)), Blockers: make([][]Link, len(nodes))}
	rows := make(map[string]int, len(nodes))
	for i, node := range nodes {
		ref := strings.TrimSpace(node.Ref)
		if first, taken := rows[ref]; taken {
			problems.Add(i, node.Place, taskqueue.Invalidf("the ref %.200q is already that of %s: give each row its own", ref, place(node.RowName, first)))
		} else if ref != "" {
			rows[ref] = i
		}
	}
	link := func(name string) Link {
		name = strings.TrimSpace(name)
		if row, isRef := rows[name]; isRef {
			return Link{Row: row}
		}
		return Link{Row: -1, Task: name}
	}
	for i, node := range nodes {
		g.Parents[i] = link(node.Parent)
		seen := map[Link]bool{link(""): true}
		for _, name := range node.BlockedBy {
			if blocker := link(name); !seen[blocker] {
				seen[blocker], g.Blockers[i] = true, append(g.Blockers[i], blocker)
			}
		}
	}

	before := len(*problems)
	g.ParentsFirst = sorted(len(nodes), func(i int) []int { return rowsOf(g.Parents[i]) }, g.refuse(problems, "the parents go in a cycle"))
	g.BlockersFirst = sorted(len(nodes), func(i int) []int { return rowsOf(g.Blockers[i]...) }, g.refuse(problems, "the blockers go in a cycle"))
	if len(*problems) == before {
		g.refuseFamilyCycles(problems)
	}
	return g
}

func place(name taskqueue.RowName, row int) string {
	return cmp.Or(name.Place, fmt.Sprintf("tasks[%d]", row))
}

func rowsOf(links ...Link) (rows []int) {
	for _, link := range links {
		if link.Row >= 0 {
			rows = append(rows, link.Row)
		}
	}
	return rows
}

// Links returns a row's parent, which may point nowhere, and its blockers.
func (g Graph) Links(row int) []Link { return append([]Link{g.Parents[row]}, g.Blockers[row]...) }

// Outside returns the tasks outside the batch that some rows name, each once.
func (g Graph) Outside(wanted func(row int) bool) (tasks []string) {
	seen := map[string]bool{"": true}
	for i := range g.Nodes {
		for _, link := range g.Links(i) {
			if !seen[link.Task] && wanted(i) {
				seen[link.Task], tasks = true, append(tasks, link.Task)
			}
		}
	}
	return tasks
}

// Unknown is the error for a parent or a blocker that is neither a ref nor a task.
func Unknown(name string) error {
	return taskqueue.Invalidf("%.200q is neither a ref in this batch nor a task that exists", name)
}

// sorted returns 0 to count-1, each after those that it needs. It calls onCycle with each cycle that it meets.
func sorted(count int, needs func(int) []int, onCycle func([]int)) []int {
	const unseen, finished = 0, -1
	order, depths := make([]int, 0, count), make([]int, count)
	var path []int
	var visit func(int)
	visit = func(i int) {
		path = append(path, i)
		depths[i] = len(path)
		for _, need := range needs(i) {
			if depths[need] == unseen {
				visit(need)
			} else if depths[need] != finished {
				onCycle(path[depths[need]-1:])
			}
		}
		path, depths[i], order = path[:len(path)-1], finished, append(order, i)
	}
	for i := range count {
		if depths[i] == unseen {
			visit(i)
		}
	}
	return order
}

// mostNamed is how many rows of a cycle its error names.
const mostNamed = 12

func (g Graph) refuse(problems *taskqueue.RowErrors, what string) func(cycle []int) {
	return func(cycle []int) {
		name := func(row int) string {
			return cmp.Or(strings.TrimSpace(g.Nodes[row].Ref), place(g.Nodes[row].RowName, row))
		}
		var names []string
		for _, row := range cycle[:min(len(cycle), mostNamed)] {
			names = append(names, name(row))
		}
		if len(cycle) > mostNamed {
			names = append(names, "…")
		}
		err := taskqueue.Invalidf("%s: %s → %s; take one link out", what, strings.Join(names, " → "), name(cycle[0]))
		problems.Add(cycle[0], g.Nodes[cycle[0]].Place, err)
	}
}

// refuseFamilyCycles finds the cycles that pass between a parent and a subtask, in which nothing could ever be claimed.
// A subtask cannot start while its parent is blocked, and a parent is not finished before its subtasks.
// Blockers within one line of descent set those rules aside, as they do in the queue.
func (g Graph) refuseFamilyCycles(problems *taskqueue.RowErrors) {
	start, finish := func(row int) int { return 2 * row }, func(row int) int { return 2*row + 1 }
	needs, goesFirst := make([][]int, 2*len(g.Nodes)), map[int]bool{}
	for i := range g.Nodes {
		needs[finish(i)] = append(needs[finish(i)], start(i))
		for _, blocker := range rowsOf(g.Blockers[i]...) {
			waiter := start(i)
			if g.descends(blocker, i) {
				waiter = finish(i)
			} else if g.descends(i, blocker) {
				goesFirst[blocker] = true
			}
			needs[waiter] = append(needs[waiter], finish(blocker))
		}
	}
	for i := range g.Nodes {
		if parent := g.Parents[i].Row; parent >= 0 {
			needs[start(i)] = append(needs[start(i)], start(parent))
			if !goesFirst[parent] {
				needs[finish(parent)] = append(needs[finish(parent)], finish(i))
			}
		}
	}
	refuse := g.refuse(problems, "the blockers make a cycle, since a parent waits for its subtasks and they wait for its blockers")
	sorted(len(needs), func(i int) []int { return needs[i] }, func(cycle []int) {
		var rows []int
		for _, moment := range cycle[:min(len(cycle), 3*mostNamed)] {
			rows = append(rows, moment/2)
		}
		if rows = slices.Compact(rows); len(rows) > 1 && rows[0] == rows[len(rows)-1] {
			rows = rows[:len(rows)-1]
		}
		refuse(rows)
	})
}

func (g Graph) descends(row, ancestor int) bool {
	for row >= 0 && row != ancestor {
		row = g.Parents[row].Row
	}
	return row >= 0
}
