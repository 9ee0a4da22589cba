package spectest

import (
	"encoding/json"
	"slices"
	"strings"
)

const undocumentedFolders = "GetTeamFolders"

// missingOperations has MoveFolder, which is newer than our copy of the documents,
// and two operations that ClickUp does not document but other clients have measured.
const missingOperations = `{"openapi": "3.1.0", "paths": {
	"/v2/folder/{folder_id}/position": {"put": {
		"operationId": "MoveFolder",
		"parameters": [{"name": "folder_id", "in": "path", "required": true, "schema": {"type": "number"}}],
		"requestBody": {"required": true, "content": {"application/json": {"schema": {"type": "object", "properties": {
			"parent_folder_id": {"type": "string"}, "space_id": {"type": "string"}, "position": {"type": "integer"},
			"custom_type_map": {"type": "object", "additionalProperties": true}}}}}}}},
	"/v3/workspaces/{workspace_id}/docs/{doc_id}/pages/{page_id}": {"delete": {
		"operationId": "deletePage",
		"parameters": [{"name": "workspace_id", "in": "path", "required": true, "schema": {"type": "number"}},
			{"name": "doc_id", "in": "path", "required": true, "schema": {"type": "string"}},
			{"name": "page_id", "in": "path", "required": true, "schema": {"type": "string"}}]}},
	"/v2/team/{team_id}/folder": {"get": {
		"operationId": "` + undocumentedFolders + `",
		"parameters": [{"name": "team_id", "in": "path", "required": true, "schema": {"type": "number"}}]}}}}`

// erratum corrects the documents where there is evidence that they are wrong.
type erratum struct {
	operations string // separated by spaces
	reason     string
	patch      func(object)
}

const (
	commentWrites = "CreateTaskComment CreateListComment CreateChatViewComment CreateThreadedComment UpdateComment"
	viewWrites    = "CreateTeamView CreateSpaceView CreateFolderView CreateListView UpdateView"
	freeObjects   = `{"type": "array", "items": {"type": "object", "additionalProperties": true}}`
)

// freeForm is where the documents give no shape to be strict about.
var freeForm = []string{"$.body.comment[*].**", "$.body.*.fields[*].**", "$.body.custom_type_map.*"}

