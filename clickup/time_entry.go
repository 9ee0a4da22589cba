package clickup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// TimeEntryService tracks time.
type TimeEntryService struct{ c *Client }

// TimeEntry is a stretch of tracked time.
type TimeEntry struct {
	Raw
	ID          string       `json:"id"`
	WorkspaceID string       `json:"wid"`
	Task        Task         `json:"task"` // zero if there is none
	TaskURL     string       `json:"task_url"`
	TaskTags    []Tag        `json:"task_tags"`
	Location    TimeLocation `json:"task_location"`
	User        User         `json:"user"`
	Description string       `json:"description"`
	Start       Time         `json:"start"`
	End         Time         `json:"end"`
	Duration    Duration     `json:"duration"` // negative while the timer runs
	Billable    bool         `json:"billable"`
	Tags        []Tag        `json:"tags"`
	Source      string       `json:"source"`
	DateUpdated Time         `json:"at"`
	Approval    TimeApproval `json:"approval"`
}

// Running reports whether the entry is a timer that has not been stopped.
func (e TimeEntry) Running() bool { return e.Duration < 0 }

// Elapsed returns the entry's duration, or for a running timer the time from its start until now.
func (e TimeEntry) Elapsed(now time.Time) time.Duration {
	if e.Running() {
		return max(now.Sub(e.Start.Time), 0)
	}
	return time.Duration(e.Duration)
}

// TimeLocation is where an entry's task is. The names come with [TimeEntryOptions.LocationNames].
type TimeLocation struct {
	ListID     string `json:"list_id"`
	ListName   string `json:"list_name"`
	FolderID   string `json:"folder_id"`
	FolderName string `json:"folder_name"`
	SpaceID    string `json:"space_id"`
	SpaceName  string `json:"space_name"`
}

// TimeApproval is the state of the timesheet that an entry is on.
type TimeApproval struct {
	Raw
	ID         string `json:"id"`
	Status     string `json:"status"`
	ApproverID int64  `json:"approver_id"`
	ApprovedAt Time   `json:"approved_at"`
}

// TimeEntryOptions asks for more of each entry.
type TimeEntryOptions struct {
	TaskTags        bool `url:"include_task_tags"`
	LocationNames   bool `url:"include_location_names"`
	ApprovalHistory bool `url:"include_approval_history"`
	ApprovalDetails bool `url:"include_approval_details"`
}

// TimeEntryQuery selects entries. Its zero value is the caller's own of the last 30 days.
type TimeEntryQuery struct {
	TimeEntryOptions
	Start     time.Time `url:"start_date"`
	End       time.Time `url:"end_date"`
	Assignees []int64   `url:"assignee,comma"`
	Billable  *bool     `url:"is_billable"`
	// Give at most one of these.
	SpaceID  string  `url:"space_id"`
	FolderID string  `url:"folder_id"`
	ListID   string  `url:"list_id"`
	Task     TaskRef `url:"task_id"`
}

const (
	timeEntries = "/v2/team/{team_id}/time_entries"
	timeEntry   = timeEntries + "/{timer_id}"
)

// List returns time entries, without the one that is running. ClickUp does not page them.
//
// ClickUp operation: Gettimeentrieswithinadaterange.
func (s TimeEntryService) List(ctx context.Context, workspaceID string, query TimeEntryQuery) ([]TimeEntry, error) {
	places := slices.DeleteFunc([]string{query.SpaceID, query.FolderID, query.ListID, query.Task.id}, func(id string) bool { return id == "" })
	if len(places) > 1 {
		return nil, invalidf("give only one of a space, a folder, a list and a task")
	}
	entries, err := fetch[[]TimeEntry](ctx, s.c.get(timeEntries, workspaceID).aboutAny(query.Task).query(query).under("data"))
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == "TIMEENTRY_059" && len(query.Assignees) > 1 {
		return s.listInTurn(ctx, workspaceID, query)
	}
	return entries, err
}

// listInTurn asks for one person at a time, since ClickUp refuses several to an OAuth token.
func (s TimeEntryService) listInTurn(ctx context.Context, workspaceID string, query TimeEntryQuery) (all []TimeEntry, _ error) {
	for _, person := range slices.Compact(slices.Sorted(slices.Values(query.Assignees))) {
		query.Assignees = []int64{person}
		entries, err := s.List(ctx, workspaceID, query)
		if err != nil {
			return nil, fmt.Errorf("the time entries of user %d: %w", person, err)
		}
		all = append(all, entries...)
	}
	return all, nil
}

