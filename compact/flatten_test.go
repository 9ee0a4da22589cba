package compact_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/compact"
)

func row(text string) compact.Row { return compact.Row{JSON: json.RawMessage(text)} }

func dateLayout(key string) string {
	return map[string]string{"due_date": time.DateOnly, "start": "2006-01-02 15:04"}[key]
}

func TestFlattenValues(t *testing.T) {
	honolulu := func() *time.Location { return time.FixedZone("HST", -10*60*60) }
	for _, c := range []struct{ field, json, want string }{
		{"a", `{}`, "-"},
		{"a", `{"a": null}`, "-"},
		{"a", `{"a": [ ]}`, "-"},
		{"a", `"no object"`, "-"},
		{"a", `{"a": ""}`, ""},
		{"a", `{"a": "caf\u00e9 \"x\""}`, `café "x"`},
		{"a", `{"a": 4012345678901234567}`, "4012345678901234567"},
		{"a", `{"b": {"a": 1}, "a": false}`, "false"},
		{"a", `{"a": {"name": "n", "status": "open"}}`, "open"},
		{"a", `{"a": {"status": {"status": "open"}, "name": "n"}}`, "n"},
		{"a", `{"a": {"id": "2", "priority": "high"}}`, "high"},
		{"a", `{"a": {"id": 7, "username": null, "email": "e@example.com"}}`, "e@example.com"},
		{"a", `{"a": {"id": 7, "username": null}}`, "7"},
		{"a", `{"a": { "id": 7 }}`, `{"id":7}`},
		{"a", `{"a": [{"username": "Ana"}, "x", 3, {"name": "n", "value": 1}]}`, `Ana, x, 3, {"name":"n","value":1}`},
		{"tags", `{"tags": [{"name": "bug"}, {"name": "ui"}]}`, "bug, ui"},
		{"a.b", `{"a": {"b": {"name": "n"}}}`, "n"},
		{"a.b", `{"a.b": 1, "a": {"b": 2}}`, "1"},
		{"a.b", `{"a": [{"b": 1}, {}, {"b": 3}]}`, "1, -, 3"},
		{"a.b", `{"a": [{}, {}]}`, "-"},
		{"a.1.b", `{"a": [{"b": 1}, {"b": 2}]}`, "2"},
		{"a.2", `{"a": [1]}`, "-"},
		{"id", `{"id": "1800000000000"}`, "1800000000000"},
		{"due_date", `{"due_date": "1800000000000"}`, "2027-01-14"},
		{"due_date", `{"due_date": 1800000000000}`, "2027-01-14"},
		{"due_date", `{"due_date": "soon"}`, "soon"},
		{"a.start", `{"a": {"start": "2027-01-15T08:00:00Z"}}`, "2027-01-14 22:00"},
	} {
		got := compact.Flatten(row(c.json), compact.Options{Fields: []string{c.field}, DateLayout: dateLayout, Zone: honolulu})
		assert.Equal(t, compact.Record{{Key: c.field, Text: c.want}}, got, c.json)
	}
}

func TestTheZoneIsAskedForOnlyByADate(t *testing.T) {
	asked := 0
	opts := compact.Options{Fields: []string{"id", "due_date"}, DateLayout: dateLayout, Zone: func() *time.Location {
		asked++
		return time.UTC
	}}
	render(t, opts, `{"id": 1800000000000, "due_date": null}`)
	require.Zero(t, asked)
	render(t, opts, `{"due_date": 1800000000000}`, `{"due_date": 1800000000000}`)
	require.Equal(t, 1, asked)
}

func TestComputedAndOptionalFields(t *testing.T) {
	r := row(`{"id": 1, "name": "old", "hidden": 2, "null": null, "blank": "", "none": [], "set": 0}`)
	r.Computed = []compact.Cell{{Key: "name", Text: "<new>"}, {Key: "hidden"}, {Key: "options", JSON: json.RawMessage(`[ {"a": 1} ]`)}}
	fields := []string{"name", " id ", "id", "hidden", "options?", "null?", "blank?", "none?", "absent?", "set?"}
	got, err := compact.Flatten(r, compact.Options{Fields: fields}).MarshalJSON()
	require.NoError(t, err)
	require.Equal(t, `{"name":"<new>","id":"1","hidden":"-","options":[{"a":1}],"set":"0"}`, string(got))
}

func TestUnknownNamesTheNearestKeys(t *testing.T) {
	unknown := func(field string, rows ...string) error {
		w, err := compact.NewWriter(io.Discard, compact.Options{Fields: []string{field}})
		require.NoError(t, err)
		for _, r := range rows {
			require.NoError(t, w.Write(row(r)))
		}
		require.NoError(t, w.Close())
		return w.Unknown()
	}
	const task = `{"id": 1, "name": "n", "priority": null, "tags": [], "assignees": [{"id": 2, "email": "e"}]}`
	require.ErrorContains(t, unknown("naame", task), `"naame"; the nearest are: name`)
	require.ErrorContains(t, unknown("assignees.mail", task), "the nearest are: assignees.email, assignees.id")
	require.Error(t, unknown("name.first", task))
	for _, field := range []string{"priority", "priority.color", "tags.name", "assignees.3", "absent?", "late"} {
		require.NoError(t, unknown(field, task, `{"late": 1}`), field)
	}
	require.NoError(t, unknown("anything"))
}

func TestPrintable(t *testing.T) {
	require.Equal(t, `\u001b[2J\u009b\u007f\u202e\u000d`+"\ufffd a\tb\nc 👩‍💻", compact.Printable("\x1b[2J\u009b\x7f\u202e\r\x9b a\tb\r\nc 👩‍💻"))
}

func FuzzFlatten(f *testing.F) {
	f.Add(`{"a": [{"b": "\u001b[0m\u009b"}, null], "due_date": "1800000000000"}`, "a.b,due_date,c?", 20)
	f.Add("{\"a\u202e\": {\"username\": \"日本語 の 名前\x7f\\r\"}}", "", 1)
	f.Add(`{"a": [`, "a.0.,?", 0)
	f.Fuzz(func(t *testing.T, text, fields string, width int) {
		for _, format := range formats {
			var out strings.Builder
			w, err := compact.NewWriter(&out, compact.Options{Format: format, Fields: strings.Split(fields, ","), Width: width, DateLayout: dateLayout})
			require.NoError(t, err)
			for range 2 {
				if err := w.Write(row(text)); json.Valid([]byte(text)) {
					require.NoError(t, err)
				}
			}
			require.NoError(t, w.Close())
			require.False(t, strings.ContainsFunc(out.String(), func(r rune) bool {
				return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u202e'
			}), "%s: %q", format, out.String())
			if format == compact.JSON || format == compact.JSONCompact {
				require.True(t, json.Valid([]byte(out.String())), out.String())
			}
		}
	})
}