var errata = []erratum{
	{"UpdateComment", "a recorded update without them succeeded", optional("assignee", "resolved")},
	{"CreateListComment", "a task's comment needs no assignee, so presumably a list's does not", optional("assignee")},
	{"CreateGoal", "a recorded create with only a name succeeded", optional("due_date", "description", "multiple_owners", "owners", "color")},
	{"UpdateGoal", "a recorded update without them succeeded", optional("due_date", "rem_owners", "add_owners", "color")},
	{"UpdateSpace", "a recorded update with only a name succeeded", optional("color", "private", "admin_can_manage", "multiple_assignees", "features")},
	{"CreateSpace UpdateSpace", "recorded writes left features out", func(op object) { delete(op.body().at("properties", "features"), "required") }},
	{"CreateSpace UpdateSpace", "recorded spaces have this feature, and clickup-cli sends it",
		field(`{"type": "object", "properties": {"enabled": {"type": "boolean"}}}`, "features.priorities")},
	{"UpdateSpace", "clickup-cli sends it; our client checks the reply for it", field(`{"type": "boolean"}`, "archived")},
	{"UpdateatimeEntry", "a recorded update without tags succeeded", optional("tags")},
	{"EditUserOnWorkspace", "recorded members have no custom role, so have none to send", optional("custom_role_id")},
	{"DeleteDependency", "one of the two names a dependency", parameters(func(p object) { delete(p, "required") }, "depends_on", "dependency_of")},

	{"GetTasks", "without brackets ClickUp answers 400, and the workspace query declares them",
		parameters(func(p object) { p["name"] = p["name"].(string) + "[]" }, "statuses", "assignees", "tags", "custom_items", "watchers")},
	{"GetTasks GetTask GetFilteredTeamTasks", "the parameter's own description shows one JSON text", parameters(retype(`{"type": "string"}`), "custom_fields", "custom_field")},
	{"Gettimeentrieswithinadaterange", "its description shows a comma list", parameters(retype(`{"type": "string", "pattern": "^[0-9]+(,[0-9]+)*$"}`), "assignee")},
	{"GetBulkTasks'TimeinStatus", "its description repeats it", parameters(retype(`{"type": "array", "items": {"type": "string"}}`), "task_ids")},

	{"UpdateTask", "clients clear a date with null", field(`{"type": ["integer", "null"]}`, "due_date", "start_date")},
	{"UpdateTask", "a create takes null; the schema lets any number pass", field(`{"enum": [1, 2, 3, 4, null]}`, "priority")},
	{"UpdateList", "cleared with null as on a task; the assignee is an integer on create", field(`{"type": ["integer", "null"]}`, "due_date", "priority", "assignee")},
	{"EditChecklistItem", "the assignee is an integer on create", field(`{"type": ["integer", "null"]}`, "assignee")},
	{"UpdateComment", "its example is a UUID", field(`{"type": "string"}`, "group_assignee")},
	{"UpdateWebhook", "a create takes an array, and clients send one to both", field(`{"type": "array", "items": {"type": "string"}}`, "events")},
	{viewWrites, "their examples hold objects", field(freeObjects, "sorting.fields", "filters.fields", "columns.fields")},
	{viewWrites, "a divide that can only be null could not divide", field(`{"type": ["string", "integer", "null"]}`, "divide.field", "divide.dir")},
	{"publicPatchAcl", "its description says that null removes access", func(op object) {
		op.body().at("properties", "entries", "items", "properties")["permission_level"] = parse(`{"type": "number", "nullable": true, "enum": [1, 3, 4, 5, null]}`)
	}},

	{commentWrites, "ClickUp's guide to comment formatting sends this array in place of the text", func(op object) {
		field(freeObjects, "comment")(op)
		optional("comment_text")(op)
		op.body()["dependentSchemas"] = parse(`{"comment": {"not": {"required": ["comment_text"]}}}`)
		op.body()["if"], op.body()["else"] = parse(`{"required": ["comment"]}`), parse(`{"required": ["comment_text"]}`)
	}},
	{"EditKeyResult", "clickup-cli sends a name or a unit alone; our client checks the reply for them", func(op object) {
		field(`{"type": "string"}`, "name", "unit")(op)
		optional("steps_current")(op)
	}},
	{"SetCustomFieldValue CreateTask", "an open {add, rem} fits any object, which hides the shapes after it from strict mode", func(op object) {
		for _, shape := range append(op.body().list("anyOf"), op.body().at("properties", "custom_fields", "items").list("anyOf")...) {
			if value := shape.at("properties", "value"); value["properties"] != nil {
				value["additionalProperties"] = false
			}
		}
	}},
	{"postEntityAttachment", "the file itself is not declared", func(op object) { op.at(uploadKey, "properties")["attachment"] = parse(`{}`) }},
}

// uploadKey is where a definition keeps the schema of a form, out of the validator's way.
const uploadKey = "x-upload"

func patched(id string, op object) object {
	if form := op.at("requestBody", "content", "multipart/form-data", "schema"); form != nil {
		op[uploadKey] = map[string]any(form)
		delete(op, "requestBody")
	}
	for _, e := range errata {
		if slices.Contains(strings.Fields(e.operations), id) {
			e.patch(op)
		}
	}
	return op
}

func optional(names ...string) func(object) {
	return func(op object) {
		required := op.body()["required"].([]any)
		op.body()["required"] = slices.DeleteFunc(required, func(name any) bool { return slices.Contains(names, name.(string)) })
	}
}

// field gives a schema to body fields, named by dotted paths.
func field(schema string, paths ...string) func(object) {
	return func(op object) {
		for _, path := range paths {
			parent := op.body()
			if outer, inner, nested := strings.Cut(path, "."); nested {
				parent, path = parent.at("properties", outer), inner
			}
			parent.at("properties")[path] = parse(schema)
		}
	}
}

func parameters(patch func(object), names ...string) func(object) {
	return func(op object) {
		for _, p := range op.list("parameters") {
			if slices.Contains(names, p["name"].(string)) {
				patch(p)
			}
		}
	}
}

func retype(schema string) func(object) { return func(p object) { p["schema"] = parse(schema) } }

func parse(schema string) (parsed map[string]any) {
	if err := json.Unmarshal([]byte(schema), &parsed); err != nil {
		panic(err)
	}
	return parsed
}
