package resolve

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/parse"
)

// Zone returns the configured time zone, else the ClickUp user's, else the machine's.
func (r *Resolver) Zone(ctx context.Context) *time.Location {
	zone, _ := r.findZone(ctx)
	return zone
}

// findZone also reports a failure that hid the user's zone, since a date written in another may be a day out.
func (r *Resolver) findZone(ctx context.Context) (*time.Location, error) {
	if r.zone != nil {
		return r.zone, nil
	}
	return r.UserZone(ctx)
}

// location spares reading a zone's file for every date.
func (s *store) location(name string) *time.Location {
	if zone := s.zone.Load(); zone != nil && zone.String() == name {
		return zone
	}
	zone, err := time.LoadLocation(name)
	if name == "" || err != nil {
		return time.Local
	}
	s.zone.Store(zone)
	return zone
}

// Now returns the time in [Resolver.Zone].
func (r *Resolver) Now(ctx context.Context) time.Time { return r.store.now().In(r.Zone(ctx)) }

// Date is an instant, or a whole day.
type Date struct {
	// Time is local noon for a whole day, which ClickUp keeps on that day in any zone and season.
	Time    time.Time
	HasTime bool
}

// Start is the first instant of the date.
func (d Date) Start() time.Time { return date.Value(d).Start() }

// End is the last millisecond of the date.
func (d Date) End() time.Time { return date.Value(d).End() }

// Date reads 2027-01-15, 2027-01-15T09:30, RFC 3339, epoch milliseconds, today, tomorrow,
// a weekday (the next one, today included), "last monday", "this week" or "last week" (their Monday), or +3d.
// It looks the time zone up only when the answer depends on it.
func (r *Resolver) Date(ctx context.Context, text string) (Date, error) {
	return r.readDate(ctx, text, date.Parse)
}

// PastDate is [Resolver.Date] for a date that looks back, such as "updated
// since": a weekday is the latest such day, today included.
func (r *Resolver) PastDate(ctx context.Context, text string) (Date, error) {
	return r.readDate(ctx, text, date.ParsePast)
}

func (r *Resolver) readDate(ctx context.Context, text string, read func(string, time.Time) (date.Value, error)) (Date, error) {
	now := r.store.now()
	if r.zone == nil {
		here, err := read(text, now.UTC())
		there, _ := read(text, now.In(time.FixedZone("", 60*60)))
		if err != nil || here.HasTime && here.Time.Equal(there.Time) {
			return Date(here), err
		}
	}
	zone, err := r.findZone(ctx)
	if err != nil {
		return Date{}, err
	}
	value, err := read(text, now.In(zone))
	return Date(value), err
}

// Duration reads "1h 30m", "90m" or "1.5h". A bare number is milliseconds, as in ClickUp's API.
// One between 0 and 1,000 is refused, since it was surely meant as minutes or hours.
func Duration(text string) (time.Duration, error) { return duration.Parse(text, time.Millisecond) }

// Priority reads urgent, high, normal (or medium) or low, or their numbers from 1 to 4. "none" and 0 are no priority.
func Priority(text string) (clickup.Priority, error) {
	level, err := parse.Priority(text)
	return clickup.Priority(level), err
}
