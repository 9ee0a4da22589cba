package taskqueue

import (
	"fmt"
	"strings"
)

// String lists the causes that have tasks: "2 blocked by unfinished tasks, 1 held". With none it is empty.
func (w Waiting) String() string {
	var causes []string
	add := func(count int, cause string) {
		if count > 0 {
			causes = append(causes, fmt.Sprintf("%d %s", count, cause))
		}
	}
	add(w.Blocked, "blocked by unfinished tasks")
	add(w.AssignedToOthers, "assigned to others")
	add(w.Untrusted, "from untrusted creators")
	add(w.BackingOff, "released a moment ago")
	add(w.Held, "held")
	add(w.Parked, "parked")
	return strings.Join(causes, ", ")
}

// String gives the counts: "3 ready, 1 held".
func (s QueueStatus) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d ready, %s", s.Ready, s.Waiting), ", ")
}
