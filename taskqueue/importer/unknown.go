package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// UnknownName is a name in a file that the list does not have.
type UnknownName struct {
	Kind       string // person, status, priority or type
	Name       string
	MappedTo   string // set if [Options.Map] renames it, to something that is unknown too
	Place      string // where it first stands
	Rows       int    // how many have it
	Suggestion string // the likely one of Choices, if any is
	Choices    []string
}

// UnknownNames is the error that lists each such name once. It is [taskqueue.ErrInvalid].
type UnknownNames []UnknownName

// Unwrap returns [taskqueue.ErrInvalid].
func (UnknownNames) Unwrap() error { return taskqueue.ErrInvalid }

func (all UnknownNames) Error() string {
	const mostOfAKind, mostChoices = 100, 20
	var text strings.Builder
	text.WriteString("the list lacks some names that the file has, so nothing was imported. " +
		`Give each a --map "FROM=TO", or --map "FROM=" to leave it out.`)
	for _, k := range []kind{statusKind, personKind, priorityKind, typeKind} {
		names := slices.DeleteFunc(slices.Clone(all), func(u UnknownName) bool { return u.Kind != string(k) })
		if len(names) == 0 {
			continue
		}
		fmt.Fprintf(&text, "\nUnknown %s (choose from: %s; --map \"%s:*=TO\" takes them all):\n", k, some(names[0].Choices, mostChoices), k)
		text.WriteString(strings.Join(each.Of(names[:min(len(names), mostOfAKind)], UnknownName.line), "\n"))
		if extra := len(names) - mostOfAKind; extra > 0 {
			fmt.Fprintf(&text, "\n  and %d more", extra)
		}
	}
	return text.String()
}

func (u UnknownName) line() string {
	line := fmt.Sprintf("  %s at %s", quote(u.Name), u.Place)
	if u.Rows > 1 {
		line += fmt.Sprintf(" and %d more", u.Rows-1)
	}
	if u.MappedTo != "" {
		line += fmt.Sprintf(", which --map makes %s", quote(u.MappedTo))
	}
	if u.Suggestion != "" {
		line += fmt.Sprintf(": perhaps %s", quote(u.Suggestion))
	}
	return line
}
