package clickup

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
)

// TimeInStatus is how long a task has been in each status.
type TimeInStatus struct {
	Raw
	Current StatusTime   `json:"current_status"`
	History []StatusTime `json:"status_history"`
}

// StatusTime is how long a task has been in one status.
type StatusTime struct {
	Raw
	Status
	Total struct {
		Minutes int  `json:"by_minute"`
		Since   Time `json:"since"`
	} `json:"total_time"`
}

// TimeInStatus needs the Total time in Status ClickApp.
//
// ClickUp operation: GetTask'sTimeinStatus.
func (s TaskService) TimeInStatus(ctx context.Context, task TaskRef) (TimeInStatus, error) {
	return fetch[TimeInStatus](ctx, s.c.get("/v2/task/{task_id}/time_in_status", task))
}

// BulkTimeInStatus is [TaskService.TimeInStatus] for any number of tasks, 100 to a request.
// The result is keyed by the ids as they were given, and lacks those that ClickUp does not know.
//
// ClickUp operation: GetBulkTasks'TimeinStatus.
func (s TaskService) BulkTimeInStatus(ctx context.Context, tasks ...TaskRef) (map[string]TimeInStatus, error) {
	const mostInARequest = 100
	if len(tasks) == 0 {
		return nil, invalidf("give at least one task")
	}
	r := s.c.get("/v2/task/bulk_time_in_status/task_ids").about(tasks...)
	all := make(map[string]TimeInStatus, len(tasks))
	for batch := range slices.Chunk(tasks, mostInARequest) {
		got, err := fetch[map[string]TimeInStatus](ctx, r.query(struct {
			Tasks []TaskRef `url:"task_ids"`
		}{batch}))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, got)
	}
	return all, nil
}

// Estimate is one person's share of a task's time estimate.
type Estimate struct {
	UserID int64 // zero for the share that nobody has
	Time   Duration
}

// MarshalJSON writes the estimate as ClickUp takes it.
func (e Estimate) MarshalJSON() ([]byte, error) {
	var assignee any = e.UserID
	if e.UserID == 0 {
		assignee = "unassigned"
	}
	return json.Marshal(map[string]any{"assignee": assignee, "time": e.Time})
}

// Estimates is a task's estimate after a change. Its maps are keyed by user id or "unassigned".
type Estimates struct {
	Raw
	Total      Duration            `json:"total_time_estimate"`
	Updated    map[string]Duration `json:"updated_estimates"`  // from SetEstimates
	ByAssignee map[string]Duration `json:"assignee_estimates"` // from ReplaceEstimates
}

const estimatesByUser = "/v3/workspaces/{workspace_id}/tasks/{task_id}/time_estimates_by_user"

// SetEstimates sets some people's estimates and keeps the others'. It needs the Business plan;
// [TaskUpdate.TimeEstimate] works on any.
//
// ClickUp operation: updateTimeEstimatesByUser.
func (s TaskService) SetEstimates(ctx context.Context, workspaceID string, task TaskRef, estimates ...Estimate) (Estimates, error) {
	return sendEstimates(ctx, s.c.patch(estimatesByUser, workspaceID, task), estimates)
}

// ReplaceEstimates is [TaskService.SetEstimates], but removes everybody else's.
//
// ClickUp operation: replaceTimeEstimatesByUser.
func (s TaskService) ReplaceEstimates(ctx context.Context, workspaceID string, task TaskRef, estimates ...Estimate) (Estimates, error) {
	return sendEstimates(ctx, s.c.put(estimatesByUser, workspaceID, task), estimates)
}

func sendEstimates(ctx context.Context, r request, estimates []Estimate) (Estimates, error) {
	if len(estimates) == 0 {
		r = r.fail(invalidf("give at least one estimate"))
	}
	return fetch[Estimates](ctx, r.nativeOnly().body(estimates).under("data"))
}
