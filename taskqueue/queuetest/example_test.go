package queuetest_test

import (
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
)

// A backend that cannot express a case gives its name, and the reason, in Suite.Skip.
func ExampleCases() {
	for _, name := range queuetest.Cases() {
		if strings.HasPrefix(name, "Wiki/") {
			fmt.Println(name)
		}
	}
	// Output:
	// Wiki/PageLimitsHold
	// Wiki/PagesAreFound
	// Wiki/PagesAreUpdated
	// Wiki/PagesFormATree
}
