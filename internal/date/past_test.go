package date

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWeekdaysAndWeeks(t *testing.T) {
	wednesday, sunday := time.Date(2027, 1, 13, 9, 0, 0, 0, time.UTC), time.Date(2027, 1, 17, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		now         time.Time
		text        string
		ahead, past int // days of January
	}{
		{wednesday, "monday", 18, 11}, {wednesday, "wed", 13, 13}, {wednesday, "friday", 15, 8},
		{wednesday, "Last  Monday", 11, 11}, {wednesday, "last wednesday", 6, 6},
		{wednesday, "this week", 11, 11}, {wednesday, "last week", 4, 4}, {sunday, "this week", 11, 11},
		{wednesday, AtEnd("This week"), 17, 17}, {sunday, AtEnd("last week"), 10, 10}, {wednesday, AtEnd("today"), 13, 13},
	} {
		ahead, err := Parse(c.text, c.now)
		assert.NoError(t, err)
		past, err := ParsePast(c.text, c.now)
		assert.NoError(t, err)
		assert.Equal(t, [2]int{c.ahead, c.past}, [2]int{ahead.Time.Day(), past.Time.Day()}, c.text)
	}
}
