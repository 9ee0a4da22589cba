package token

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/duration"
)

// ParseExpiry reads when a token is to end: after a number of days ("90d") or a shorter time ("12h"),
// at the end of a date in now's zone, or "never", which is the zero time.
// Empty text is refused: it is more likely an unset variable than a wish for a token that never ends.
func ParseExpiry(text string, now time.Time) (expires time.Time, _ error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	lower := strings.ToLower(text)
	if lower == "never" {
		return time.Time{}, nil
	}
	number, unit := strings.TrimSpace(strings.TrimRight(lower, "days")), strings.TrimLeft(lower, "0123456789. ")
	days, daysErr := strconv.ParseUint(number, 10, 16)
	if daysErr == nil && slices.Contains([]string{"d", "day", "days"}, unit) {
		expires = now.AddDate(0, 0, int(days))
	} else if length, err := duration.Parse(text, time.Hour); err == nil {
		expires = now.Add(length)
	} else if day, err := date.Parse(text, now); err == nil {
		expires = day.End()
	}
	if unit == "" || !expires.After(now) { // A bare number could be days or hours.
		return time.Time{}, fmt.Errorf("an expiry takes a time in the future, such as 90d, 12h or 2027-06-30, not %q", text)
	}
	return expires, nil
}
