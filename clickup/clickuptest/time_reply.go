package clickuptest

// timeEntryReply has times that are strings on a read and, in part, numbers after a write.
type timeEntryReply struct {
	ID          string     `json:"id"`
	Task        *timedTask `json:"task,omitempty"`
	WorkspaceID string     `json:"wid"`
	User        *user      `json:"user"`
	Billable    bool       `json:"billable"`
	Start       any        `json:"start"`
	End         any        `json:"end,omitempty"`
	Duration    any        `json:"duration"`
	At          any        `json:"at"`
	Description string     `json:"description"`
	Tags        []*tag     `json:"tags"`
	Source      string     `json:"source"`
	TaskTags    []*tag     `json:"task_tags,omitzero"`
	TaskURL     string     `json:"task_url"`
	Location    struct {
		ListID     nullString `json:"list_id"`
		FolderID   nullString `json:"folder_id"`
		SpaceID    nullString `json:"space_id"`
		ListName   string     `json:"list_name,omitempty"`
		FolderName string     `json:"folder_name,omitempty"`
		SpaceName  string     `json:"space_name,omitempty"`
	} `json:"task_location"`
}

type timedTask struct {
	named
	CustomID   string   `json:"custom_id,omitempty"`
	Status     *status  `json:"status"`
	CustomType *integer `json:"custom_type"`
}

func (c *call) timeEntryReply(e *timeEntry) timeEntryReply {
	r := timeEntryReply{
		ID: e.id, WorkspaceID: e.ws.id, User: e.user, Billable: e.billable, Start: e.start, End: e.end, At: e.at,
		Duration: itoa(e.duration()), Description: e.description, Tags: orEmpty(e.tags), Source: "clickup", TaskURL: taskURL(null),
	}
	if e.running() {
		r.End, r.Duration = nil, e.duration()
	}
	t := e.task
	if t == nil {
		return r
	}
	r.Task, r.TaskURL = &timedTask{named{t.id, t.name}, t.customID, t.status, orNil(t.typeID)}, taskURL(t.id)
	at, f := &r.Location, t.list.folder
	at.ListID, at.FolderID, at.SpaceID = nullString(t.list.id), nullString(f.id), nullString(f.space.id)
	if c.flag("include_location_names") {
		at.ListName, at.FolderName, at.SpaceName = t.list.name, f.name, f.space.name
	}
	if c.flag("include_task_tags") {
		r.TaskTags = where(t.tags, (*tag).exists)
	}
	return r
}

// timerReply follows a start, a stop or a delete.
func (c *call) timerReply(e *timeEntry) timeEntryReply {
	r := c.timeEntryReply(e)
	r.Duration, r.At = e.duration(), int64(e.at)
	if !e.running() {
		r.End = int64(e.end)
	}
	return r
}
