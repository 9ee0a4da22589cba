package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

func ExampleScan() {
	server := clickuptest.New()
	server.AddTask(clickuptest.BacklogListID, clickuptest.Task{Name: "Tidy up", Description: "Port the parser to C++."})
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: server.Transport()})
	if err != nil {
		log.Fatal(err)
	}
	finder := tasksearch.New(client, resolve.New(client, resolve.Config{}))

	scanned, err := search.Scan(context.Background(), finder, search.Query{Text: "c++ pars"}, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range scanned.Hits {
		fmt.Printf("%s in %s: %s\n", hit.Name, hit.Place, hit.Snippet)
	}
	fmt.Println("every task was searched:", scanned.Whole)
	// Output:
	// Tidy up in Platform/Backlog: Port the parser to C++.
	// every task was searched: true
}
