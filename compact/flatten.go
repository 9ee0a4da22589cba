package compact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// field is one column, with its value in the current row.
type field struct {
	key      string
	path     []string
	optional bool
	layout   string

	cell     Cell
	present  bool // the current row has a value
	computed bool

	// For reporting a misspelt field:
	known     bool   // some row had it, or ended its path with a null
	missDepth int    // how far the path ever got
	missedIn  string // the object that lacked its next part
}

func (f *field) text() string {
	if f.present {
		return f.cell.Text
	}
	return absent
}

// omitted reports whether the field is left out of the current row.
func (f *field) omitted() bool { return f.optional && (!f.present || f.cell.Text == "") }

type flattener struct {
	opts   Options
	fields []field
	zone   *time.Location
}

func newFlattener(opts Options) *flattener {
	f := &flattener{opts: opts, fields: make([]field, 0, len(opts.Fields))}
	for _, name := range opts.Fields {
		f.add(strings.CutSuffix(strings.TrimSpace(name), "?"))
	}
	return f
}

func (f *flattener) add(key string, optional bool) {
	if key == "" || slices.ContainsFunc(f.fields, func(other field) bool { return other.key == key }) {
		return
	}
	added := field{key: key, path: strings.Split(key, "."), optional: optional}
	if f.opts.DateLayout != nil {
		added.layout = f.opts.DateLayout(added.path[len(added.path)-1])
	}
	f.fields = append(f.fields, added)
}

// read sets every field from row, in one pass over its JSON.
func (f *flattener) read(row Row) {
	text := string(row.JSON)
	if len(f.fields) == 0 {
		for _, key := range rowKeys(text, row.Computed) {
			f.add(key, false)
		}
	}
	for i := range f.fields {
		f.fields[i].reset(row.Computed)
	}
	s := jsonscan.New(text)
	if s.Peek() != '{' {
		return
	}
	for key := range s.Keys() {
		value := s.Value()
		for i := range f.fields {
			switch field := &f.fields[i]; {
			case field.computed:
			case key == field.key:
				field.cell.Text, field.present = f.follow(field, value, len(field.path))
			case key == field.path[0] && !field.present:
				field.cell.Text, field.present = f.follow(field, value, 1)
			}
		}
	}
}

func (f *field) reset(computed []Cell) {
	f.cell, f.present, f.computed = Cell{Key: f.key}, false, false
	for _, cell := range computed {
		if cell.Key != f.key {
			continue
		}
		if cell.Text == "" && len(cell.JSON) > 0 {
			cell.Text = minified(string(cell.JSON))
		}
		f.cell, f.present, f.computed, f.known = cell, cell.Text != "", true, true
		return
	}
}

func (f *flattener) record(into Record) Record {
	for i := range f.fields {
		if field := &f.fields[i]; !field.omitted() {
			into = append(into, Cell{Key: field.key, Text: field.text(), JSON: field.cell.JSON})
		}
	}
	return into
}

// follow takes the field's path from depth onwards into value.
func (f *flattener) follow(field *field, value string, depth int) (text string, present bool) {
	if depth == len(field.path) {
		field.known = true
		return f.flatten(field, value)
	}
	s := jsonscan.New(value)
	switch s.Peek() {
	case '{':
		if s.Find(field.path[depth]) {
			return f.follow(field, s.Value(), depth+1)
		}
		if !field.known && depth > field.missDepth {
			field.missDepth, field.missedIn = depth, value
		}
	case '[':
		return f.followArray(field, s, depth)
	case 'n':
		field.known = true
	}
	return "", false
}

func (f *flattener) followArray(field *field, s *jsonscan.Scanner, depth int) (text string, present bool) {
	if part := field.path[depth]; part != "" && part[0] >= '0' && part[0] <= '9' {
		if index, err := strconv.Atoi(part); err == nil {
			for i := range s.Elements() {
				if i == index {
					return f.follow(field, s.Value(), depth+1)
				}
			}
			field.known = true
			return "", false
		}
	}
	var parts []string
	for range s.Elements() {
		part, ok := f.follow(field, s.Value(), depth)
		if !ok {
			part = absent // keeps two paths through one array in step
		}
		parts, present = append(parts, part), present || ok
	}
	field.known = field.known || parts == nil
	return strings.Join(parts, ", "), present
}

func (f *flattener) flatten(field *field, value string) (text string, present bool) {
	s := jsonscan.New(value)
	switch s.Peek() {
	case 'n', 0:
		return "", false
	case '{':
		n := readNames(value)
		if name := cmp.Or(n.status, n.priority, n.name, n.user()); name != "" {
			return name, true
		}
		return minified(value), true
	case '[':
		parts := make([]string, 0, 8)
		for range s.Elements() {
			parts = append(parts, f.element(field, s.Value()))
		}
		return strings.Join(parts, ", "), len(parts) > 0
	}
	return f.scalar(field, value), true
}

func (f *flattener) element(field *field, value string) string {
	switch jsonscan.New(value).Peek() {
	case '{':
		n := readNames(value)
		if n.name != "" && (n.isTag || strings.HasSuffix(field.key, "tags")) {
			return n.name
		}
		if user := n.user(); user != "" {
			return user
		}
		fallthrough
	case '[':
		return minified(value)
	}
	return f.scalar(field, value)
}

func (f *flattener) scalar(field *field, value string) string {
	text := jsonscan.Text(value)
	if field.layout == "" {
		return text
	}
	at, ok := instant(text)
	if !ok {
		return text
	}
	if f.zone == nil && f.opts.Zone != nil {
		f.zone = f.opts.Zone()
	}
	return at.In(cmp.Or(f.zone, time.UTC)).Format(field.layout)
}

func instant(text string) (time.Time, bool) {
	if ms, err := strconv.ParseInt(text, 10, 64); err == nil {
		const year10000 = 253402300800000
		return time.UnixMilli(ms), ms > 0 && ms < year10000
	}
	at, err := time.Parse(time.RFC3339, text)
	return at, err == nil
}

// names are the members that can stand for a whole object.
type names struct {
	status, priority, name, username, email, id string
	isUser, isTag                               bool
}

func readNames(object string) (n names) {
	s := jsonscan.New(object)
	text := func() string {
		if s.Peek() != '"' {
			return ""
		}
		return jsonscan.Text(s.Value())
	}
	for key := range s.Keys() {
		switch key {
		case "status":
			n.status = text()
		case "priority":
			n.priority = text()
		case "name":
			n.name = text()
		case "username":
			n.username, n.isUser = text(), true
		case "email":
			n.email, n.isUser = text(), true
		case "tag_fg", "tag_bg":
			n.isTag = true
		case "id":
			if first := s.Peek(); first != 'n' && first != '{' && first != '[' {
				n.id = jsonscan.Text(s.Value())
			}
		}
	}
	return n
}

func (n names) user() string {
	if !n.isUser {
		return ""
	}
	return cmp.Or(n.username, n.email, n.id)
}

func minified(value string) string {
	var out bytes.Buffer
	if json.Compact(&out, []byte(value)) != nil {
		return value
	}
	return out.String()
}

func rowKeys(object string, computed []Cell) (keys []string) {
	if s := jsonscan.New(object); s.Peek() == '{' {
		keys = slices.Collect(s.Keys())
	}
	for _, cell := range computed {
		if !slices.Contains(keys, cell.Key) {
			keys = append(keys, cell.Key)
		}
	}
	return keys
}
