package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/parse"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// names matches the people, statuses, priorities and types of a file against a list, each once. It is stricter than
// a tool, since nobody chose these words with the list in mind: another tracker's "Open" is no part of "Reopened".
type names struct {
	list    taskqueue.ListDetail
	renames renames
	people  match.Set[taskqueue.Person]
	seen    map[name]*answer
	answers []*answer // in the order of the file
}

type name struct {
	kind kind
	text string // folded
}

// answer is what a name of the file stands for.
type answer struct {
	UnknownName
	known       bool
	value       string // as a plan takes it; empty to leave it out
	placeholder bool
	note        string
}

func newNames(list taskqueue.ListDetail, renames renames) *names {
	people := match.People("person", list.People, func(p taskqueue.Person) (id, name, email string) { return p.ID, p.Name, p.Email })
	return &names{list: list, renames: renames, people: people, seen: map[name]*answer{}}
}

// resolve renames text and has find match it, unless it has been seen before.
func (n *names) resolve(k kind, text, place string, find func(text string) answer) *answer {
	key := name{k, match.Fold(text)}
	a, seen := n.seen[key]
	if seen {
		a.Rows++
		return a
	}
	a = new(find(text))
	rename := n.renames.find(k, text)
	if rename == nil && !a.known {
		rename = n.renames.find(k, "*")
	}
	if rename != nil {
		renamed := answer{known: true}
		if rename.to != "" {
			renamed = find(rename.to)
		}
		// A renaming that names no kind may be meant for another, so it does not spoil a name that is known.
		if renamed.known || rename.kind == k || !a.known {
			a, rename.used = &renamed, true
			a.MappedTo = rename.to
		}
	}
	a.Kind, a.Name, a.Place, a.Rows = string(k), text, place, 1
	n.seen[key], n.answers = a, append(n.answers, a)
	return a
}

func found(value string) answer { return answer{known: true, value: value} }

func missing(suggestion string, choices []string) answer {
	return answer{UnknownName: UnknownName{Suggestion: suggestion, Choices: choices}}
}

// among finds a whole name, however it is spaced.
func among(choices []string, text string) (string, bool) {
	if name, err := match.Strings("", choices).Exact(text); err == nil {
		return name, true
	}
	spelling := func(name string) string { return strings.ReplaceAll(squash(name), "canceled", "cancelled") }
	want := spelling(text)
	alike := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return spelling(choice) != want })
	return cmp.Or(alike...), len(alike) == 1 && want != ""
}

// state returns the list's name for a status. Jira gives its category too, which helps to suggest one.
func (n *names) state(text, category, place string) string {
	if text == "" {
		return ""
	}
	return n.resolve(statusKind, text, place, func(text string) answer {
		choices := each.Of(n.list.States, func(s taskqueue.State) string { return s.Name })
		if name, ok := among(choices, text); ok {
			return found(name)
		}
		return missing(n.firstIn(cmp.Or(categoryOf(text), categoryOf(category))), choices)
	}).value
}

func categoryOf(status string) taskqueue.Category {
	switch squash(status) {
	case "backlog", "triage":
		return taskqueue.Backlog
	case "todo", "open", "new", "notstarted", "afaire", "àfaire":
		return taskqueue.Todo
	case "inprogress", "doing", "started", "review", "inreview", "encours":
		return taskqueue.InProgress
	case "done", "complete", "completed", "closed", "resolved", "terminé":
		return taskqueue.Done
	case "cancelled", "canceled", "duplicate", "wontdo":
		return taskqueue.Cancelled
	}
	return ""
}

// firstIn returns the name of the list's first state in a category, or "".
func (n *names) firstIn(category taskqueue.Category) string {
	if i := slices.IndexFunc(n.list.States, func(s taskqueue.State) bool { return s.Category == category }); i >= 0 {
		return n.list.States[i].Name
	}
	return ""
}

var jiraPriorities = map[string]string{
	"highest": "urgent", "blocker": "urgent", "critical": "urgent", "major": "high", "minor": "low", "lowest": "low", "trivial": "low",
}

func (n *names) priority(text, place string) string {
	if text == "" {
		return ""
	}
	return n.resolve(priorityKind, text, place, func(text string) answer {
		level, err := parse.Priority(cmp.Or(jiraPriorities[match.Fold(text)], text))
		if err != nil {
			return missing("", []string{"urgent", "high", "normal", "low"})
		}
		return found(taskqueue.Priority(level).String())
	}).value
}

func (n *names) taskType(text, place string) string {
	if text == "" {
		return ""
	}
	return n.resolve(typeKind, text, place, func(text string) answer {
		choices := each.Of(n.list.Types, func(t taskqueue.TaskType) string { return t.Name })
		if name, ok := among(choices, text); ok {
			return found(name)
		}
		if slices.Contains([]string{"task", "subtask", "tâche", "soustâche"}, squash(text)) {
			return found("")
		}
		return missing("", choices)
	}).value
}

// knowsPerson reports whether a cell with a comma in it is one person's name.
func (n *names) knowsPerson(text string) bool {
	return strings.Contains(text, ",") && (n.renames.find(personKind, text) != nil || n.people.Has(text))
}

// assign puts a person on a task, or the placeholder of that name.
func (n *names) assign(task *plan.Task, text, place string) {
	switch a := n.resolve(personKind, text, place, n.person); {
	case a.value == "":
	case a.placeholder:
		task.Placeholders = append(task.Placeholders, a.value)
	default:
		task.Assignees = append(task.Assignees, a.value)
	}
}

func (n *names) person(text string) answer {
	if match.IsMe(text) || n.people.Has(text) {
		return found(text)
	}
	for _, p := range n.list.Placeholders {
		if !p.Archived && match.Fold(p.Name) == match.Fold(text) {
			return answer{known: true, value: p.Name, placeholder: true}
		}
	}
	// A first or a last name will do if only one person has it.
	word := strings.TrimPrefix(match.Fold(text), "@")
	called := slices.DeleteFunc(slices.Clone(n.list.People), func(p taskqueue.Person) bool {
		return !slices.Contains(strings.Fields(match.Fold(p.Name)), word)
	})
	if len(called) == 1 {
		return answer{known: true, value: called[0].Name, note: fmt.Sprintf("Took %s to mean %s.", quote(text), quote(called[0].Name))}
	}
	return missing("", each.Of(n.list.People, func(p taskqueue.Person) string { return cmp.Or(p.Name, p.Email) }))
}

// tolerated reports whether an unknown name is only worth a note. Every tracker has types of its own, and a task does without one.
func (a *answer) tolerated() bool { return a.Kind == string(typeKind) && a.MappedTo == "" }

func (n *names) unknown() (unknown UnknownNames) {
	for _, a := range n.answers {
		if !a.known && !a.tolerated() {
			unknown = append(unknown, a.UnknownName)
		}
	}
	return unknown
}

func (n *names) notes() (notes []string) {
	var types []string
	for _, a := range n.answers {
		if a.note != "" {
			notes = append(notes, a.note)
		}
		if !a.known && a.tolerated() {
			types = append(types, quote(a.Name))
		}
	}
	if len(types) > 0 {
		notes = append(notes, fmt.Sprintf(`The list lacks these types, so their tasks are plain ones: %s. To choose another, add --map "type:FROM=TO".`, some(types, 20)))
	}
	return notes
}
