package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// span is a stretch of time that the chart can cover, cut into periods.
type span struct {
	Name    string // in the URL
	Label   string
	period  time.Duration
	periods int
	format  string // of a period's start
}

var spans = []span{
	{"hour", "Hour", 2 * time.Minute, 30, "15:04"},
	{"day", "24 hours", time.Hour, 24, "Mon 15:04"},
	{"month", "30 days", 24 * time.Hour, 30, "2 Jan"},
}

// chart has a bar for the tasks finished in each period, and a line for the cost so far. Both sides are 100 units long.
type chart struct {
	Span     span
	Spans    []span
	Bars     []bar
	CostLine string // the points of a polyline
	Finished int
	AtLeast  bool // more were finished than were counted
	Cost     float64
	Tallest  int
	Start    string
}

type bar struct {
	X, Y, Width, Height float64
	Label               string
	finished            int
	cost                float64
}

// chart covers the span that the URL names. Otherwise it is a day, or the last hour if that is all there is to see.
func (v *visit) chart(ctx context.Context, listIDs []string, completions []taskqueue.Completion) (chart, error) {
	if i := slices.IndexFunc(spans, func(s span) bool { return s.Name == v.value("span") }); i >= 0 {
		return v.chartOf(ctx, spans[i], listIDs, completions)
	}
	day, err := v.chartOf(ctx, spans[1], listIDs, completions)
	if err != nil || day.Finished == 0 {
		return day, err
	}
	hour, err := v.chartOf(ctx, spans[0], listIDs, completions)
	if hour.Finished < day.Finished {
		return day, err
	}
	return hour, err
}

func (v *visit) chartOf(ctx context.Context, s span, listIDs []string, completions []taskqueue.Completion) (chart, error) {
	midnight := time.Date(v.now.Year(), v.now.Month(), v.now.Day(), 0, 0, 0, 0, v.Zone)
	from := midnight.Add(v.now.Sub(midnight).Truncate(s.period) - time.Duration(s.periods-1)*s.period)
	totals, err := v.console.Journal.Totals(ctx, listIDs, from, s.period, s.periods)
	if err != nil {
		return chart{}, err
	}
	c := chart{Span: s, Spans: spans, Bars: make([]bar, s.periods), Start: from.Format(s.format)}
	for _, completion := range completions {
		if !completion.At.Before(from) {
			c.Bars[min(int(completion.At.Sub(from)/s.period), s.periods-1)].finished++
		}
	}
	c.AtLeast = len(completions) == mostCompletions && completions[len(completions)-1].At.After(from)
	// The board knows of every agent's completions, but only of the latest. The journal knows of all the runners'.
	for i, total := range totals {
		b := &c.Bars[i]
		if c.AtLeast || b.finished == 0 && !knownSince(completions, total.From.Add(s.period)) {
			b.finished = max(b.finished, total.Completed)
		}
		b.cost = total.CostUSD
		b.Label = fmt.Sprintf("%s: %s, %s", total.From.In(v.Zone).Format(s.format), count(b.finished, "task"), money(b.cost))
		c.Finished, c.Cost, c.Tallest = c.Finished+b.finished, c.Cost+b.cost, max(c.Tallest, b.finished)
	}
	c.layOut()
	return c, nil
}

// knownSince reports whether the completions, the latest first, reach back to before a time.
func knownSince(completions []taskqueue.Completion, t time.Time) bool {
	return len(completions) > 0 && completions[len(completions)-1].At.Before(t)
}

func (c *chart) layOut() {
	const size, headroom, gap = 100, 0.95, 0.2
	step, spent := size/float64(len(c.Bars)), 0.0
	points := []string{"0,100"}
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Height = size * headroom * float64(b.finished) / float64(max(c.Tallest, 1))
		b.X, b.Y, b.Width = step*(float64(i)+gap/2), size-b.Height, step*(1-gap)
		spent += b.cost
		points = append(points, fmt.Sprintf("%.1f,%.1f", step*float64(i+1), size-size*headroom*spent/c.Cost))
	}
	if c.Cost > 0 {
		c.CostLine = strings.Join(points, " ")
	}
}
