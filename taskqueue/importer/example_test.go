package importer_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A file with headers and statuses of its own is imported twice. The second time, only its new row is created.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "importer"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	editor := plan.Editor{Board: must(store.Board(ctx, must(workspace, err).Owner(), taskqueue.Policy{}))}

	file := "Job;Status;Due;Room\nPaint;Waiting;03/04/2027;Hall\n"
	opts := importer.Options{Map: []string{"Job=title", "Waiting=Backlog"}, DateOrder: importer.DayFirst}
	must(importer.Import(ctx, editor, "Agent queue", strings.NewReader(file), opts))

	file += "Hang pictures;Todo;10/04/2027;Hall\n"
	result := must(importer.Import(ctx, editor, "Agent queue", strings.NewReader(file), opts))
	for i, task := range result.Tasks {
		fmt.Println(result.Batch.Rows[i].Key, result.Batch.Rows[i].Outcome, task.Title, task.State, task.Due)
	}
	fmt.Println("Unused:", result.Unused)
	// Output:
	// AQ-1 already Paint Backlog 2027-04-03
	// AQ-2 done Hang pictures Todo 2027-04-10
	// Unused: [Room]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
