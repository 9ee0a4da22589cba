package sqlboard

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Export writes the whole board, as of one moment, as a JSON object with an array of flat records for each kind of thing.
// It holds every workspace, what is private and the Trash, but no token or claim id. It streams, a record to a line.
func (s *Store) Export(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"format":1,"exported":%q`, s.now().UTC().Format(time.RFC3339))
	err := s.db.View(ctx, func(tx sqldb.Querier) error {
		for _, section := range sections() {
			if err := section.write(ctx, tx, out); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// section is one array of an export. Its first two columns give the order.
type section struct {
	name    string
	from    string // by default, the table of that name
	columns []column
}

// column is one key of a record.
type column struct {
	key  string
	sql  string
	into func(value *any) sql.Scanner
}

func sections() []section {
	workspace, list, task := refKey("workspace_id", workspaceKind), refKey("list_id", listKind), refKey("task_id", taskKind)
	name, private := textKey("name"), flagKey("private")
	return []section{
		{name: "workspaces", columns: []column{refKey("id", workspaceKind), name, refKey("owner_id", memberKind)}},
		{name: "members", columns: []column{refKey("id", memberKind), workspace, name, textKey("email"), flagKey("ai"), flagKey("removed")}},
		{name: "placeholders", columns: []column{refKey("id", placeholderKind), workspace, name, flagKey("archived")}},
		{name: "types", columns: []column{refKey("id", typeKind), workspace, name, flagKey("built_in"), flagKey("approval")}},
		{name: "projects", columns: []column{refKey("id", projectKind), workspace, name, private}},
		{name: "lists", columns: []column{
			refKey("id", listKind), workspace, refKey("project_id", projectKind), name, textKey("key"), private, refKey("complete_to", stateKind),
		}},
		{name: "wikis", columns: []column{refKey("id", wikiKind), workspace, name, private}},
		{name: "viewers", columns: []column{textKey("object_id").as(`kind || '_' || object_id`), refKey("member_id", memberKind)}},
		{name: "states", columns: []column{refKey("id", stateKind), list, name, textKey("category"), flagKey("removed")}},
		{name: "labels", columns: []column{refKey("id", labelKind), list, name}},
		{name: "fields", columns: []column{refKey("id", fieldKind), list, name, textKey("kind"), arrayKey("options")}},
		{name: "list_types", columns: []column{list, refKey("type_id", typeKind)}},
		{name: "tasks", from: `{tasks} JOIN {task_texts} ON task_id = id`, columns: []column{
			refKey("id", taskKind), textKey("key"), list, refKey("parent_id", taskKind), textKey("title"), textKey("description"),
			refKey("state_id", stateKind), refKey("type_id", typeKind),
			convert("priority", func(n int64) any { return taskqueue.Priority(n).String() }).as("urgency"),
			numberKey("estimate_ms").as("estimate"), momentKey("due"), flagKey("due_has_time"), refKey("creator_id", memberKind),
			momentKey("created"), momentKey("trashed"), textKey("hold"), momentKey("expires"), numberKey("attempts"),
			momentKey("start"), flagKey("start_has_time"), textKey("summary"), textKey("sent_back"), arrayKey("questions"),
		}},
		{name: "task_assignees", columns: []column{task, refKey("member_id", memberKind)}},
		{name: "task_placeholders", columns: []column{task, refKey("placeholder_id", placeholderKind)}},
		{name: "task_labels", columns: []column{task, refKey("label_id", labelKind)}},
		{name: "task_fields", columns: []column{task, refKey("field_id", fieldKind), arrayKey("value")}},
		{name: "task_blockers", columns: []column{task, refKey("blocker_id", taskKind)}},
		{name: "comments", columns: []column{refKey("id", commentKind), task, refKey("author_id", memberKind), momentKey("created"), textKey("text")}},
		{name: "claims", columns: []column{task, momentKey("since"), refKey("member_id", memberKind), textKey("agent"), numberKey("attempt"), textKey("outcome")}},
		{name: "activity", columns: []column{numberKey("id"), task, refKey("actor_id", memberKind), momentKey("at"), textKey("action"), textKey("detail")}},
		{name: "pages", columns: []column{
			refKey("id", pageKind), refKey("wiki_id", wikiKind), refKey("parent_id", pageKind), textKey("title"),
			refKey("editor_id", memberKind), momentKey("updated"), textKey("content"),
		}},
	}
}

func (s section) write(ctx context.Context, q sqldb.Querier, out *bufio.Writer) error {
	if s.from == "" {
		s.from = "{" + s.name + "}"
	}
	values, scanners, selected := make([]any, len(s.columns)), make([]any, len(s.columns)), make([]string, len(s.columns))
	for i, c := range s.columns {
		scanners[i], selected[i] = c.into(&values[i]), c.sql
	}
	fmt.Fprintf(out, ",\n%q:[", s.name)
	separator := "\n{"
	err := q.Each(ctx, func(row sqldb.Row) error {
		if err := row.Scan(scanners...); err != nil {
			return err
		}
		for i, c := range s.columns {
			value, err := json.Marshal(values[i])
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s%q:%s", separator, c.key, compact.Printable(string(value))) // JSON leaves some control characters raw
			separator = ","
		}
		separator = ",\n{"
		return out.WriteByte('}') // a bufio.Writer keeps its first error
	}, `SELECT `+strings.Join(selected, ", ")+` FROM `+s.from+` ORDER BY 1, 2`)
	fmt.Fprint(out, "]")
	return err
}

func convert[T any](key string, to func(T) any) column {
	return column{key, key, func(value *any) sql.Scanner { return sqldb.Into(func(v T) { *value = to(v) }) }}
}

func (c column) as(expression string) column { return column{c.key, expression, c.into} }

func textKey(key string) column   { return convert(key, func(v string) any { return v }) }
func flagKey(key string) column   { return convert(key, func(v bool) any { return v }) }
func numberKey(key string) column { return convert(key, func(v int64) any { return v }) }
func arrayKey(key string) column {
	return convert(key, func(v string) any { return json.RawMessage(v) })
}

func refKey(key string, k kind) column {
	return unlessZero(key, k.id)
}

func momentKey(key string) column {
	return unlessZero(key, func(millis int64) string { return time.UnixMilli(millis).UTC().Format(time.RFC3339Nano) })
}

// unlessZero is a column that is null for 0.
func unlessZero(key string, format func(int64) string) column {
	return convert(key, func(v int64) any {
		if v == 0 {
			return nil
		}
		return format(v)
	})
}
