package sprint

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/match"
)

// order is how a date such as 2/5 is read.
type order int

const (
	monthFirst order = iota
	dayFirst
)

func (o order) other() order { return 1 - o }

// name is what a list's name says.
type name struct {
	spans   map[order]span // under each order that makes sense of it
	hasYear bool
	series  string // the words before its number, which its siblings share
	number  int    // 0 if it has none
}

// Each form has the parts of the first day (y1, m1, d1) and of the last (y2, m2, d2). In the form
// that has only numbers, m is the one that is written first.
var forms = sync.OnceValue(func() (forms []*regexp.Regexp) {
	parts := strings.NewReplacer(
		"TO", `\s*(?:[-‐‑–—~→]+|->|to|through|until)\s*`,
		"MONTH", `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`,
		"TH", `(?:st|nd|rd|th|\.)?`,
		"NN", `\d\d?`, "YYYY", `20\d\d`,
	)
	for _, form := range []string{
		`(?P<y1>YYYY)[-/.](?P<m1>NN)[-/.](?P<d1>NN)(?:TO|/)(?:(?P<y2>YYYY)[-/.])?(?P<m2>NN)[-/.](?P<d2>NN)`,
		`(?P<m1>NN)[/.](?P<d1>NN)(?:[/.](?P<y1>YYYY|\d\d)?)?TO(?P<m2>NN)[/.](?P<d2>NN)(?:(?:[/.]|,? )(?P<y2>YYYY)|[/.](?P<y2>\d\d))?`,
		`(?P<m1>MONTH)\.? ?(?P<d1>NN)TH(?:,? (?P<y1>YYYY))?TO(?:(?P<m2>MONTH)\.? ?)?(?P<d2>NN)TH(?:,? (?P<y2>YYYY))?`,
		`(?P<d1>NN)TH(?: ?(?P<m1>MONTH)\.?(?:,? (?P<y1>YYYY))?)?TO(?P<d2>NN)TH ?(?P<m2>MONTH)\.?(?:,? (?P<y2>YYYY))?`,
	} {
		forms = append(forms, regexp.MustCompile(`(?:^|[^\pL\d])(`+parts.Replace(form)+`)(?:$|[^\pL\d])`))
	}
	return forms
})

const bareNumbers = 1 // the index of the one form whose order is in doubt

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\D*)(\d{1,4})\b`) })

func readName(text string) (n name) {
	text = match.Fold(text)
	for i, form := range forms() {
		at := findDates(form, text)
		if at == nil {
			continue
		}
		part := map[string]int{}
		for group, key := range form.SubexpNames() {
			if key != "" && at[2*group] >= 0 {
				part[key] = valueOf(text[at[2*group]:at[2*group+1]])
			}
		}
		n.spans, n.hasYear = map[order]span{}, part["y1"]+part["y2"] > 0
		for _, o := range []order{monthFirst, dayFirst} {
			month, day := "m", "d"
			if o == dayFirst && i == bareNumbers {
				month, day = day, month
			}
			first := written{part["y1"], cmp.Or(part[month+"1"], part[month+"2"]), part[day+"1"]}
			last := written{part["y2"], cmp.Or(part[month+"2"], part[month+"1"]), part[day+"2"]}
			if s, ok := between(first, last); ok {
				n.spans[o] = s
			}
		}
		if len(n.spans) > 0 {
			text = text[:at[2]]
			break
		}
	}
	if found := numbered().FindStringSubmatch(text); found != nil {
		n.series, n.number = found[1], valueOf(found[2])
	}
	return n
}

// findDates returns the match that starts last, so that "Sprint 3 - 4 Jan - 17 Jan" does not begin on the 3rd.
func findDates(form *regexp.Regexp, text string) []int {
	var last []int
	for from := 0; ; {
		at := form.FindStringSubmatchIndex(text[from:])
		if at == nil {
			return last
		}
		for i := range at {
			if at[i] >= 0 {
				at[i] += from
			}
		}
		if last != nil && at[3] <= last[3] { // only the end of the same dates
			return last
		}
		word := strings.IndexByte(text[at[2]:], ' ')
		if word < 0 {
			return at
		}
		last, from = at, at[2]+word
	}
}

// valueOf reads digits, or the name of a month. Any other word is -1.
func valueOf(text string) int {
	if month, ok := date.Month(text); ok {
		return int(month)
	}
	number, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return number
}

// written is a day as a name gives it. Its year may be 0, or have two digits.
type written struct{ year, month, day int }

func (w written) in(year int) (time.Time, bool) {
	t := time.Date(year, time.Month(w.month), w.day, 0, 0, 0, 0, time.UTC)
	return t, int(t.Month()) == w.month && t.Day() == w.day
}

// between returns the days from first to last, if they are few enough for a sprint.
func between(first, last written) (span, bool) {
	const leapYear, longest = 2000, 70 * 24 * time.Hour
	wraps := 0
	if last.month < first.month {
		wraps = 1
	}
	year := leapYear
	switch {
	case first.year > 0:
		year = 2000 + first.year%100
	case last.year > 0:
		year = 2000 + last.year%100 - wraps
	}
	from, fromExists := first.in(year)
	to, toExists := last.in(year + wraps)
	return span{from, to}, fromExists && toExists && !to.Before(from) && to.Sub(from) <= longest
}
