package sprint

import (
	"maps"
	"slices"
	"time"
)

// span is a run of whole days, each as its midnight in UTC.
type span struct{ first, last time.Time }

func dayOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func (s span) String() string {
	return s.first.Format(time.DateOnly) + " to " + s.last.Format(time.DateOnly)
}

func (s span) distance(day time.Time) time.Duration { return max(s.first.Sub(day), day.Sub(s.last), 0) }

// overlaps lets one sprint begin on the day that another ends.
func (s span) overlaps(o span) bool { return s.first.Before(o.last) && o.first.Before(s.last) }

// from returns the same days of the calendar, beginning in another year.
func (s span) from(year int) span {
	years := year - s.first.Year()
	return span{s.first.AddDate(years, 0, 0), s.last.AddDate(years, 0, 0)}
}

// nearest returns the same days in the year that brings them closest to a day.
func (s span) nearest(day time.Time) span {
	best := s.from(day.Year())
	for _, other := range []span{s.from(day.Year() - 1), s.from(day.Year() + 1)} {
		if other.distance(day) < best.distance(day) {
			best = other
		}
	}
	return best
}

// entry is a sprint while its dates are worked out.
type entry struct {
	*Sprint
	name
}

func (e entry) lacksYear() bool { return e.byName && !e.hasYear }

// schedule gives each list its days. A name that can be read both ways follows its siblings, and else the preferred order.
func schedule(lists []List, preferred order, today time.Time) []Sprint {
	sprints, entries := make([]Sprint, len(lists)), make([]entry, len(lists))
	proven := map[string]*[2]bool{} // for each folder, the orders that one of its names demands
	for i, list := range lists {
		sprints[i].List = list
		entries[i] = entry{&sprints[i], readName(list.Name)}
		if proven[list.folder()] == nil {
			proven[list.folder()] = new([2]bool)
		}
		if orders := slices.Collect(maps.Keys(entries[i].spans)); len(orders) == 1 {
			proven[list.folder()][orders[0]] = true
		}
	}
	series := map[[2]string][]entry{}
	for _, e := range entries {
		o, demanded := preferred, proven[e.folder()]
		if _, possible := e.spans[o]; !possible || len(e.spans) == 2 && demanded[o.other()] && !demanded[o] {
			o = o.other()
		}
		if !e.Start.IsZero() && !e.End.IsZero() {
			e.span = span{dayOf(e.Start), dayOf(e.End)}
		} else if e.span, e.byName = e.spans[o]; !e.byName {
			continue
		}
		if e.number == 0 {
			inferYears([]entry{e}, today)
		} else {
			key := [2]string{e.folder(), e.series}
			series[key] = append(series[key], e)
		}
	}
	for _, siblings := range series {
		inferYears(siblings, today)
	}
	return sprints
}

// inferYears dates numbered siblings so that each follows the one before, which keeps last year's sprint in last year.
// It counts from the latest whose year is known, or else from the latest of all, put as near to today as it can be.
func inferYears(siblings []entry, today time.Time) {
	slices.SortFunc(siblings, func(a, b entry) int { return a.number - b.number })
	if len(slices.CompactFunc(slices.Clone(siblings), func(a, b entry) bool { return a.number == b.number })) < len(siblings) {
		for _, e := range siblings { // the numbers start again, so they give no order
			inferYears([]entry{e}, today)
		}
		return
	}
	anchor := len(siblings) - 1
	for anchor >= 0 && siblings[anchor].lacksYear() {
		anchor--
	}
	if anchor < 0 {
		anchor = len(siblings) - 1
		siblings[anchor].span = siblings[anchor].nearest(today)
	}
	for i := anchor + 1; i < len(siblings); i++ {
		e, before := siblings[i], siblings[i-1].first
		if e.span = e.from(before.Year()); e.first.Before(before) {
			e.span = e.from(before.Year() + 1)
		}
	}
	for i := anchor - 1; i >= 0; i-- {
		e, after := siblings[i], siblings[i+1].first
		if !e.lacksYear() {
			continue
		}
		if e.span = e.from(after.Year()); e.first.After(after) {
			e.span = e.from(after.Year() - 1)
		}
	}
}
