package richtext_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
)

func ExampleRuns() {
	runs, err := richtext.Runs(context.Background(), "**Shipped**, @ana", richtext.Options{
		Markdown: true,
		Members: func(context.Context) ([]clickup.User, error) { // as a rule, a resolver's Members method
			return []clickup.User{{ID: 11, Username: "Ana"}}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.Marshal(runs)
	fmt.Println(string(text))
	fmt.Println(richtext.Markdown(runs))
	// Output:
	// [{"text":"Shipped","attributes":{"bold":true}},{"text":", "},{"type":"tag","user":{"id":11}}]
	// **Shipped**, <@11>
}
