package clickup

// ViewLayout is how a view selects and arranges tasks. In a write, whatever is zero
// or nil keeps its present or default value, and an empty slice clears.
type ViewLayout struct {
	Grouping    ViewGrouping `json:"grouping,omitzero"`
	Divide      ViewDivide   `json:"divide,omitzero"`
	Sorting     ViewSorting  `json:"sorting,omitzero"`
	Filters     ViewFilters  `json:"filters,omitzero"`
	Columns     ViewColumns  `json:"columns,omitzero"`
	TeamSidebar ViewSidebar  `json:"team_sidebar,omitzero"`
	Settings    ViewSettings `json:"settings,omitzero"`
}

// ViewGrouping is what a view groups tasks by.
type ViewGrouping struct {
	Field     string   `json:"field,omitzero"` // none, status, priority, assignee, tag or dueDate
	Dir       int      `json:"dir,omitzero"`   // 1 or -1
	Collapsed []string `json:"collapsed,omitzero"`
	Ignore    *bool    `json:"ignore,omitzero"`
}

// ViewDivide is a second grouping.
type ViewDivide struct {
	Field     string   `json:"field,omitzero"`
	Dir       int      `json:"dir,omitzero"`
	Collapsed []string `json:"collapsed,omitzero"`
}

// ViewSorting is the order of a view.
type ViewSorting struct {
	Fields []ViewSort `json:"fields,omitzero"`
}

// ViewSort is one key of the order.
type ViewSort struct {
	Field string `json:"field"` // a custom field is cf_ and its id
	Dir   int    `json:"dir"`   // 1 or -1
	Index int    `json:"idx"`
}

// ViewFilters selects the tasks of a view.
type ViewFilters struct {
	Op         string       `json:"op,omitzero"` // AND or OR
	Fields     []ViewFilter `json:"fields,omitzero"`
	Search     *string      `json:"search,omitzero"`
	ShowClosed *bool        `json:"show_closed,omitzero"`
}

// ViewFilter is one condition.
type ViewFilter struct {
	Field      string `json:"field"`
	Op         string `json:"op"`              // such as EQ, ANY or NOT
	Values     any    `json:"values,omitzero"` // its shape depends on the field
	Determinor string `json:"determinor,omitzero"`
	Index      int    `json:"idx"`
}

// ViewColumns is the columns of a view.
type ViewColumns struct {
	Fields []ViewColumn `json:"fields,omitzero"`
}

// ViewColumn is one column.
type ViewColumn struct {
	Field  string `json:"field"`
	Index  int    `json:"idx"`
	Width  int    `json:"width,omitzero"`
	Hidden bool   `json:"hidden"`
}

// ViewSidebar selects tasks by who has them.
type ViewSidebar struct {
	Assignees        []string `json:"assignees,omitzero"`
	AssignedComments *bool    `json:"assigned_comments,omitzero"`
	UnassignedTasks  *bool    `json:"unassigned_tasks,omitzero"`
}

// ViewSettings is what a view shows of each task.
type ViewSettings struct {
	ShowTaskLocations      *bool  `json:"show_task_locations,omitzero"`
	ShowSubtasks           int    `json:"show_subtasks,omitzero"` // 1, 2 or 3
	ShowSubtaskParentNames *bool  `json:"show_subtask_parent_names,omitzero"`
	ShowClosedSubtasks     *bool  `json:"show_closed_subtasks,omitzero"`
	ShowAssignees          *bool  `json:"show_assignees,omitzero"`
	ShowImages             *bool  `json:"show_images,omitzero"`
	CollapseEmptyColumns   string `json:"collapse_empty_columns,omitzero"`
	MeComments             *bool  `json:"me_comments,omitzero"`
	MeSubtasks             *bool  `json:"me_subtasks,omitzero"`
	MeChecklists           *bool  `json:"me_checklists,omitzero"`
}
