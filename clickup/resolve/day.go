package resolve

import (
	"context"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/date"
)

// ClickUp keeps a date with no time as this hour of its day, in the zone of the user who set it.
const wholeDayHour = 4

// UserZone returns the ClickUp user's own time zone, whichever is configured. If the
// token may not read it, or it is not set, it is [Config.Zone], else the machine's.
func (r *Resolver) UserZone(ctx context.Context) (*time.Location, error) {
	me, err := r.Me(ctx)
	zone := r.store.location(me.Timezone)
	if zone == time.Local && r.zone != nil {
		zone = r.zone
	}
	if err != nil && !denied(err) && !r.offline {
		return zone, fmt.Errorf("reading your time zone: %w", err)
	}
	return zone, nil
}

// DateToStore is [Resolver.Date] for a date that ClickUp will keep, such as a due date.
// A whole day is put in [Resolver.UserZone], since that is where ClickUp decides which day it is.
func (r *Resolver) DateToStore(ctx context.Context, text string) (Date, error) {
	d, err := r.Date(ctx, text)
	if err != nil || d.HasTime {
		return d, err
	}
	zone, err := r.UserZone(ctx)
	return d.In(zone), err
}

// In returns the same instant, or the same day of the calendar, in another zone.
func (d Date) In(zone *time.Location) Date {
	if d.HasTime {
		return Date{d.Time.In(zone), true}
	}
	year, month, day := d.Time.Date()
	return Date{Time: time.Date(year, month, day, 12, 0, 0, 0, zone)}
}

// Boundary returns where a date from [Resolver.DateToStore] begins, for a filter by due date. For a whole day that is
// its midnight in zone, or as near to that as keeps the tasks that are due on whole days each on their own side.
func (d Date) Boundary(zone *time.Location) time.Time {
	if d.HasTime {
		return d.Time
	}
	year, month, day := d.Time.Date()
	stored := time.Date(year, month, day, wholeDayHour, 0, 0, 0, d.Time.Location())
	earliest, latest := stored.AddDate(0, 0, -1).Add(time.Second), stored.Add(-time.Second)
	switch midnight := d.In(zone).Start(); {
	case midnight.Before(earliest):
		return earliest
	case midnight.After(latest):
		return latest
	default:
		return midnight
	}
}

// StoredDate reads a date that ClickUp kept, given [Resolver.UserZone].
// Nothing but its hour tells a whole day from an instant.
func StoredDate(stored time.Time, userZone *time.Location) Date {
	stored = stored.In(userZone)
	if hour, minute, second := stored.Clock(); hour == wholeDayHour && minute == 0 && second == 0 {
		return Date(date.Day(stored))
	}
	return Date{stored, true}
}

// Overdue reports whether a task is neither done nor closed, and past its due date.
// One that is due on a whole day is overdue once that day has ended in the zone of now.
func Overdue(task clickup.Task, now time.Time, userZone *time.Location) bool {
	if task.DueDate.IsZero() || task.Status.Type == clickup.StatusDone || task.Status.Type == clickup.StatusClosed {
		return false
	}
	return StoredDate(task.DueDate.Time, userZone).In(now.Location()).End().Before(now)
}
