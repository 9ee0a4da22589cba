package taskqueue

import (
	"strings"
	"time"
)

// Begins returns the first instant of the date: midnight, if it has no time. It is zero for no date.
func (d Due) Begins() time.Time {
	if d.HasTime || d.Time.IsZero() {
		return d.Time
	}
	year, month, day := d.Time.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, d.Time.Location())
}

// passes returns when the date is over. What is due today is not overdue until tomorrow.
func (d Due) passes() time.Time {
	if d.HasTime || d.Time.IsZero() {
		return d.Time
	}
	return d.Begins().AddDate(0, 0, 1)
}

// Compare returns -1 if the date is before an instant, and 1 if it is after. A date with no
// time is compared with the instant's own date. No date at all is neither before nor after.
func (d Due) Compare(instant time.Time) int {
	switch {
	case d.Time.IsZero():
		return 0
	case d.HasTime:
		return d.Time.Compare(instant)
	default:
		return strings.Compare(d.Time.Format(time.DateOnly), instant.Format(time.DateOnly))
	}
}
