package paragraph

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestArrived(t *testing.T) {
	for _, c := range []struct {
		before, more, after string
		want                bool
	}{
		{"Plan", "Note 1", "Plan\n\nNote 1", true},
		{"Plan", "Note 1", "Plan\n\nNote 2", false},
		{"Done", "Done", "Done", false},
		{"", "1. a\n1. *b*\n- [x] c<br>\n```golang\nd\n```", "1.  a\n2.  _b_\n*   c\n```go\nd\n```", true},
		{"", "See https://example.com", "See [https://example.com](https://example.com)", true},
		{"Plan", "---", "Plan\n\n* * *", true},
		{"Plan", "🎉", "Plan", false},
	} {
		assert.Equal(t, c.want, Arrived(c.before, c.more, c.after), c)
	}
}
