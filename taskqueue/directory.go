package taskqueue

// Identity is who a board acts as, and where.
type Identity struct {
	Person
	WorkspaceID   string
	WorkspaceName string
}

// Person is a member of the workspace.
type Person struct {
	ID    string
	Name  string
	Email string
	AI    bool // an AI teammate, whose tasks nobody else may claim
}

// Placeholder is a name to plan with, never a member.
type Placeholder struct {
	ID       string
	Name     string
	Archived bool // can be taken off a task, but not put on one
}

// List is a set of tasks that can serve as a queue.
type List struct {
	ID   string
	Key  string // "DEV" in DEV-12; empty where the backend has none
	Name string
	Path string // the name with its parents: "Engineering/Sprint 12"
}

// ListDetail is a list with all that its tasks may use.
type ListDetail struct {
	List
	States       []State // in board order
	CompleteTo   State   // where a completed task goes unless the call says otherwise
	Labels       []string
	Types        []TaskType
	Fields       []Field
	People       []Person
	Placeholders []Placeholder
}

// Category is what a state means to the queue.
type Category string

// The categories, in the order in which a task passes through them.
const (
	Backlog    Category = "backlog"
	Todo       Category = "todo"
	InProgress Category = "in_progress"
	Done       Category = "done"
	Cancelled  Category = "cancelled"
)

// Finished reports whether a task in this category no longer blocks others.
func (c Category) Finished() bool { return c == Done || c == Cancelled }

// State is a column of a list.
type State struct {
	ID       string
	Name     string
	Category Category
}

// TaskType is a kind of task, such as Bug.
type TaskType struct {
	ID       string
	Name     string
	Approval bool // answered by a person: never claimed, and its state and type are fixed
}

// FieldKind is the sort of value that a custom field holds.
type FieldKind string

// The kinds of custom field, with the form of each one's [FieldValue].
const (
	TextField        FieldKind = "text"         // any text
	NumberField      FieldKind = "number"       // a decimal number
	CheckboxField    FieldKind = "checkbox"     // "true" or "false"
	DateField        FieldKind = "date"         // 2027-01-15
	SelectField      FieldKind = "select"       // an option's name
	MultiSelectField FieldKind = "multi_select" // options' names
)

// Field is a custom field of a list.
type Field struct {
	ID      string
	Name    string
	Kind    FieldKind
	Options []string
	// Several marks a text field that takes several values, such as one that holds people.
	Several bool
}

// FieldValue is what a task holds in a custom field.
type FieldValue struct {
	Field  Field
	Values []string // one, but for a MultiSelectField; none clears the field
}
