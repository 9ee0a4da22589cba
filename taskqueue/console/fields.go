package console

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// control is how a field is edited.
type control string

const (
	lineControl control = "line"
	textControl control = "text"
	oneControl  control = "one"  // one of its options
	manyControl control = "many" // any of its options
)

// field is one editable part of a task. The page, its form and the saving of that form all come from it.
type field struct {
	Name    string // in the form
	Label   string
	Control control
	Values  []string
	Options []option
	Hint    string // for a set, it also asks for a place to type a new member

	// set puts the form's values in a change.
	set func(change *plan.Change, values []string)
}

type option struct{ Value, Label string }

// Value is the value of a field that has one.
func (f field) Value() string { return strings.Join(f.Values, ", ") }

// Has reports whether an option is chosen.
func (f field) Has(value string) bool { return slices.Contains(f.Values, value) }

// Shown is the value in words.
func (f field) Shown() string {
	return strings.Join(each.Of(f.Values, func(value string) string {
		if i := slices.IndexFunc(f.Options, func(o option) bool { return o.Value == value }); i >= 0 {
			return f.Options[i].Label
		}
		return value
	}), ", ")
}

// Seen stands for the value that the person saw. It goes back with the form, to tell their changes from other people's.
func (f field) Seen() string { return f.digest(f.Values) }

// digest is the same for values that a form cannot tell apart.
func (f field) digest(values []string) string {
	if f.Control != manyControl {
		values = []string{strings.Join(values, ", ")}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", slices.Sorted(slices.Values(tidy(values))))))
}

// tidy drops the empty values and the repeats, and the space around the others.
func tidy(values []string) (kept []string) {
	for _, value := range values {
		if value = strings.TrimSpace(unixLines(value)); value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// single is a field with one value, which is empty if it is not set.
func single(name, label string, how control, value string, set func(*plan.Change, string)) field {
	return field{Name: name, Label: label, Control: how, Values: slices.DeleteFunc([]string{value}, func(v string) bool { return v == "" }),
		set: func(change *plan.Change, values []string) { set(change, unixLines(strings.Join(values, ""))) }}
}

func (f field) hint(text string) field {
	f.Hint = text
	return f
}

// among gives a field its options. One that the task has is always there, even if the list no longer offers it.
func (f field) among(offered []option, current ...option) field {
	f.Options = slices.Clone(offered)
	for _, o := range current {
		if !slices.ContainsFunc(f.Options, func(other option) bool { return other.Value == o.Value }) {
			f.Options = append(f.Options, o)
		}
	}
	return f
}

// members is a field that is changed by adding to a set and removing from it.
func members(name, label string, offered, current []option, delta func(*plan.Change) *taskqueue.Delta) field {
	before := each.Of(current, func(o option) string { return o.Value })
	return field{Name: name, Label: label, Control: manyControl, Values: before, set: func(change *plan.Change, values []string) {
		after := tidy(values)
		*delta(change) = taskqueue.Delta{Add: without(after, before), Remove: without(before, after)}
	}}.among(offered, current...)
}

func without(values, others []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(others, value) })
}

func textFields(task taskqueue.Task) []field {
	return []field{
		single("title", "Title", lineControl, task.Title, func(c *plan.Change, text string) { c.Title = &text }),
		single("description", "Description", textControl, task.Detail.Description, func(c *plan.Change, text string) { c.Description = &text }).hint("Markdown"),
	}
}

func otherFields(task taskqueue.Task, list taskqueue.ListDetail, zone *time.Location) []field {
	const dateHint = "2027-01-15, friday or +3d"
	var priority, estimate string
	if task.Priority != taskqueue.NoPriority {
		priority = task.Priority.String()
	}
	if task.Estimate > 0 {
		estimate = duration.Format(task.Estimate)
	}
	active := slices.DeleteFunc(slices.Clone(list.Placeholders), func(p taskqueue.Placeholder) bool { return p.Archived })
	fields := []field{
		single("state", "State", oneControl, task.State.ID, func(c *plan.Change, id string) { c.State = id }).
			among(each.Of(list.States, stateOption), stateOption(task.State)),
		single("priority", "Priority", oneControl, priority, func(c *plan.Change, word string) { c.Priority = cmp.Or(word, "none") }).
			among(orNone([]string{"urgent", "high", "normal", "low"})),
		single("type", "Type", oneControl, task.Type.ID, func(c *plan.Change, id string) { c.Type = id }).
			among(each.Of(list.Types, typeOption), typeOption(task.Type)),
		members("assignees", "Assignees", each.Of(list.People, personOption), each.Of(task.Assignees, personOption),
			func(c *plan.Change) *taskqueue.Delta { return &c.Assignees }),
		members("placeholders", "Placeholders", each.Of(active, placeholderOption), each.Of(task.Placeholders, placeholderOption),
			func(c *plan.Change) *taskqueue.Delta { return &c.Placeholders }),
		members("labels", "Labels", each.Of(list.Labels, plainOption), each.Of(task.Labels, plainOption),
			func(c *plan.Change) *taskqueue.Delta { return &c.Labels }).hint("A new label"),
		single("estimate", "Estimate", lineControl, estimate, func(c *plan.Change, text string) { c.Estimate = &text }).hint("Hours, or 1h 30m"),
		single("start", "Start", lineControl, dateText(task.Start, zone), func(c *plan.Change, text string) { c.Start = &text }).hint(dateHint),
		single("due", "Due", lineControl, dateText(task.Due, zone), func(c *plan.Change, text string) { c.Due = &text }).hint(dateHint),
	}
	for _, custom := range list.Fields {
		fields = append(fields, customField(task, custom))
	}
	return slices.DeleteFunc(fields, func(f field) bool { return f.Control == manyControl && len(f.Options) == 0 && f.Hint == "" })
}

func customField(task taskqueue.Task, custom taskqueue.Field) field {
	f := field{Name: "custom-" + custom.ID, Label: custom.Name, Control: lineControl, set: func(change *plan.Change, values []string) {
		if values = tidy(values); len(values) == 0 {
			values = []string{""}
		}
		for _, value := range values {
			change.Fields = append(change.Fields, plan.Field{Name: custom.ID, Value: value})
		}
	}}
	for _, value := range task.Detail.Fields {
		if value.Field.ID == custom.ID {
			f.Values = value.Values
		}
	}
	current := each.Of(f.Values, plainOption)
	switch {
	case custom.Kind == taskqueue.CheckboxField:
		f.Control, f.Options = oneControl, []option{{"", "none"}, {"true", "yes"}, {"false", "no"}}
	case custom.Kind == taskqueue.SelectField:
		f.Control, f.Options = oneControl, f.among(orNone(custom.Options), current...).Options
	case custom.Kind == taskqueue.MultiSelectField:
		f.Control, f.Options = manyControl, f.among(each.Of(custom.Options, plainOption), current...).Options
	case strings.Contains(f.Value(), "\n"): // a field of one line would lose the breaks
		f.Control = textControl
	}
	return f
}

func orNone(names []string) []option {
	return append([]option{{"", "none"}}, each.Of(names, plainOption)...)
}

func plainOption(name string) option                   { return option{name, name} }
func stateOption(s taskqueue.State) option             { return option{s.ID, s.Name} }
func typeOption(t taskqueue.TaskType) option           { return option{t.ID, t.Name} }
func personOption(p taskqueue.Person) option           { return option{p.ID, cmp.Or(p.Name, p.Email)} }
func placeholderOption(p taskqueue.Placeholder) option { return option{p.ID, p.Name} }
