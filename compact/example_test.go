package compact_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/clickcrew/clickcrew/compact"
)

func ExampleWriter() {
	w, err := compact.NewWriter(os.Stdout, compact.Options{Format: compact.Table, Fields: []string{"id", "status", "assignees"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range []string{
		`{"id": "86a1", "status": {"status": "in progress"}, "assignees": [{"username": "Ana"}, {"username": "Bo"}]}`,
		`{"id": "86a2", "status": {"status": "to do"}, "assignees": []}`,
	} {
		if err := w.Write(compact.Row{JSON: json.RawMessage(task)}); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id    status       assignees
	// 86a1  in progress  Ana, Bo
	// 86a2  to do        -
}

func ExampleFlatten() {
	task := json.RawMessage(`{"id": "86a1", "custom_id": null, "assignees": [{"email": "ana@example.com"}]}`)
	record := compact.Flatten(compact.Row{JSON: task}, compact.Options{Fields: []string{"id", "custom_id?", "assignees.email"}})
	text, _ := json.Marshal(record)
	fmt.Println(string(text))
	// Output: {"id":"86a1","assignees.email":"ana@example.com"}
}
