package sqlboard

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// section is one array of an export, and the table that it is written from and read into.
type section struct {
	name    string
	from    string // by default, the table of that name
	order   string // by default, its first two columns
	columns []column
	derived []derived
	later   bool // the first release's exports lack it
}

// record is one object of a section, with its values as they are stored.
type record map[string]any

func (r record) text(key string) string {
	text, _ := r[key].(string)
	return text
}

func (r record) number(key string) int64 {
	number, _ := r[key].(int64)
	return number
}

// derived is a stored column that an export leaves out, and that needs a value as its row is inserted.
type derived struct {
	table, column string // the table is by default the section's
	value         func(record) any
}

func constant(column string, value any) derived {
	return derived{column: column, value: func(record) any { return value }}
}

func folded(keys ...string) derived {
	return derived{column: "folded", value: func(r record) any {
		if len(keys) == 1 {
			return match.Fold(r.text(keys[0]))
		}
		parts := make([]string, len(keys))
		for i, key := range keys {
			parts[i] = r.text(key)
		}
		return searchable(parts...)
	}}
}

// sections declares an export, for writing and reading alike. Each comes after those that it refers to.
// A new table or column goes here, as later, unless [restoration.derive] works it out.
func sections() []section {
	workspace, list, task := refKey("workspace_id", workspaceKind), refKey("list_id", listKind), refKey("task_id", taskKind)
	member := refKey("member_id", memberKind)
	name, private := textKey("name"), flagKey("private")
	return []section{
		{name: "workspaces", columns: []column{idKey(workspaceKind), name, refKey("owner_id", memberKind)}, derived: []derived{folded("name")}},
		{name: "members", columns: []column{idKey(memberKind), workspace, name, textKey("email"), flagKey("ai"), flagKey("removed")}},
		{name: "placeholders", columns: []column{idKey(placeholderKind), workspace, name, flagKey("archived")}},
		{name: "types", columns: []column{idKey(typeKind), workspace, name, flagKey("built_in"), flagKey("approval")}},
		{name: "projects", columns: []column{idKey(projectKind), workspace, name, private}},
		{name: "lists", columns: []column{
			idKey(listKind), workspace, optionalRefKey("project_id", projectKind, nil), name, textKey("key"), private,
			optionalRefKey("complete_to", stateKind, int64(0)), numberKey("last_number").added(),
		}},
		{name: "wikis", columns: []column{idKey(wikiKind), workspace, name, private}},
		{name: "viewers", columns: []column{textKey("object_id").computed(`kind || '_' || object_id`), member}, derived: []derived{
			{column: "kind", value: func(r record) any { return string(kindOf(r.text("object_id"))) }},
			{column: "object_id", value: func(r record) any { return kindOf(r.text("object_id")).row(r.text("object_id")) }},
		}},
		{name: "states", columns: []column{idKey(stateKind), list, name, categoryKey(), flagKey("removed")}, derived: []derived{folded("name")}},
		{name: "labels", columns: []column{idKey(labelKind), list, name}, derived: []derived{folded("name")}},
		{name: "fields", columns: []column{idKey(fieldKind), list, name, textKey("kind"), arrayKey[string]("options")}},
		{name: "list_types", columns: []column{list, refKey("type_id", typeKind)}},
		tasksSection(),
		{name: "task_assignees", columns: []column{task, member}},
		{name: "task_placeholders", columns: []column{task, refKey("placeholder_id", placeholderKind)}},
		{name: "task_labels", columns: []column{task, refKey("label_id", labelKind)}},
		{name: "task_fields", columns: []column{task, refKey("field_id", fieldKind), arrayKey[string]("value")}},
		{name: "task_blockers", columns: []column{task, refKey("blocker_id", taskKind)}},
		{name: "comments", columns: []column{idKey(commentKind), task, refKey("author_id", memberKind), momentKey("created"), textKey("text")},
			derived: []derived{folded("text")}},
		claimsSection(),
		{name: "activity", columns: []column{numberKey("id"), task, refKey("actor_id", memberKind), momentKey("at"), textKey("action"), textKey("detail")}},
		{name: "pages", columns: []column{
			idKey(pageKind), refKey("wiki_id", wikiKind), optionalRefKey("parent_id", pageKind, nil), textKey("title"),
			refKey("editor_id", memberKind), momentKey("updated"), textKey("content"),
		}, derived: []derived{folded("title", "content")}},
		{name: "task_keys", later: true, columns: []column{task, textKey("key"), workspace}},
		{name: "task_origins", later: true, order: "1, 2, 3", columns: []column{task, textKey("scope"), textKey("identity")}},
	}
}

