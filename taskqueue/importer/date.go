package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// DateOrder says which of the numbers in a date such as 03/04/2027 is which.
type DateOrder string

// The orders. A date that begins with a year of four digits, or names its month, is read the same under all.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
	YearFirst  DateOrder = "ymd"
)

func (o DateOrder) validate() error {
	if !slices.Contains([]DateOrder{"", DayFirst, MonthFirst, YearFirst}, o) {
		return taskqueue.Invalidf("%q is not a date order: use dmy, mdy or ymd", o)
	}
	return nil
}

// date returns a cell as a plan takes it. clock is the cell beside it that has the time of day, if there is one.
func (v values) date(cell value, clock string) string {
	if cell.text == "" {
		return ""
	}
	text := cell.text
	if clock != "" && v.format != ClickUpExport {
		text += " " + clock
	}
	day, err := readDate(text, v.order, v.now, v.format == LinearExport)
	if err != nil {
		v.fault(fmt.Errorf("%s: %w", cell.header, err))
		return ""
	}
	if v.format == ClickUpExport && day.HasTime {
		day = wholeDayInClickUp(day, clock)
	}
	if day.HasTime {
		return day.Time.Format(time.RFC3339)
	}
	return day.Time.Format(time.DateOnly)
}

// wholeDayInClickUp undoes ClickUp's way of keeping a day with no time: as 04:00, in the zone that the date's text shows.
func wholeDayInClickUp(stored date.Value, text string) date.Value {
	local := stored.Time
	if clock := clockPattern().FindStringSubmatch(match.Fold(text)); clock != nil {
		local = local.In(cmp.Or(zoneOf(clock[5]), local.Location()))
	}
	if hour, minute, second := local.Clock(); hour == 4 && minute == 0 && second == 0 {
		return date.Day(local)
	}
	return stored
}

