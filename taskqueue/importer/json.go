package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// looksLikeJSON tells an array from a line that only begins with a bracket, such as "[Draft] Plan".
func looksLikeJSON(text string) bool {
	rest, isArray := strings.CutPrefix(strings.TrimSpace(text), "[")
	rest = strings.TrimSpace(rest)
	return strings.HasPrefix(rest, "{") || isArray && (rest == "]" || strings.HasPrefix(rest, `"`))
}

// jsonSheet is a sheet that gains a column for each new key.
type jsonSheet struct {
	sheet
	columns   map[string]int
	outermost int // the count of tasks that are not nested
}

// deepestNesting is far more than ClickUp's seven levels of subtasks. It bounds the work that a file can ask for.
const deepestNesting = 20

// readJSON reads an array of tasks, an object that has one as "tasks", or a task on each line.
func (r *reading) readJSON(text string) (sheet, error) {
	s := jsonSheet{sheet: sheet{dialect: dialect{format: JSON}}, columns: map[string]int{}}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return s.sheet, nil
		} else if err != nil {
			return s.sheet, badJSON(text, err)
		}
		var object map[string]json.RawMessage
		if value[0] == '{' && json.Unmarshal(value, &object) == nil && object["tasks"] != nil {
			if object["format"] != nil && object["exported"] != nil {
				return s.sheet, taskqueue.Invalidf("this is the export of a whole board: restore it with `board import`")
			}
			value = object["tasks"]
			delete(object, "tasks")
			r.noteOf(`Only "tasks" was read, and not: %s.`, slices.Sorted(maps.Keys(object)))
		}
		for _, task := range items(value) {
			if err := s.addTask(task, row{place: fmt.Sprintf("tasks[%d]", s.outermost)}, 0); err != nil {
				return s.sheet, err
			}
			s.outermost++
		}
	}
}

func badJSON(text string, err error) error {
	end := len(strings.TrimRight(text, "\n"))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		end = min(end, int(syntax.Offset))
	}
	return taskqueue.Invalidf("line %d is not JSON: %w", strings.Count(text[:end], "\n")+1, err)
}

// items returns those of an array, or a lone value as the only one.
func items(value json.RawMessage) (array []json.RawMessage) {
	if json.Unmarshal(value, &array) != nil {
		return []json.RawMessage{value}
	}
	return array
}

// addTask fills in the row of a task, and adds one for each task that is nested in it. A nested one may be a bare title.
func (s *jsonSheet) addTask(task json.RawMessage, own row, depth int) error {
	switch {
	case len(s.rows) == MaxRows:
		return errTooLong
	case depth > deepestNesting:
		return taskqueue.Invalidf("subtasks are nested more than %d deep: give the deeper ones a \"parent\" instead", deepestNesting)
	}
	var object map[string]json.RawMessage
	if depth > 0 && task[0] == '"' {
		object = map[string]json.RawMessage{"title": task}
	} else if json.Unmarshal(task, &object) != nil {
		own.fault = errors.New(`it is not an object, such as {"title": "…"}`)
	}
	var subtasks []json.RawMessage
	if json.Unmarshal(object["subtasks"], &subtasks) == nil {
		delete(object, "subtasks")
	}
	s.addRow(&own, object)
	for i, subtask := range subtasks {
		nested := row{place: fmt.Sprintf("%s.subtasks[%d]", own.place, i), nestedIn: &own}
		if err := s.addTask(subtask, nested, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *jsonSheet) addRow(row *row, object map[string]json.RawMessage) {
	add := func(key, text string) {
		column, seen := s.columns[key]
		if !seen {
			column = len(s.headers)
			s.columns[key], s.headers = column, append(s.headers, key)
		}
		if text = strings.TrimSpace(text); text != "" {
			row.cells = append(row.cells, cell{column, text})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if key == "custom_fields" {
			fields, err := namedValues(object[key])
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				if value := string(fields[name]); value != "null" {
					add("custom_fields."+name, jsonscan.Text(value))
				}
			}
			row.fault = errors.Join(row.fault, err)
			continue
		}
		for _, item := range items(object[key]) {
			add(key, nameIn(item))
		}
	}
	s.rows = append(s.rows, *row)
}

// nameIn returns a value as text. An object, as a listing has for a blocker or a person, stands for what it is called.
func nameIn(value json.RawMessage) string {
	var object map[string]json.RawMessage
	if value[0] == '{' && json.Unmarshal(value, &object) == nil {
		for _, key := range []string{"key", "email", "name", "status", "priority", "id"} {
			if object[key] != nil {
				return jsonscan.Text(string(object[key]))
			}
		}
	}
	return jsonscan.Text(string(value))
}

// namedValues reads custom fields in either form that the tools take.
func namedValues(fields json.RawMessage) (values map[string]json.RawMessage, _ error) {
	if json.Unmarshal(fields, &values) == nil {
		return values, nil
	}
	var pairs []struct {
		Name  string
		Value json.RawMessage
	}
	if json.Unmarshal(fields, &pairs) != nil {
		return nil, errors.New(`custom_fields is not an array of {"name", "value"}`)
	}
	values = map[string]json.RawMessage{}
	for _, pair := range pairs {
		values[pair.Name] = pair.Value
	}
	return values, nil
}
