package clickup

import (
	"context"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/pagination"
)

// TemplateService lists templates and makes tasks, lists and folders from them.
type TemplateService struct{ c *Client }

// Template is a saved task, list or folder.
type Template struct {
	Raw
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Tasks lists the task templates of a workspace. Only an empty page shows the end.
//
// ClickUp operation: GetTaskTemplates.
func (s TemplateService) Tasks(workspaceID string) pagination.Pager[Template] {
	r := s.c.get("/v2/team/{team_id}/taskTemplate", workspaceID).under("templates")
	return pagination.ByPage(func(t Template) string { return t.ID }, func(ctx context.Context, page int) ([]Template, bool, error) {
		templates, err := fetch[[]Template](ctx, r.param("page", strconv.Itoa(page)))
		return templates, len(templates) == 0, err
	})
}

// Lists returns the list templates of a workspace.
//
// ClickUp operation: GetListTemplates.
func (s TemplateService) Lists(ctx context.Context, workspaceID string) ([]Template, error) {
	return fetch[[]Template](ctx, s.c.get("/v2/team/{team_id}/list_template", workspaceID).under("templates"))
}

// Folders returns the folder templates of a workspace.
//
// ClickUp operation: GetFolderTemplates.
func (s TemplateService) Folders(ctx context.Context, workspaceID string) ([]Template, error) {
	return fetch[[]Template](ctx, s.c.get("/v2/team/{team_id}/folder_template", workspaceID).under("templates"))
}

// TemplateOptions says what to take from a list or folder template. What is not set is as the template was saved.
type TemplateOptions struct {
	// ReturnImmediately, which ClickUp takes as true, answers before the contents are all there.
	ReturnImmediately    Optional[bool] `json:"return_immediately,omitzero"`
	Content              string         `json:"content,omitzero"`
	StartDate            time.Time      `json:"start_date,omitzero"`
	DueDate              time.Time      `json:"due_date,omitzero"`
	RemapStartDate       Optional[bool] `json:"remap_start_date,omitzero"`
	SkipWeekends         Optional[bool] `json:"skip_weekends,omitzero"`
	Archived             int            `json:"archived,omitzero"` // 1 or 2, to take archived tasks
	Assignees            Optional[bool] `json:"old_assignees,omitzero"`
	Attachments          Optional[bool] `json:"attachments,omitzero"`
	Automations          Optional[bool] `json:"automation,omitzero"`
	Checklists           Optional[bool] `json:"old_checklists,omitzero"`
	CommentAttachments   Optional[bool] `json:"comment_attachments,omitzero"`
	Comments             Optional[bool] `json:"comment,omitzero"`
	CustomFields         Optional[bool] `json:"custom_fields,omitzero"`
	DueDates             Optional[bool] `json:"old_due_date,omitzero"`
	ExternalDependencies Optional[bool] `json:"external_dependencies,omitzero"`
	InternalDependencies Optional[bool] `json:"internal_dependencies,omitzero"`
	Priorities           Optional[bool] `json:"priority,omitzero"`
	Recurrence           Optional[bool] `json:"recur_settings,omitzero"`
	Relationships        Optional[bool] `json:"relationships,omitzero"`
	StartDates           Optional[bool] `json:"old_start_date,omitzero"`
	Statuses             Optional[bool] `json:"old_statuses,omitzero"`
	SubtaskAssignees     Optional[bool] `json:"old_subtask_assignees,omitzero"`
	Subtasks             Optional[bool] `json:"subtasks,omitzero"`
	Tags                 Optional[bool] `json:"old_tags,omitzero"`
	TaskStatuses         Optional[bool] `json:"old_status,omitzero"`
	TaskTypes            Optional[bool] `json:"custom_type,omitzero"`
	TimeEstimates        Optional[bool] `json:"time_estimate,omitzero"`
	Views                Optional[bool] `json:"include_views,omitzero"`
	Watchers             Optional[bool] `json:"old_followers,omitzero"`
}

// CreateTask makes a task from a template.
//
// ClickUp operation: CreateTaskFromTemplate.
func (s TemplateService) CreateTask(ctx context.Context, listID, templateID, name string) (Task, error) {
	r := s.c.post("/v2/list/{list_id}/taskTemplate/{template_id}", listID, templateID)
	return fetch[Task](ctx, r.needs("name", name).body(named{name}).maybeUnder("task"))
}

// CreateList makes a list from a template, in a folder or a space.
//
// ClickUp operations: CreateFolderListFromTemplate, CreateSpaceListFromTemplate.
func (s TemplateService) CreateList(ctx context.Context, in Location, templateID, name string, opts TemplateOptions) (List, error) {
	type listOptions struct {
		TemplateOptions
		TimeEstimates Optional[int] `json:"time_estimate,omitzero"` // a number here, though a boolean for folders
	}
	options := listOptions{TemplateOptions: opts}
	if take, ok := opts.TimeEstimates.Get(); ok {
		options.TimeEstimates = Set(map[bool]int{true: 1}[take])
	}
	r := s.c.post(in.path("list_template/{template_id}"), in.id, templateID).fail(in.mustBe("folder", "space"))
	return fetch[List](ctx, r.needs("name", name).maybeUnder("list").body(struct {
		Name    string      `json:"name"`
		Options listOptions `json:"options,omitzero"`
	}{name, options}))
}

// CreateFolder makes a folder from a template.
//
// ClickUp operation: CreateFolderFromTemplate.
func (s TemplateService) CreateFolder(ctx context.Context, spaceID, templateID string, folder FolderCreate, opts TemplateOptions) (Folder, error) {
	r := s.c.post("/v2/space/{space_id}/folder_template/{template_id}", spaceID, templateID)
	return fetch[Folder](ctx, r.needs("name", folder.Name).maybeUnder("folder").body(struct {
		FolderCreate
		Options TemplateOptions `json:"options,omitzero"`
	}{folder, opts}))
}