var (
	// Its groups are the hour, minute, second, half of the day and zone.
	clockPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:,? at |,? |t)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?((?:z|gmt|utc)?(?:[+-]\d\d?(?::?\d\d)?)?)(?: \(.*\))?$`)
	})
	offsetPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([+-])(\d\d?):?(\d\d)?$`) })
	wordPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(?:st|nd|rd|th|er)?|\pL+`) })
)

// readDate reads a date as people, spreadsheets and trackers write it. They write a day with no time as
// its midnight, so that is a whole day too, unless it has a zone. With onlyDays, every midnight is.
func readDate(text string, order DateOrder, now time.Time, onlyDays bool) (date.Value, error) {
	calendar := match.Fold(text)
	clock := clockPattern().FindStringSubmatch(calendar)
	if clock != nil {
		calendar = strings.TrimSuffix(calendar, clock[0])
	}
	day, err := readDay(calendar, order, now)
	if err != nil {
		return day, fmt.Errorf("%s %w", quote(text), err)
	}
	if clock == nil {
		return day, nil
	}
	hour, minute, second, zone := number(clock[1]), number(clock[2]), number(clock[3]), zoneOf(clock[5])
	if hour > 23 || minute > 59 || second > 59 || clock[4] != "" && hour > 12 {
		return day, fmt.Errorf("%s has a time that no day has", quote(text))
	}
	switch clock[4] {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	if hour+minute+second == 0 && (zone == nil || onlyDays) {
		return day, nil
	}
	year, month, dayOfMonth := day.Time.Date()
	instant := time.Date(year, month, dayOfMonth, hour, minute, second, 0, cmp.Or(zone, now.Location()))
	if onlyDays && instant.Equal(instant.Truncate(24*time.Hour)) { // midnight in UTC, shown in another zone
		return date.Day(instant.UTC()), nil
	}
	return date.Value{Time: instant, HasTime: true}, nil
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // none is 0
	return n
}

// zoneOf reads "z", "gmt+5:30" or "-0800". It returns nil for "".
func zoneOf(text string) *time.Location {
	if offset := offsetPattern().FindStringSubmatch(text); offset != nil {
		return time.FixedZone("", number(offset[1]+"1")*(number(offset[2])*3600+number(offset[3])*60))
	}
	if text != "" {
		return time.UTC
	}
	return nil
}

var (
	errNoDate    = errors.New("is not a date: write it as 2027-01-15")
	errNoYear    = errors.New("has no year: write it as 2027-01-15")
	errAmbiguous = errors.New("is ambiguous: add --date-order dmy if the day comes first, or --date-order mdy if the month does")
)

// joiningWords stand between the parts of a long date.
var joiningWords = []string{"of", "de", "年", "月", "日", "년", "월", "일"}

func readDay(text string, order DateOrder, now time.Time) (date.Value, error) {
	if day, ok := packedDay(text, now.Location()); ok {
		return day, nil
	}
	if day, err := date.Parse(text, now); err == nil {
		return day, nil
	}
	var numbers []string
	var month time.Month
	for _, word := range wordPattern().FindAllString(text, 8) {
		if named, ok := monthOf(word); ok && month == 0 {
			month = named
		} else if word[0] <= '9' {
			numbers = append(numbers, strings.TrimRight(word, "dehnrst"))
		} else if !isWeekday(word) && !slices.Contains(joiningWords, word) {
			return date.Value{}, errNoDate
		}
	}
	on := func(year string, month time.Month, day string) (date.Value, error) {
		t := time.Date(fullYear(year), month, number(day), 12, 0, 0, 0, now.Location())
		if len(year) != 2 && len(year) != 4 || t.Month() != month || t.Day() != number(day) {
			return date.Value{}, errNoDate
		}
		return date.Day(t), nil
	}
	switch parts := len(numbers) + min(int(month), 1); {
	case parts == 2 && !slices.ContainsFunc(numbers, func(n string) bool { return len(n) > 2 }):
		return date.Value{}, errNoYear
	case parts != 3:
		return date.Value{}, errNoDate
	case month != 0 && len(numbers[0]) == 4:
		return on(numbers[0], month, numbers[1])
	case month != 0:
		return on(numbers[1], month, numbers[0])
	case len(numbers[0]) == 4 || order == YearFirst:
		return on(numbers[0], time.Month(number(numbers[1])), numbers[2])
	}
	dayFirst, dayErr := on(numbers[2], time.Month(number(numbers[1])), numbers[0])
	monthFirst, monthErr := on(numbers[2], time.Month(number(numbers[0])), numbers[1])
	fitsDayFirst, fitsMonthFirst := dayErr == nil, monthErr == nil
	switch {
	case !fitsDayFirst && !fitsMonthFirst:
		return date.Value{}, errNoDate
	case order == DayFirst && !fitsDayFirst, order == MonthFirst && !fitsMonthFirst:
		return date.Value{}, fmt.Errorf("is not a date with --date-order %s", order)
	case order == DayFirst || !fitsMonthFirst:
		return dayFirst, nil
	case order == MonthFirst || !fitsDayFirst || dayFirst.Time.Equal(monthFirst.Time):
		return monthFirst, nil
	}
	return date.Value{}, errAmbiguous
}

// packedDay reads a day that is one number: 20270115, or the count of days that a spreadsheet shows in an unformatted cell.
func packedDay(text string, zone *time.Location) (date.Value, bool) {
	const from1982, to2119 = 30_000, 80_000
	if days := number(text); days > from1982 && days < to2119 {
		return date.Day(time.Date(1899, time.December, 30+days, 12, 0, 0, 0, zone)), true
	}
	t, err := time.ParseInLocation("20060102 15", text+" 12", zone)
	return date.Day(t), err == nil && t.Year()/100 == 20
}

func fullYear(digits string) int {
	if len(digits) == 2 {
		return 2000 + number(digits)
	}
	return number(digits)
}

// otherMonths are the months in French, German and Spanish, since Jira writes them in its user's language.
var otherMonths = [12]string{
	"janvier jänner januar enero", "février februar febrero", "mars märz marzo", "avril abril", "mai mayo", "juin juni junio",
	"juillet juli julio", "août agosto", "septembre septiembre", "octobre oktober octubre", "novembre noviembre", "décembre dezember diciembre",
}

func monthOf(word string) (time.Month, bool) {
	if month, ok := date.Month(word); ok || len(word) < 3 || word == "jui" { // which begins both juin and juillet
		return month, ok
	}
	i := slices.IndexFunc(otherMonths[:], func(names string) bool { return strings.Contains(" "+names, " "+word) })
	return time.Month(i + 1), i >= 0
}

func isWeekday(word string) bool {
	return len(word) >= 3 && strings.Contains(" monday tuesday wednesday thursday friday saturday sunday", " "+word)
}
