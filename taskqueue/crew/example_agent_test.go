package crew_test

import (
	"encoding/json"
	"fmt"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// An agent CLI of your own needs a command line, and a reader for the events that it prints.
func ExampleAgent() {
	agent := crew.Agent{
		Name: "acme", Program: "acme-agent", ReportsCost: true,
		Prepare: func(launch crew.Launch) (crew.Invocation, error) {
			return crew.Invocation{Args: append([]string{"--json", "--mcp", launch.Tools.URL}, launch.Args...)}, nil
		},
		NewReader: func() crew.EventReader {
			return func(line []byte, progress *crew.Progress) string {
				var event struct {
					Text string
					Cost float64
				}
				if json.Unmarshal(line, &event) != nil {
					return string(line)
				}
				progress.Action, progress.Summary, progress.Usage.CostUSD = event.Text, event.Text, event.Cost
				return event.Text
			}
		},
	}

	read, progress := agent.NewReader(), crew.Progress{}
	fmt.Println(read([]byte(`{"text": "Fixed the login page.", "cost": 0.12}`), &progress))
	fmt.Println(progress.Usage.CostUSD)
	// Output:
	// Fixed the login page.
	// 0.12
}
