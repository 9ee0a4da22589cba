package clickupboard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// StatusMap says what a list's statuses mean to the queue, each by its name or
// id. The meaning of those that it leaves out is guessed from their types and names.
type StatusMap struct {
	Backlog    []string
	Todo       []string // if given, the only ones that tasks are claimed from
	InProgress []string // a claimed task moves to the first
	Done       []string
	CompleteTo string // where a completed task goes; the first done status when empty
}

// sense is what the name of a status suggests.
type sense int

const (
	unknown  sense = iota
	shelved        // not yet meant to be done
	waiting        // meant to be done next
	working        // being done
	stalled        // started, but out of the worker's hands
	finished       // done
	dropped        // never to be done
)

func senseOf(name string) sense {
	name = " " + strings.Join(strings.FieldsFunc(match.Fold(name), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	// The order matters: "ready for review" is not "ready", nor "not started" "started".
	for _, words := range []struct {
		sense
		phrases string
	}{
		{dropped, "cancelled,canceled,won t,wont,wontfix,rejected,duplicate,abandoned,dropped,declined,invalid,obsolete"},
		{stalled, "review,reviewing,qa,test,testing,approval,blocked,hold,waiting,paused,staging,deploy,deployment,release,merge,feedback"},
		{shelved, "backlog,icebox,iced,someday,later,idea,ideas,triage,inbox,draft,planning,not ready"},
		{waiting, "to do,todo,open,ready,new,not started,next,queued,queue,selected,planned,reopened"},
		{working, "progress,doing,wip,working,development,dev,started,active,ongoing,implementing,implementation"},
		{finished, "done,complete,completed,closed,finished,shipped,released,resolved"},
	} {
		for phrase := range strings.SplitSeq(words.phrases, ",") {
			if strings.Contains(name, " "+phrase+" ") {
				return words.sense
			}
		}
	}
	return unknown
}

func unstarted(status clickup.Status) bool {
	return status.Type == clickup.StatusOpen || status.Type == clickup.StatusUnstarted
}

// guess is the category of a status, from its type and name alone.
func guess(status clickup.Status) taskqueue.Category {
	name := senseOf(status.Name)
	over := status.Type == clickup.StatusDone || status.Type == clickup.StatusClosed
	switch {
	case name == dropped:
		return taskqueue.Cancelled
	case over:
		return taskqueue.Done
	case name == shelved, name == stalled && unstarted(status):
		return taskqueue.Backlog
	case name == waiting, name != working && unstarted(status):
		return taskqueue.Todo
	default:
		return taskqueue.InProgress
	}
}

// newState identifies a state by its name, which is what ClickUp takes in a write.
func newState(status clickup.Status, category taskqueue.Category) taskqueue.State {
	return taskqueue.State{ID: strings.ToLower(status.Name), Name: status.Name, Category: category}
}

// statusMap returns the most specific of the maps that name a list.
func statusMap(maps map[string]StatusMap, list clickup.List) (found StatusMap, key string) {
	for _, name := range []string{list.ID, listOf(list).Path, list.Name} {
		for key, found := range maps {
			if _, err := match.Strings("list", []string{name}).Exact(key); err == nil {
				return found, key
			}
		}
	}
	return StatusMap{}, list.ID
}

// mapping is a list's statuses while their meaning is worked out.
type mapping struct {
	statuses []clickup.Status // in board order
	given    StatusMap
	told     map[int]bool // by index: the config gave its category
	taskqueue.Workflow
}

// workflow is what the config makes of a list's statuses, with any review that TrustedLists ask for.
func (b *Board) workflow(list clickup.List) taskqueue.Workflow {
	given, key := statusMap(b.config.Lists, list)
	flow := workflowOf(list, given, key)
	trusted, _ := statusMap(b.config.TrustedLists, list)
	if trusted.CompleteTo == "" || !flow.CompleteTo.Category.Finished() || workflowOf(list, trusted, key).CompleteTo.Category.Finished() {
		return flow
	}
	given.CompleteTo, given.Done = trusted.CompleteTo, trusted.Done
	return workflowOf(list, given, key)
}

// workflowOf gives each status of a list a category. If that is open to doubt it
// still does its best, and the Problem shows the config that settles it.
func workflowOf(list clickup.List, given StatusMap, key string) taskqueue.Workflow {
	m := mapping{statuses: slices.Clone(list.Statuses), given: given, told: map[int]bool{}}
	slices.SortStableFunc(m.statuses, func(a, b clickup.Status) int { return cmp.Compare(a.OrderIndex, b.OrderIndex) })
	m.guessAll()
	if err := m.applyGiven(); err != nil {
		m.Problem = taskqueue.Invalidf("[lists.%s] in the config does not fit the list %q: %v", strconv.Quote(key), list.Name, err)
	} else if m.Working.ID == "" {
		m.Problem = taskqueue.Invalidf("the list %q has no status for work in progress, so a claimed task could not be shown as taken. "+
			"Add one in ClickUp, such as \"in progress\", or name one in the config:\n\n%s", list.Name, m.configLines(key))
	} else if doubt := m.doubt(); doubt != "" {
		m.Problem = taskqueue.Invalidf("the statuses of the list %q are ambiguous: %s. Check these lines, and add them to the config:\n\n%s",
			list.Name, doubt, m.configLines(key))
	}
	return m.Workflow
}

func (m *mapping) guessAll() {
	named := slices.ContainsFunc(m.statuses, func(s clickup.Status) bool { return guess(s) == taskqueue.Todo && senseOf(s.Name) == waiting })
	started := false
	for _, status := range m.statuses {
		category := guess(status)
		switch {
		case category == taskqueue.Todo && started && !unstarted(status):
			category = taskqueue.InProgress // "ready to ship"
		case category == taskqueue.Todo && (len(m.given.Todo) > 0 || named && senseOf(status.Name) != waiting):
			category = taskqueue.Backlog
		case category == taskqueue.InProgress && senseOf(status.Name) == finished && len(strings.Fields(status.Name)) == 1:
			category = taskqueue.Done
		}
		started = started || category == taskqueue.InProgress && !unstarted(status)
		m.States = append(m.States, newState(status, category))
	}
}

func (m *mapping) index(name string) (int, error) {
	found, err := match.Set[clickup.Status]{Kind: "status", Items: m.statuses, Describe: func(s clickup.Status) match.Entry {
		return match.Entry{ID: s.ID, Name: s.Name}
	}}.Exact(name)
	return slices.Index(m.statuses, found), err
}

func (m *mapping) applyGiven() error {
	for _, given := range []struct {
		category taskqueue.Category
		names    []string
	}{
		{taskqueue.Backlog, m.given.Backlog}, {taskqueue.Todo, m.given.Todo},
		{taskqueue.InProgress, m.given.InProgress}, {taskqueue.Done, m.given.Done},
	} {
		for _, name := range given.names {
			i, err := m.index(name)
			if err != nil {
				return err
			}
			if m.told[i] && m.States[i].Category != given.category {
				return fmt.Errorf("%q is both %s and %s", name, m.States[i].Category, given.category)
			}
			m.States[i].Category, m.told[i] = given.category, true
		}
	}
	m.Working = m.preferred(taskqueue.InProgress, m.given.InProgress)
	if m.given.CompleteTo == "" {
		m.CompleteTo = m.preferred(taskqueue.Done, m.given.Done)
		return nil
	}
	i, err := m.index(m.given.CompleteTo)
	if err != nil {
		return err
	}
	if state := m.States[i]; state == m.Working || state.Category == taskqueue.Todo {
		return fmt.Errorf("complete_to is %q, where a task would look unfinished", state.Name)
	}
	m.CompleteTo = m.States[i]
	return nil
}

// preferred is the first state that was given for a category, else the first in it.
func (m *mapping) preferred(category taskqueue.Category, given []string) taskqueue.State {
	if len(given) > 0 {
		i, _ := m.index(given[0]) // applyGiven has checked it
		return m.States[i]
	}
	return append(inCategory(m.States, category), taskqueue.State{})[0]
}

func inCategory(states []taskqueue.State, category taskqueue.Category) []taskqueue.State {
	return slices.DeleteFunc(slices.Clone(states), func(s taskqueue.State) bool { return s.Category != category })
}

// doubt says why the guess should not be acted on, if it should not.
func (m *mapping) doubt() string {
	for i, status := range m.statuses {
		if unstarted(status) && senseOf(status.Name) == working && !m.told[i] {
			return fmt.Sprintf("ClickUp counts %q as not started, but its name says otherwise", status.Name)
		}
	}
	switch todo := inCategory(m.States, taskqueue.Todo); {
	case len(m.given.Todo) > 0:
	case len(todo) == 0 && len(m.given.Backlog) == 0:
		return "none of them clearly means ready to be worked on"
	case len(todo) > 1:
		return fmt.Sprintf("both %q and %q may mean ready to be worked on", todo[0].Name, todo[1].Name)
	}
	alone := len(inCategory(m.States, taskqueue.InProgress)) == 1
	if name := senseOf(m.Working.Name); len(m.given.InProgress) == 0 && name != working && (name != unknown || !alone) {
		return fmt.Sprintf("%q is the first status in progress, but may not be the one for a task that an agent has taken", m.Working.Name)
	}
	return ""
}

// configLines writes the best guess as TOML.
func (m *mapping) configLines(key string) string {
	states := slices.Clone(m.States)
	if i := slices.IndexFunc(states, func(s taskqueue.State) bool { return senseOf(s.Name) == working }); i > 0 {
		states = slices.Insert(slices.Delete(states, i, i+1), 0, m.States[i]) // the likeliest working status goes first
	}
	if backlog := inCategory(states, taskqueue.Backlog); len(inCategory(states, taskqueue.Todo)) == 0 && len(backlog) > 0 {
		states[slices.Index(states, backlog[len(backlog)-1])].Category = taskqueue.Todo
	}
	lines := []string{"[lists." + strconv.Quote(key) + "]"}
	for _, category := range []taskqueue.Category{taskqueue.Backlog, taskqueue.Todo, taskqueue.InProgress, taskqueue.Done} {
		names := each.Of(inCategory(states, category), func(s taskqueue.State) string { return strconv.Quote(s.Name) })
		if len(names) > 0 || category != taskqueue.Backlog {
			lines = append(lines, fmt.Sprintf("%s = [%s]", category, strings.Join(names, ", ")))
		}
	}
	return strings.Join(lines, "\n")
}
