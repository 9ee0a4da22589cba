// Command embed uses the client as a library: it prints a list's overdue tasks.
//
//	CLICKUP_TOKEN=pk_… go run ./examples/embed "Sprint 12"
package main

import (
	"context"
	"io"
	"log"
	"os"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: embed LIST")
	}
	if err := printOverdue(context.Background(), os.Stdout, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func printOverdue(ctx context.Context, out io.Writer, list string) error {
	client, err := clickup.New(clickup.Config{Token: os.Getenv("CLICKUP_TOKEN"), BaseURL: os.Getenv("CLICKUP_API_URL")})
	if err != nil {
		return err
	}
	names := resolve.New(client, resolve.Config{Workspace: os.Getenv("CLICKUP_WORKSPACE")})
	listID, err := names.List(ctx, list)
	if err != nil {
		return err
	}
	today, err := names.Date(ctx, "today")
	if err != nil {
		return err
	}

	table, err := compact.NewWriter(out, compact.Options{Fields: []string{"id", "name", "assignees", "late"}})
	if err != nil {
		return err
	}
	for task, err := range client.Tasks.List(listID, clickup.TaskQuery{DueBefore: today.Start()}).All(ctx) {
		if err != nil {
			return err
		}
		if task.Status.Type == "done" { // ClickUp hides only closed tasks
			continue
		}
		late := compact.Cell{Key: "late", Text: time.Since(task.DueDate.Time).Round(time.Hour).String()}
		if err := table.Write(compact.Row{JSON: task.JSON(), Computed: []compact.Cell{late}}); err != nil {
			return err
		}
	}
	return table.Close()
}
