package duration

import (
	"fmt"
	"time"
)

// Ago says roughly how long before now a moment was, as "3 h ago". The zero time is "never".
func Ago(moment, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(moment); {
	case moment.IsZero():
		return "never"
	case age < time.Second:
		return "just now"
	case age >= 2*day:
		return fmt.Sprintf("%d days ago", age/day)
	default:
		return Roughly(age) + " ago"
	}
}

// Roughly writes a length of time to the second, or from a minute up to the minute.
func Roughly(d time.Duration) string {
	if d < time.Minute {
		return Format(max(d.Round(time.Second), time.Second))
	}
	return Format(d.Round(time.Minute))
}
