package crew_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A runner gives each task to a function. The first attempt fails, and the second is told why.
// Afterwards a person reads what each attempt printed.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "crew"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	owner := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"})).Owner()
	list := must(must(store.Admin(ctx, owner)).AddList(ctx, sqlboard.NewList{Name: "Development", Key: "DEV"}))
	board := must(store.Board(ctx, owner, taskqueue.Policy{Backoff: -1}))
	must(board.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: "Fix the login page"}))

	must(crew.Runner{
		Board: board, Journal: store.Journal(), Request: taskqueue.ClaimRequest{ListID: list.ID}, StateDir: dir,
		Prompt: "{{.Title}}{{with .LastFailure}} ({{.}}){{end}}",
		Func: func(_ context.Context, job *crew.Job) (summary string, _ error) {
			job.Report("editing login.go", journal.Usage{CostUSD: 0.25})
			if job.Claim.Attempt == 1 {
				return "", errors.New("it does not compile")
			}
			fmt.Fprint(job, "Asked to: ", job.Prompt)
			return "Fixed.", nil
		},
	}.Run(ctx))

	desk := crew.Desk{Board: board, Journal: store.Journal()}
	err := desk.Log(ctx, "DEV-1", 0, func(entry crew.LogEntry) error {
		fmt.Printf("%d, %s, $%.2f: %s\n%s", entry.Attempt.Number, entry.Attempt.Outcome, entry.Attempt.CostUSD, entry.Attempt.Detail, entry.Output.Text)
		return nil
	})
	if err != nil {
		log.Panic(err)
	}
	// Output:
	// 1, failed, $0.25: the work failed: it does not compile
	// 2, completed, $0.25: Fixed.
	// Asked to: Fix the login page (the work failed: it does not compile)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
