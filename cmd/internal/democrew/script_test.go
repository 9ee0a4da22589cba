package democrew

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The chores never run out, so a task that ranks no higher would wait for ever, and the release with it.
func TestThePlanComesBeforeTheChores(t *testing.T) {
	assert.Equal(t, "low", chore(0).Priority)
	for _, part := range script() {
		if part.Type != "Approval" {
			assert.Contains(t, []string{"urgent", "high", "normal"}, part.Priority, part.Title)
		}
	}
}
