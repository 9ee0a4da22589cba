package crew

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// LogEntry is news of one attempt: that it has begun, what more it has printed, or that it is over.
type LogEntry struct {
	Attempt journal.Attempt
	Output  journal.Output
	First   bool  // no earlier entry was about this attempt
	Skipped int64 // how many bytes before Output are only in the log file
}

// Log calls show for each of a task's attempts, oldest first, with its output. If follow is above zero it then looks
// again that often, and shows what is new, until the task's latest attempt is over. With none so far it waits for one.
// Once it has begun to follow, it waits out an outage of the journal.
func (d Desk) Log(ctx context.Context, task string, follow time.Duration, show func(LogEntry) error) error {
	_, query, err := d.findTask(ctx, task)
	if err != nil {
		return err
	}
	reader := logReader{desk: d, query: query, next: map[string]int64{}, over: map[string]bool{}}
	for first := true; ; first = false {
		entries, ended, readErr := reader.read(ctx)
		for _, entry := range entries {
			if err := show(entry); err != nil {
				return err
			}
		}
		if follow <= 0 || ended || readErr != nil && first {
			return readErr
		}
		if err := sleep.For(ctx, follow); err != nil {
			return err
		}
	}
}

// logReader remembers how far each of a task's attempts has been read.
type logReader struct {
	desk  Desk
	query journal.Query
	next  map[string]int64
	over  map[string]bool
}

// read returns what is new, also beside an error, and whether the latest attempt is over.
func (r logReader) read(ctx context.Context) (entries []LogEntry, ended bool, _ error) {
	attempts, err := r.desk.oldestFirst(ctx, r.query)
	if err != nil {
		return nil, false, err
	}
	for _, attempt := range attempts {
		if r.over[attempt.ID] {
			continue
		}
		from, seen := r.next[attempt.ID]
		output, err := r.desk.Journal.Output(ctx, attempt.ID, from)
		if err != nil {
			return entries, false, err
		}
		r.next[attempt.ID], r.over[attempt.ID] = output.Next, !attempt.Ended.IsZero() || attempt.RunnerGone
		if !seen || output.Text != "" || r.over[attempt.ID] {
			entries = append(entries, LogEntry{Attempt: attempt, Output: output, First: !seen, Skipped: output.From - from})
		}
	}
	return entries, len(attempts) > 0 && r.over[attempts[len(attempts)-1].ID], nil
}