func tasksSection() section {
	const texts = "task_texts"
	searched := folded("key", "title", "description")
	searched.table = texts
	return section{name: "tasks", from: `{tasks} JOIN {task_texts} ON task_id = id`, columns: []column{
		idKey(taskKind), textKey("key"), refKey("list_id", listKind), optionalRefKey("parent_id", taskKind, nil), textKey("title"),
		textKey("description").in(texts), refKey("state_id", stateKind), refKey("type_id", typeKind), priorityKey(),
		numberKey("estimate_ms").as("estimate"), dateKey("due"), flagKey("due_has_time"), refKey("creator_id", memberKind),
		momentKey("created"), momentKey("trashed"), wordKey("hold", free, held, parked), momentKey("expires"), numberKey("attempts"),

		dateKey("start").added(), flagKey("start_has_time").added(), momentKey("starts_at").added(),
		textKey("summary").in(texts).added(), textKey("sent_back").in(texts).added(),
		arrayKey[storedQuestion]("questions").in(texts).added(), flagKey("asked").added(),
		optionalRefKey("trashed_with", taskKind, int64(0)).added(), numberKey("holders").added(),
		momentKey("not_before").added(), numberKey("rounds").added(), momentKey("round_ended").added(),
	}, derived: []derived{
		{texts, "task_id", func(r record) any { return r["id"] }}, searched,
		constant("category", ""), constant("approval", false), // until they are derived
	}}
}

// claimsSection leaves out a claim's id and its request's, since either would let a reader act as its holder.
func claimsSection() section {
	return section{name: "claims", order: "1, 2, 7, 5, 6", columns: []column{
		refKey("task_id", taskKind), momentKey("since"), refKey("member_id", memberKind), textKey("agent"), numberKey("attempt"), textKey("outcome"),

		flagKey("latest").computed(`EXISTS (SELECT 1 FROM {tasks} t WHERE t.id = c.task_id AND t.claim_id = c.id)`).added(),
		numberKey("lease_ms").as("lease").added(), optionalRefKey("from_state_id", stateKind, int64(0)).added(),
		optionalRefKey("to_state_id", stateKind, int64(0)).added(), flagKey("added_assignee").added(), textKey("note").added(),
	}, from: `{claims} c`, derived: []derived{
		{column: "id", value: func(r record) any { return r["new_id"] }}, constant("request_id", ""),
	}}
}

// newClaimID begins with the time, so that it goes to the end of its index.
func newClaimID(now int64) string {
	return fmt.Sprintf("claim_%011x%s", now, strings.ToLower(rand.Text()))
}

func kindOf(id string) kind {
	name, _, _ := strings.Cut(id, "_")
	return kind(name)
}

func categoryKey() column {
	return wordKey("category", taskqueue.Backlog, taskqueue.Todo, taskqueue.InProgress, taskqueue.Done, taskqueue.Cancelled)
}

func priorityKey() column {
	words := []string{"urgent", "high", "normal", "low", "none"} // in the order of urgency
	return convert("priority", func(n int64) string { return taskqueue.Priority(n).String() }, func(word string) (any, error) {
		return int64(slices.Index(words, word) + 1), oneOf(word, words)
	}).as("urgency")
}
