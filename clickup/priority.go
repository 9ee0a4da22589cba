package clickup

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// Priority is how urgent a task or a list is. Lower is more urgent, but zero is none.
type Priority int

// The priorities.
const (
	PriorityNone Priority = iota
	PriorityUrgent
	PriorityHigh
	PriorityNormal
	PriorityLow
)

var priorityNames = [...]string{"", "urgent", "high", "normal", "low"}

// String returns ClickUp's word for p, which is empty for none.
func (p Priority) String() string {
	if p.check() != nil {
		return strconv.Itoa(int(p))
	}
	return priorityNames[p]
}

func (p Priority) check() error {
	if p < PriorityNone || p > PriorityLow {
		return invalidf("priority %d does not exist: use 1 (urgent), 2 (high), 3 (normal) or 4 (low)", int(p))
	}
	return nil
}

// MarshalJSON writes the number, or null for none.
func (p Priority) MarshalJSON() ([]byte, error) {
	if p == PriorityNone {
		return []byte("null"), nil
	}
	return json.Marshal(int(p))
}

// UnmarshalJSON reads a number, a word, or the object in which ClickUp sends either.
func (p *Priority) UnmarshalJSON(data []byte) error {
	value := string(data)
	if s := jsonscan.New(value); s.Find("priority") {
		value = s.Value()
	}
	text := jsonscan.Text(value)
	number, _ := strconv.Atoi(text)
	*p = Priority(max(number, slices.Index(priorityNames[:], text), 0))
	return nil
}
