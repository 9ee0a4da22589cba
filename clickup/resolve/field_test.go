package resolve_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

// fieldWorld has a field of each type in Sprint 12, named after it.
func fieldWorld(t *testing.T) *world {
	w := newWorld(t)
	for _, name := range []string{"text", "phone", "currency", "checkbox", "date", "emoji", "users", "tasks", "location", "manual_progress", "formula"} {
		w.AddField(clickuptest.SprintListID, clickuptest.Field{Name: name, Type: name})
	}
	w.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Size", Type: "drop_down", Options: []string{"1", "2", "13"}})
	w.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Teams", Type: "labels", Options: []string{"Sales, EU", "Sales", "Ops"}})
	return w
}

func TestFieldValuesReadBackAsTheyWereMeant(t *testing.T) {
	w := fieldWorld(t)
	for _, c := range []struct{ field, value, want string }{
		{"text", `" [1] "`, " [1] "},
		{"text", `1.50`, "1.50"},
		{"phone", `"+1 555 010 0000"`, "+1 555 010 0000"},
		{"currency", `" 12.5"`, "12.5"},
		{"customers", `3`, "3"},
		{"checkbox", `"Yes"`, "true"},
		{"emoji", `"4"`, "4"},
		{"date", `"2027-01-15"`, "2027-01-15"},
		{"date", `"2027-01-15T09:30"`, "2027-01-15 09:30"},
		{"date", `1800000000000`, "2027-01-15"},
		{"severity", `"crit"`, "Critical"},
		{"severity", `0`, "Critical"},
		{"severity", `"2"`, "Medium"},
		{"Size", `"1"`, "1"},
		{"Size", `13`, "13"},
		{"Components", `["web", "API"]`, "Web, API"},
		{"Components", `"[\"mobile\"]"`, "Mobile"},
		{"Components", `"api, web"`, "API, Web"},
		{"Teams", `"sales, eu"`, "Sales, EU"},
		{"users", `"me, sam@example.com"`, "Alex Rivera, Sam Chen"},
		{"users", `{"add": [81000003], "rem": ["me"]}`, "Priya Patel"},
		{"tasks", `"ENG-4"`, "Rotate the staging credentials"},
	} {
		task := clickup.TaskID(w.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "t"}))
		setting, err := w.names.FieldSetting(t.Context(), clickuptest.SprintListID, c.field, json.RawMessage(c.value))
		require.NoError(t, err, c)
		require.NoError(t, w.client.Fields.Set(t.Context(), task, setting.ID, setting.Value), c)
		read, err := w.client.Tasks.Get(t.Context(), task, clickup.TaskOptions{})
		require.NoError(t, err)
		field, err := w.names.FieldAmong(read.CustomFields, setting.ID)
		require.NoError(t, err)
		assert.Equal(t, c.want, w.names.FieldText(t.Context(), field), c)
	}
}

func TestProgressAndLocationValues(t *testing.T) {
	w := newWorld(t)
	progress := clickup.Field{Type: clickup.FieldManualProgress, Config: clickup.FieldConfig{Start: 10, End: 30}}
	location := clickup.Field{Type: clickup.FieldLocation}
	paris := clickup.Coordinates{Lat: 48.85, Lng: 2.35}
	value := func(field clickup.Field, text string) (clickup.FieldValue, error) {
		return w.names.FieldValue(t.Context(), field, json.RawMessage(text))
	}
	for _, text := range []string{`20`, `"50%"`, `"{\"current\": 20}"`} {
		is(t, clickup.ProgressValue(20))(value(progress, text))
	}
	is(t, clickup.PlaceValue(clickup.Place{Coordinates: paris, Address: "48.85, 2.35"}))(value(location, `"48.85, 2.35"`))
	is(t, clickup.PlaceValue(clickup.Place{Coordinates: paris, Address: "Paris"}))(value(location, `{"location": {"lat": 48.85, "lng": 2.35}, "formatted_address": "Paris"}`))
}

