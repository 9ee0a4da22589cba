// Package date reads dates as people type them.
package date

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Value is an instant, or a whole day.
type Value struct {
	// Time is local noon for a whole day, which no daylight-saving change moves to another date.
	Time    time.Time
	HasTime bool
}

// Start is the first instant of the value.
func (v Value) Start() time.Time {
	if v.HasTime {
		return v.Time
	}
	y, m, d := v.Time.Date()
	start := time.Date(y, m, d, 0, 0, 0, 0, v.Time.Location())
	if start.Day() != d { // the clocks skipped midnight
		_, start = start.ZoneBounds()
	}
	return start
}

// End is the last millisecond of the value.
func (v Value) End() time.Time {
	if v.HasTime {
		return v.Time
	}
	return Day(v.Time.AddDate(0, 0, 1)).Start().Add(-time.Millisecond)
}

// Day is the whole day in which t falls.
func Day(t time.Time) Value {
	y, m, d := t.Date()
	return Value{Time: time.Date(y, m, d, 12, 0, 0, 0, t.Location())}
}

var (
	offset     = regexp.MustCompile(`^([+-]\d{1,4}) ?([mhdw])$`)
	ago        = regexp.MustCompile(`^(\d{1,4}) (minute|hour|day|week)s? ago$`)
	dayOrMonth = regexp.MustCompile(`^\d{1,2}[/.-]\d{1,2}([/.-]\d{2,4})?$`)
)

const forms = "use 2027-01-15, 2027-01-15T09:30, epoch milliseconds, today, tomorrow, a weekday, last monday, this week, last week or +3d"

// Parse reads text in the zone of now. A weekday is the next such day, today included, and "last
// monday" is the latest one before today. "this week" and "last week" stand for their Monday.
func Parse(text string, now time.Time) (Value, error) { return parse(text, now, +1) }

// ParsePast is [Parse] for a date that looks back: a weekday is the latest such day, today included.
func ParsePast(text string, now time.Time) (Value, error) { return parse(text, now, -1) }

// AtEnd returns text that stands for the last day of the week that text names, as a deadline
// or the end of a range should. Any other text is returned as it is.
func AtEnd(text string) string {
	if clean := tidy(text); clean == "this week" || clean == "last week" {
		return "end of " + clean
	}
	return text
}

func tidy(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// parse looks for a weekday in steps of one day ahead (+1) or back (-1).
func parse(text string, now time.Time, step int) (Value, error) {
	clean := tidy(text)
	if v, ok := relative(clean, now, step); ok {
		return v, nil
	}
	if v, ok := calendar(strings.ToUpper(clean), now.Location()); ok {
		return v, nil
	}
	ms, err := strconv.ParseUint(clean, 10, 63)
	switch {
	case err == nil && (ms == 0 || ms >= 1e11 && ms < 1e14):
		return Value{Time: time.UnixMilli(int64(ms)).In(now.Location()), HasTime: true}, nil
	case err == nil:
		return Value{}, fmt.Errorf("%.200q is not a date in epoch milliseconds, which have 13 digits (multiply seconds by 1000); %s", text, forms)
	case dayOrMonth.MatchString(clean):
		return Value{}, fmt.Errorf("%.200q is ambiguous, since either the day or the month may come first; %s", text, forms)
	}
	return Value{}, fmt.Errorf("%.200q is not a date; %s", text, forms)
}

func relative(text string, now time.Time, step int) (Value, bool) {
	inDays := func(n int) (Value, bool) { return Day(Day(now).Time.AddDate(0, 0, n)), true }
	sinceMonday := int(now.Weekday()+6) % 7
	switch text {
	case "now":
		return Value{Time: now, HasTime: true}, true
	case "today":
		return inDays(0)
	case "tomorrow":
		return inDays(1)
	case "yesterday":
		return inDays(-1)
	case "this week":
		return inDays(-sinceMonday)
	case "last week":
		return inDays(-sinceMonday - 7)
	case "end of this week":
		return inDays(-sinceMonday + 6)
	case "end of last week":
		return inDays(-sinceMonday - 1)
	}
	days := 0
	name, last := strings.CutPrefix(text, "last ")
	if last {
		days, step = -1, -1
	}
	for range 7 {
		weekday := strings.ToLower(Day(now).Time.AddDate(0, 0, days).Weekday().String())
		if len(name) >= 3 && strings.HasPrefix(weekday, name) {
			return inDays(days)
		}
		days += step
	}
	if found := ago.FindStringSubmatch(text); found != nil {
		text = "-" + found[1] + found[2][:1]
	}
	found := offset.FindStringSubmatch(text)
	if found == nil {
		return Value{}, false
	}
	count, _ := strconv.Atoi(found[1]) // the pattern admits only digits
	switch found[2] {
	case "d":
		return inDays(count)
	case "w":
		return inDays(7 * count)
	case "h":
		count *= 60
	}
	return Value{Time: now.Add(time.Duration(count) * time.Minute), HasTime: true}, true
}

func calendar(text string, zone *time.Location) (Value, bool) {
	for _, layout := range []string{"2006-1-2", "2006/1/2"} {
		if t, err := time.ParseInLocation(layout+" 15", text+" 12", zone); err == nil {
			return Day(t), true
		}
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return Value{Time: t.In(zone), HasTime: true}, true
		}
	}
	return Value{}, false
}
