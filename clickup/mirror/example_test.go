package mirror_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
)

func Example() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "mirrors")
	check(err)
	defer os.RemoveAll(dir)

	mirrors, err := mirror.NewSet(mirror.Config{Dir: dir, Client: clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()}})
	check(err)
	defer mirrors.Close()
	client := mirrors.Client()
	names := resolve.New(client, resolve.Config{})
	workspace, err := mirrors.Of(ctx, names)
	check(err)
	_, err = workspace.Sync(ctx, mirror.SyncOptions{})
	check(err)

	_, err = client.Tasks.Create(ctx, clickuptest.BacklogListID, clickup.TaskCreate{Name: "Open the café"})
	check(err)

	coverage, err := workspace.Refresh(ctx)
	check(err)
	results, err := workspace.Search(ctx, search.Query{Text: "cafe"}, names)
	check(err)
	for _, hit := range results.Hits {
		fmt.Println(hit.Kind, hit.Name, "in", hit.Place)
	}
	fmt.Println("partial:", coverage.Partial)
	// Output:
	// task Open the café in Engineering/Platform/Backlog
	// partial: false
}
