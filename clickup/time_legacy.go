package clickup

import (
	"context"
	"time"
)

// LegacyTimeService is ClickUp's older way to track time. Prefer [TimeEntryService].
type LegacyTimeService struct{ c *Client }

// TrackedTime is one person's time on a task.
type TrackedTime struct {
	Raw
	User      User       `json:"user"`
	Time      Duration   `json:"time"`
	Intervals []Interval `json:"intervals"`
}

// Interval is a stretch of [TrackedTime].
type Interval struct {
	ID        string   `json:"id"`
	Start     Time     `json:"start"`
	End       Time     `json:"end"`
	Time      Duration `json:"time"`
	Source    string   `json:"source"`
	DateAdded Time     `json:"date_added"`
}

// List returns the time on a task, by person.
//
// ClickUp operation: Gettrackedtime.
func (s LegacyTimeService) List(ctx context.Context, task TaskRef) ([]TrackedTime, error) {
	return fetch[[]TrackedTime](ctx, s.c.get("/v2/task/{task_id}/time", task).under("data"))
}

// Create tracks an interval, and returns its id.
//
// ClickUp operation: Tracktime.
func (s LegacyTimeService) Create(ctx context.Context, task TaskRef, start, end time.Time) (string, error) {
	return fetch[string](ctx, withInterval(s.c.post("/v2/task/{task_id}/time", task), start, end).under("id"))
}

// Update gives an interval a new start and end.
//
// ClickUp operation: Edittimetracked.
func (s LegacyTimeService) Update(ctx context.Context, task TaskRef, intervalID string, start, end time.Time) error {
	return withInterval(s.c.put("/v2/task/{task_id}/time/{interval_id}", task, intervalID), start, end).do(ctx)
}

// Delete deletes an interval.
//
// ClickUp operation: Deletetimetracked.
func (s LegacyTimeService) Delete(ctx context.Context, task TaskRef, intervalID string) error {
	return s.c.delete("/v2/task/{task_id}/time/{interval_id}", task, intervalID).do(ctx)
}

func withInterval(r request, start, end time.Time) request {
	length, err := span(At(start), At(end), 0)
	return r.fail(err).body(struct {
		Start Time     `json:"start"`
		End   Time     `json:"end"`
		Time  Duration `json:"time"`
	}{At(start), At(end), length})
}