// Get returns an entry.
//
// ClickUp operation: Getsingulartimeentry.
func (s TimeEntryService) Get(ctx context.Context, workspaceID, entryID string, opts TimeEntryOptions) (TimeEntry, error) {
	return oneEntry(ctx, s.c.get(timeEntry, workspaceID, entryID).query(opts), "time entry "+entryID)
}

// entryIn reads an entry that ClickUp sends bare or in an array, and whose absence it answers with a 200.
func entryIn(data json.RawMessage) (TimeEntry, bool) {
	var one TimeEntry
	var several []TimeEntry
	if Unmarshal(data, &one) != nil && Unmarshal(data, &several) == nil && len(several) > 0 {
		one = several[0]
	}
	return one, one.ID != ""
}

func oneEntry(ctx context.Context, r request, what string) (TimeEntry, error) {
	data, err := fetch[json.RawMessage](ctx, r.under("data"))
	entry, found := entryIn(data)
	if err == nil && !found {
		err = fmt.Errorf("%s: %w", what, ErrNotFound)
	}
	return entry, err
}

// Current returns the running timer of a user, or of the caller if userID is zero.
//
// ClickUp operation: Getrunningtimeentry.
func (s TimeEntryService) Current(ctx context.Context, workspaceID string, userID int64) (entry TimeEntry, running bool, err error) {
	data, err := fetch[json.RawMessage](ctx, s.c.get(timeEntries+"/current", workspaceID).under("data").query(struct {
		UserID int64 `url:"assignee"`
	}{userID}))
	entry, running = entryIn(data)
	return entry, running, err
}

