// Worker fills a list on a board in a SQLite file, and works through it three tasks at a time.
// Any number of copies can share the file, and no task goes to two of them.
//
//	go run ./examples/worker board.db "first task" "second task"
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: worker DATABASE [TITLE]...")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, os.Stdout, os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, path string, titles []string) error {
	store, err := sqlite.Open(ctx, path, sqlite.Options{})
	if err != nil {
		return err
	}
	defer store.Close()
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	if err != nil {
		return err
	}
	// For ClickUp, get the board from clickupboard.New. The rest stays the same.
	board, err := store.Board(ctx, workspace.Owner(), taskqueue.Policy{})
	if err != nil {
		return err
	}
	list, err := worktools.FindList(ctx, board, "Agent queue")
	if err != nil {
		return err
	}
	for _, title := range titles {
		if _, err := board.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: title}); err != nil {
			return err
		}
	}

	return taskqueue.Worker{
		Claimer:  board,
		Request:  taskqueue.ClaimRequest{ListID: list.ID, Agent: "word counter"},
		Parallel: 3,
		Do: func(_ context.Context, claim taskqueue.Claim) (summary string, err error) {
			return fmt.Sprintf("The title has %d words.", len(strings.Fields(claim.Task.Title))), nil
		},
		Report: func(o taskqueue.Outcome) { fmt.Fprintln(out, o.Claim.Task.Key, o.Ending) },
	}.Run(ctx)
}
