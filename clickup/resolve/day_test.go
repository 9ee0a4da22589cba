package resolve_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestOverdue(t *testing.T) {
	zone := time.FixedZone("", -10*60*60)
	at := func(day, hour int) time.Time { return time.Date(2027, time.January, day, hour, 0, 0, 0, zone) }
	for name, c := range map[string]struct {
		due    time.Time
		status clickup.StatusType
		want   bool
	}{
		"the whole of yesterday": {at(14, 4), clickup.StatusOpen, true},
		"the whole of today":     {at(15, 4), clickup.StatusOpen, false},
		"earlier today":          {at(15, 9), clickup.StatusCustom, true},
		"later today":            {at(15, 23), clickup.StatusOpen, false},
		"done":                   {at(14, 4), clickup.StatusDone, false},
		"closed":                 {at(14, 4), clickup.StatusClosed, false},
		"never due":              {time.Time{}, clickup.StatusOpen, false},
	} {
		task := clickup.Task{DueDate: clickup.At(c.due.UTC()), Status: clickup.Status{Type: c.status}}
		assert.Equal(t, c.want, resolve.Overdue(task, at(15, 22), zone), name)
	}
}

func TestADaysBoundaryIsAsNearToMidnightAsWholeDaysAllow(t *testing.T) {
	day := resolve.Date{Time: time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC)}
	for hoursEast, want := range map[int]string{
		0: "2027-01-15 00:00:00", 9: "2027-01-14 15:00:00", -3: "2027-01-15 03:00:00", -8: "2027-01-15 03:59:59", 23: "2027-01-14 04:00:01",
	} {
		assert.Equal(t, want, day.Boundary(time.FixedZone("", hoursEast*60*60)).UTC().Format(time.DateTime), hoursEast)
	}
}