func TestBadFieldValuesSayWhatWouldWork(t *testing.T) {
	w := fieldWorld(t)
	for _, c := range []struct{ field, value, want string }{
		{"text", `null`, "to empty it, clear it"},
		{"currency", `"1,5"`, "write it as 1234.5"},
		{"currency", `"NaN"`, "is not a number"},
		{"checkbox", `"maybe"`, "true or false"},
		{"emoji", `6`, "from 0 to 5"},
		{"Severity", `"Blocker"`, "choose from: Critical, High, Medium, Low"},
		{"Size", `1`, `or the index of "2"`},
		{"Size", `3`, "no option matches"},
		{"Components", `{"add": ["API"]}`, "give all that the field should have"},
		{"users", `{"add": ["me"], "drop": ["sam"]}`, "is not a change"},
		{"users", `["me", "nobody"]`, `no person matches "nobody"`},
		{"manual_progress", `101`, "between 0 and 100"},
		{"location", `"Paris"`, "latitude, longitude"},
		{"formula", `1`, "cannot be set"},
	} {
		field, err := w.names.Field(t.Context(), clickuptest.SprintListID, c.field)
		require.NoError(t, err)
		err = failure(w.names.FieldValue(t.Context(), field, json.RawMessage(c.value)))
		assert.ErrorContains(t, err, c.want)
		assert.ErrorContains(t, err, `custom field "`+c.field+`"`)
	}
}

func TestAFieldOfUnknownTypeTakesClickUpsOwnShapes(t *testing.T) {
	w := newWorld(t)
	for _, value := range []string{
		`"a"`, `1.5`, `true`, `["a"]`, `{"add": [1], "rem": []}`, `{"add": ["86a1"], "rem": ["86a2"]}`,
		`{"current": 5}`, `{"location": {"lat": 1, "lng": 2}, "formatted_address": "Here"}`,
	} {
		got, err := w.names.FieldValue(t.Context(), clickup.Field{}, json.RawMessage(value))
		require.NoError(t, err)
		sent, err := json.Marshal(clickup.FieldSetting{Value: got})
		require.NoError(t, err)
		require.JSONEq(t, `{"value": `+value+`}`, string(sent))
	}
}

func TestAMissingOptionRefreshesItsField(t *testing.T) {
	w := newWorld(t)
	w.Fail(clickuptest.Fault{Status: http.StatusOK, Body: `{"fields": [{"id": "old", "name": "Severity", "type": "drop_down"}]}`})
	fields, err := w.names.Fields(t.Context(), clickuptest.SprintListID)
	require.NoError(t, err)
	require.Empty(t, fields[0].Config.Options)
	require.NoError(t, failure(w.names.FieldSetting(t.Context(), clickuptest.SprintListID, "Severity", json.RawMessage(`"High"`))))
	require.Equal(t, 2, w.requests())
}

func TestFieldFilters(t *testing.T) {
	w := fieldWorld(t)
	w.AddField(clickuptest.WorkspaceID, clickuptest.Field{Name: "Cost", Type: "number"})
	w.AddTasks(clickuptest.SprintListID,
		clickuptest.Task{Name: "a", Tags: []string{"new"}, Fields: map[string]any{"Size": "1", "Teams": []string{"Ops"}, "Cost": 5, "date": 1800000000000}},
		clickuptest.Task{Name: "b", Tags: []string{"new"}, Fields: map[string]any{"Size": "13", "Teams": []string{"Ops", "Sales"}, "date": 1800090000000}},
	)
	for _, c := range []struct{ field, operator, value, want string }{
		{"size", "", `"13"`, "b"},
		{"size", "=", `["1", "13"]`, "ba"},
		{"teams", "=", `"sales"`, "b"},
		{"teams", "all", `"ops, sales"`, "b"},
		{"cost", "is  null", ``, "b"},
		{"cost", "range", `{"low_value": "1", "high_value": 9}`, "a"},
		{"date", "=", `"2027-01-15"`, "a"},
		{"date", ">", `"2027-01-15"`, "b"},
		{"date", "<=", `"2027-01-15"`, "a"},
		{"date", "RANGE", `["2027-01-15", "2027-01-16"]`, "ba"},
	} {
		filter, err := w.names.FieldFilter(t.Context(), resolve.Scope{}, c.field, c.operator, json.RawMessage(c.value))
		require.NoError(t, err, c)
		got := ""
		for task, err := range w.client.Tasks.Search(clickuptest.WorkspaceID, clickup.TaskQuery{Tags: []string{"new"}, CustomFields: []clickup.FieldFilter{filter}}).All(t.Context()) {
			require.NoError(t, err, c)
			got += task.Name
		}
		assert.Equal(t, c.want, got, c)
	}
	for _, c := range [][3]string{{"cost", "IS NULL", `1`}, {"cost", "<", `null`}, {"cost", "RANGE", `[1]`}, {"teams", "ANY", `[]`}, {"date", "!=", `"today"`}} {
		require.ErrorIs(t, failure(w.names.FieldFilter(t.Context(), resolve.Scope{}, c[0], c[1], json.RawMessage(c[2]))), clickup.ErrInvalid, c)
	}
}
