package taskqueue_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func TestEstimatesReadAsTyped(t *testing.T) {
	for typed, want := range map[string]string{"4": "4 h", "4h": "4 h", "1.5": "1 h 30 m", "1h 30m": "1 h 30 m", "90m": "1 h 30 m", "": ""} {
		estimate, err := taskqueue.ParseEstimate(typed)
		require.NoError(t, err)
		assert.Equal(t, want, taskqueue.FormatEstimate(estimate))
	}
	for _, typed := range []string{"soon", "-1", "2d"} {
		_, err := taskqueue.ParseEstimate(typed)
		assert.ErrorIs(t, err, taskqueue.ErrInvalid)
		assert.ErrorContains(t, err, `"1h 30m"`)
	}
}

func TestLimitsAllowUpToTheLimit(t *testing.T) {
	var l taskqueue.Limits
	for name, check := range map[string]func(over int) error{
		"title":    func(over int) error { return l.ValidateTitle("title", strings.Repeat("é", 1000+over)) },
		"text":     func(over int) error { return l.ValidateComment(strings.Repeat("x", 1<<20+over)) },
		"estimate": func(over int) error { return l.ValidateEstimate(999*time.Hour + time.Duration(over)) },
		"request id": func(over int) error {
			return taskqueue.ClaimRequest{RequestID: strings.Repeat("x", 255+over)}.Validate(l)
		},
		"raised": func(over int) error {
			return taskqueue.Limits{Title: 2000}.ValidateTitle("title", strings.Repeat("x", 2000+over))
		},
		"NUL":       func(over int) error { return l.ValidateText("page", strings.Repeat("\x00", over)) },
		"not UTF-8": func(over int) error { return l.ValidateText("page", strings.Repeat("\xff", over)) },
	} {
		assert.NoError(t, check(0), name)
		assert.ErrorIs(t, check(1), taskqueue.ErrInvalid, name)
	}
}
