package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// The graph's measures, in pixels.
const (
	nodeWidth, nodeHeight = 208, 52
	columnGap, rowGap     = 56, 16
	graphMargin           = 8
	longestNodeTitle      = 27 // in characters
)

// graphView is what the template "graph" shows. Each arrow leads from a task to one that waits for it.
type graphView struct {
	listView
	Nodes                 []*node
	Arrows                []arrow
	Width, Height         int
	NodeWidth, NodeHeight int

	Unlinked int  // tasks that neither wait nor are waited for
	Outside  int  // blockers that are not drawn
	More     bool // only the newest tasks were read
}

type node struct {
	taskqueue.Task
	X, Y       int
	ShortTitle string

	before, after []*node
	column        int
	measured      bool
}

type arrow struct {
	Path    string
	Subtask bool // from a subtask to its parent
	Met     bool // the task that it leads from is finished

	from, to *node
}

func graphPage(ctx context.Context, v *visit) (page, error) {
	list, err := v.listView(ctx, "graph")
	if err != nil || list.List.ID == "" {
		return list.page("", nil), err
	}
	query := list.taskQuery()
	query.IncludeDone, query.Limit = true, pageLength
	found, err := v.browse(ctx, query)
	view := drawGraph(found.Tasks)
	view.listView, view.More = list, found.NextCursor != ""
	return list.page("graph", view), err
}

// drawGraph takes tasks with the newest first. Each group of linked tasks gets a band of its own.
func drawGraph(tasks []taskqueue.Task) graphView {
	view := graphView{NodeWidth: nodeWidth, NodeHeight: nodeHeight, Height: graphMargin}
	nodes, placed := view.link(tasks), map[*node]bool{}
	for _, n := range nodes {
		if len(n.before)+len(n.after) == 0 {
			view.Unlinked++
		} else if !placed[n] {
			view.placeGroup(n.group(placed))
		}
	}
	for i, a := range view.Arrows {
		x1, y1, x2, y2 := a.from.X+nodeWidth, a.from.Y+nodeHeight/2, a.to.X, a.to.Y+nodeHeight/2
		// An arrow that passes a column runs in the gap between two rows, or it would seem to start at the task there.
		if lane := a.from.Y + nodeHeight + rowGap/2; x2-x1 > columnGap {
			view.Arrows[i].Path = fmt.Sprintf("M%d %d %s H%d %s", x1, y1, curve(x1, y1, x1+columnGap, lane), x2-columnGap, curve(x2-columnGap, lane, x2, y2))
		} else {
			view.Arrows[i].Path = fmt.Sprintf("M%d %d %s", x1, y1, curve(x1, y1, x2, y2))
		}
	}
	return view
}

func curve(x1, y1, x2, y2 int) string {
	return fmt.Sprintf("C%d %d %d %d %d %d", x1+columnGap/2, y1, x2-columnGap/2, y2, x2, y2)
}

// link returns the tasks as nodes, the oldest first, and adds the arrows between them.
func (view *graphView) link(tasks []taskqueue.Task) (nodes []*node) {
	byID := map[string]*node{}
	for _, task := range slices.Backward(tasks) {
		byID[task.ID] = &node{Task: task, ShortTitle: shorten(task.Title, longestNodeTitle)}
		nodes = append(nodes, byID[task.ID])
	}
	add := func(from, to *node, subtask bool) {
		from.after, to.before = append(from.after, to), append(to.before, from)
		view.Arrows = append(view.Arrows, arrow{Subtask: subtask, Met: from.State.Category.Finished(), from: from, to: to})
	}
	for _, n := range nodes {
		for _, id := range n.BlockerIDs {
			if blocker := byID[id]; blocker != nil {
				add(blocker, n, false)
			} else {
				view.Outside++
			}
		}
	}
	for _, n := range nodes {
		if parent := byID[n.ParentID]; parent != nil && !slices.Contains(n.before, parent) && !slices.Contains(n.after, parent) {
			add(n, parent, true)
		}
	}
	return nodes
}

// group returns n and all that is linked to it, and marks them as seen.
func (n *node) group(seen map[*node]bool) []*node {
	seen[n] = true
	all := []*node{n}
	for _, other := range slices.Concat(n.before, n.after) {
		if !seen[other] {
			all = append(all, other.group(seen)...)
		}
	}
	return all
}

// measure puts a node one column after all that it waits for. ClickUp allows cycles, so each node is measured once.
func (n *node) measure() int {
	if !n.measured {
		n.measured = true
		for _, earlier := range n.before {
			n.column = max(n.column, earlier.measure()+1)
		}
	}
	return n.column
}

// placeGroup puts each node near the middle of those that it waits for, so that few arrows cross.
func (view *graphView) placeGroup(group []*node) {
	columns := map[int][]*node{}
	last := 0
	for _, n := range group {
		columns[n.measure()], last = append(columns[n.measure()], n), max(last, n.measure())
	}
	top := view.Height
	for column := range last + 1 {
		slices.SortStableFunc(columns[column], func(a, b *node) int { return cmp.Compare(a.middleOfEarlier(), b.middleOfEarlier()) })
		for row, n := range columns[column] {
			n.X, n.Y = graphMargin+column*(nodeWidth+columnGap), top+row*(nodeHeight+rowGap)
			view.Nodes = append(view.Nodes, n)
			view.Width, view.Height = max(view.Width, n.X+nodeWidth+graphMargin), max(view.Height, n.Y+nodeHeight+2*rowGap)
		}
	}
}

func (n *node) middleOfEarlier() (y int) {
	for _, earlier := range n.before {
		y += earlier.Y
	}
	return y / max(len(n.before), 1)
}

// Description says in words what the arrows show, for someone who cannot see them.
func (n *node) Description() string {
	text := fmt.Sprintf("%s %s: %s", keyOf(n.Ref()), n.Title, n.State.Name)
	var keys []string
	for _, earlier := range n.before {
		keys = append(keys, keyOf(earlier.Ref()))
	}
	if len(keys) > 0 {
		text += ", after " + strings.Join(keys, ", ")
	}
	return text
}

func shorten(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return strings.TrimSpace(string(runes[:characters-1])) + "…"
	}
	return text
}
