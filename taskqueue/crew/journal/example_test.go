package journal_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// The morning after: what did each hour of the night finish, and at what cost?
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "journal"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "crew.db"), sqlite.Options{}))
	defer store.Close()

	// A runner writes these.
	midnight := time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC)
	for i, outcome := range []journal.Outcome{journal.Failed, journal.Completed, journal.Completed} {
		started := midnight.Add(time.Duration(i) * 25 * time.Minute)
		err := store.Journal().SaveAttempt(ctx, journal.Attempt{
			ID: fmt.Sprint(i), ListID: "list_1", Outcome: outcome,
			Started: started, Ended: started.Add(20 * time.Minute), Usage: journal.Usage{CostUSD: 0.4},
		}, nil)
		if err != nil {
			log.Panic(err)
		}
	}

	for _, hour := range must(store.Journal().Totals(ctx, []string{"list_1"}, midnight, time.Hour, 2)) {
		fmt.Printf("%s: %d of %d completed, $%.2f\n", hour.From.Format("15:04"), hour.Completed, hour.Attempts, hour.CostUSD)
	}
	// Output:
	// 00:00: 1 of 2 completed, $0.80
	// 01:00: 1 of 1 completed, $0.40
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
