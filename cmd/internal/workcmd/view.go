package workcmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// attemptRow is an attempt, with the fields that only a reader needs.
type attemptRow struct {
	journal.Attempt
	Worker string `json:"worker"`
	Took   string `json:"took"`
	Tokens int64  `json:"tokens,omitzero"`
	Cost   string `json:"cost,omitzero"`
}

func viewAttempt(a journal.Attempt, zone *time.Location) attemptRow {
	row := attemptRow{Attempt: a, Worker: a.Worker(), Took: roughly(a.Elapsed(time.Now())), Tokens: a.InputTokens + a.OutputTokens, Cost: dollars(a.CostUSD)}
	for _, moment := range []*time.Time{&row.Started, &row.Ended, &row.StepStarted, &row.LastOutput} {
		*moment = moment.Truncate(time.Millisecond).In(zone)
	}
	return row
}

// roughly is a length of time to the second, or from an hour on to the minute.
func roughly(d time.Duration) string {
	switch {
	case d < time.Second:
		return "0 s"
	case d < time.Hour:
		return duration.Format(d.Truncate(time.Second))
	}
	return duration.Format(d.Truncate(time.Minute))
}

// dollars is empty for nothing, since that is what a CLI without prices reports.
func dollars(amount float64) string {
	switch {
	case amount == 0:
		return ""
	case amount < 0.01:
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func describePause(reason string, until time.Time, zone *time.Location) string {
	if until.IsZero() {
		return "Paused until `work resume`: " + reason
	}
	return fmt.Sprintf("Paused until %s: %s", until.In(zone).Format(time.DateTime), reason)
}

// table lays rows out for a person, whatever the output flags say. It has no newline at its end.
func table[T any](rows []T, width int, columns string) string {
	var text strings.Builder
	result, err := tool.RowsOf(rows...)
	if err == nil {
		result.Columns = strings.Split(columns, ",")
		err = result.Print(context.Background(), &text, compact.Options{Width: width})
	}
	if err != nil {
		return err.Error()
	}
	return strings.TrimRight(text.String(), "\n")
}
