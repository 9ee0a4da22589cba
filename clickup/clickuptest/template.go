package clickuptest

func templateRoutes() routes {
	return routes{
		"GET /v2/team/{team}/taskTemplate":                  getTemplate(named{TaskTemplateID, "Bug report"}),
		"GET /v2/team/{team}/list_template":                 getTemplate(named{ListTemplateID, "Sprint"}),
		"GET /v2/team/{team}/folder_template":               getTemplate(named{FolderTemplateID, "Project"}),
		"POST /v2/list/{list}/taskTemplate/{template}":      createTaskFromTemplate,
		"POST /v2/folder/{folder}/list_template/{template}": createListFromTemplate,
		"POST /v2/space/{space}/list_template/{template}":   createListFromTemplate,
		"POST /v2/space/{space}/folder_template/{template}": createFolderFromTemplate,
	}
}

// getTemplate lists the one template of its kind. Only an empty page marks the end.
func getTemplate(template named) handler {
	return func(c *call) any {
		c.workspace()
		return keyed("templates", where([]named{template}, func(named) bool { return c.number("page", 0) == 0 }))
	}
}

func (c *call) demandTemplate(id string) {
	if c.params["template"] != id {
		panic(notFound("Template"))
	}
}

func createTaskFromTemplate(c *call) any {
	c.demandTemplate(TaskTemplateID)
	t := c.seedTask(c.list(), Task{Name: decode[named](c).Name, Description: "## Steps to reproduce\n\n## Expected result", Priority: 3})
	return struct {
		ID   string    `json:"id"`
		Task taskReply `json:"task"`
	}{t.id, c.taskReply(t)}
}

func createListFromTemplate(c *call) any {
	c.demandTemplate(ListTemplateID)
	l := c.createList()
	c.seedTask(l, Task{Name: "Plan the sprint"})
	return struct {
		ID   string     `json:"id"`
		List listDetail `json:"list"`
	}{l.id, c.listDetail(l)}
}

func createFolderFromTemplate(c *call) any {
	c.demandTemplate(FolderTemplateID)
	f := c.createFolder()
	c.newList(f, c.newID(), "Tasks")
	return struct {
		ID     int64       `json:"id"`
		Folder folderReply `json:"folder"`
	}{atoi(f.id), c.folderReply(f)}
}