// TimeEntryChange is an edit that was made to an entry. Before and After depend on Field.
type TimeEntryChange struct {
	Raw
	ID     string          `json:"id"`
	Field  string          `json:"field"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	Date   Time            `json:"date"`
	User   User            `json:"user"`
}

// History returns the edits that were made to an entry.
//
// ClickUp operation: Gettimeentryhistory.
func (s TimeEntryService) History(ctx context.Context, workspaceID, entryID string) ([]TimeEntryChange, error) {
	return fetch[[]TimeEntryChange](ctx, s.c.get(timeEntry+"/history", workspaceID, entryID).under("data"))
}

// TimeEntryCreate is an entry to add. It needs Start, and one of Duration and End.
type TimeEntryCreate struct {
	Start       Time     `json:"start"`
	Duration    Duration `json:"duration"`
	End         Time     `json:"end,omitzero"`
	Task        TaskRef  `json:"tid,omitzero"`
	Description string   `json:"description,omitzero"`
	Billable    bool     `json:"billable,omitzero"`
	Assignee    int64    `json:"assignee,omitzero"` // the caller, if zero
	Tags        []Tag    `json:"tags,omitempty"`
}

// Create adds an entry for time that has passed.
//
// ClickUp operation: Createatimeentry.
func (s TimeEntryService) Create(ctx context.Context, workspaceID string, entry TimeEntryCreate) (TimeEntry, error) {
	length, err := span(entry.Start, entry.End, entry.Duration)
	entry.Duration, entry.Tags = length, coloredTags(entry.Tags)
	return fetch[TimeEntry](ctx, s.c.post(timeEntries, workspaceID).aboutAny(entry.Task).fail(err).maybeUnder("data").provedBy("start").body(struct {
		TimeEntryCreate
		Stop Time `json:"stop,omitzero"` // ClickUp documents both names
	}{entry, entry.End}))
}

// span refuses a duration that disagrees with the end, since ClickUp would ignore it.
func span(start, end Time, length Duration) (Duration, error) {
	if !end.IsZero() {
		between := Duration(end.Sub(start.Time))
		if length != 0 && time.Duration(length-between).Abs() >= time.Millisecond {
			return 0, invalidf("the duration is %s but the end is %s after the start: give only one of them", length, between)
		}
		length = between
	}
	if start.IsZero() || length <= 0 {
		return 0, invalidf("a time entry needs a start, and a later end or a positive duration")
	}
	return length, nil
}

// TimeEntryUpdate is a change to an entry.
type TimeEntryUpdate struct {
	Description Optional[string]   `json:"description,omitzero"`
	Start       Optional[Time]     `json:"start,omitzero"` // alone, it keeps the duration
	End         Optional[Time]     `json:"end,omitzero"`
	Duration    Optional[Duration] `json:"duration,omitzero"`
	Task        TaskRef            `json:"tid,omitzero"`
	Billable    Optional[bool]     `json:"billable,omitzero"`
	Tags        []Tag              `json:"tags,omitzero"`
	TagAction   string             `json:"tag_action,omitzero"` // replace, add or remove
}

// Update changes an entry, and returns it. ClickUp takes a start and an end only
// together, so with one of them the entry is read first.
//
// ClickUp operation: UpdateatimeEntry.
func (s TimeEntryService) Update(ctx context.Context, workspaceID, entryID string, update TimeEntryUpdate) (TimeEntry, error) {
	r := s.c.put(timeEntry, workspaceID, entryID).aboutAny(update.Task).changes(update)
	if r = r.fail(oneOf("tag_action", update.TagAction, "replace", "add", "remove")); r.err != nil {
		return TimeEntry{}, r.err
	}
	if update.Tags != nil || update.TagAction != "" {
		update.Tags, update.TagAction = coloredTags(update.Tags), cmp.Or(update.TagAction, "replace")
	}
	if update.Start.IsZero() != update.End.IsZero() {
		now, err := s.Get(ctx, workspaceID, entryID, TimeEntryOptions{})
		if err != nil {
			return TimeEntry{}, err
		}
		update = update.withBothEnds(now)
	}
	if length, set := update.Duration.Get(); set && length <= 0 {
		r = r.fail(invalidf("the duration must be positive: leave it out to keep it"))
	}
	if !update.Start.IsZero() {
		_, err := span(update.Start.value, update.End.value, update.Duration.value)
		r = r.fail(err)
	}
	data, err := fetch[json.RawMessage](ctx, r.body(update).maybeUnder("data"))
	if err != nil {
		return TimeEntry{}, err
	}
	entry, found := entryIn(data)
	if !found { // tells an empty reply from an unknown entry
		if entry, err = s.Get(ctx, workspaceID, entryID, TimeEntryOptions{}); err != nil {
			return entry, fmt.Errorf("ClickUp accepted the change to time entry %s, but reading it back failed: %w", entryID, err)
		}
	}
	return entry, applied{
		"start":    showsDate(update.Start, true, entry.Start),
		"duration": update.Duration.IsZero() || time.Duration(update.Duration.value-entry.Duration).Abs() < time.Second,
		"billable": shows(update.Billable, entry.Billable),
	}.check("time entry", entryID, entry.Raw)
}

func (u TimeEntryUpdate) withBothEnds(now TimeEntry) TimeEntryUpdate {
	switch length := time.Duration(cmp.Or(u.Duration.value, now.Duration)); {
	case u.End.IsZero():
		u.End = Set(At(u.Start.value.Add(length)))
	case u.Duration.IsZero():
		u.Start = Set(now.Start)
	default:
		u.Start = Set(At(u.End.value.Add(-length)))
	}
	return u
}

// Delete deletes an entry, and returns it.
//
// ClickUp operation: DeleteatimeEntry.
func (s TimeEntryService) Delete(ctx context.Context, workspaceID, entryID string) (TimeEntry, error) {
	return oneEntry(ctx, s.c.delete(timeEntry, workspaceID, entryID), "time entry "+entryID)
}

// Timer is a timer to start. Nothing is required.
type Timer struct {
	Task        TaskRef  `json:"tid,omitzero"`
	Description string   `json:"description,omitzero"`
	Billable    bool     `json:"billable,omitzero"`
	Tags        []string `json:"-"`
}

// Start starts the caller's timer.
//
// ClickUp operation: StartatimeEntry.
func (s TimeEntryService) Start(ctx context.Context, workspaceID string, timer Timer) (TimeEntry, error) {
	return fetch[TimeEntry](ctx, s.c.post(timeEntries+"/start", workspaceID).aboutAny(timer.Task).under("data").body(struct {
		Timer
		Tags []named `json:"tags,omitempty"`
	}{timer, namedTags(timer.Tags)}))
}

// Stop stops the caller's timer.
//
// ClickUp operation: StopatimeEntry.
func (s TimeEntryService) Stop(ctx context.Context, workspaceID string) (TimeEntry, error) {
	return oneEntry(ctx, s.c.post(timeEntries+"/stop", workspaceID), "a running timer")
}
