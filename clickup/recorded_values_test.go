package clickup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

// The decoder leaves a field zero when its value has a shape that was not foreseen, so a wrong
// type would fail no other test. This one holds every field to what encoding/json finds there.
func TestEveryRecordedValueReachesItsField(t *testing.T) {
	type listing struct {
		User     User        `json:"user"`
		Teams    []Workspace `json:"teams"`
		Spaces   []Space     `json:"spaces"`
		Lists    []List      `json:"lists"`
		Tasks    []Task      `json:"tasks"`
		Channels []Channel   `json:"data"`
	}
	type created struct {
		Channel Channel `json:"data"`
	}
	for kind, names := range map[reflect.Type]string{
		reflect.TypeFor[listing]():      "bstag-user bstag-teams-pending-member bstag-spaces bstag-lists guitarbum-tasks tap-tasks ben-tasks-full-page amp-chat-channels",
		reflect.TypeFor[created]():      "amp-chat-channel-create",
		reflect.TypeFor[Workspace]():    "faros-team",
		reflect.TypeFor[Space]():        "bstag-space-update",
		reflect.TypeFor[Folder]():       "bstag-folder-create faros-folder-with-lists",
		reflect.TypeFor[List]():         "bstag-list bstag-list-folderless-create",
		reflect.TypeFor[Goal]():         "faros-goal-key-results faros-goal-key-results-2",
		reflect.TypeFor[TimeInStatus](): "guitarbum-time-in-status faros-time-in-status",
		reflect.TypeFor[Task]():         "guitarbum-task-subtasks faros-task-closed faros-task-subtask faros-task-tags-links-emoji yoryoboy-task-custom-fields",

		reflect.TypeFor[map[string]TimeInStatus](): "guitarbum-bulk-time-in-status",
	} {
		for name := range strings.FieldsSeq(names) {
			data, decoded := reftest.Recorded(t, name+".json"), reflect.New(kind)
			require.NoError(t, Unmarshal(data, decoded.Interface()), name)
			assert.GreaterOrEqual(t, compareValues(t, name, plainJSON(t, data), decoded.Elem()), 5, "values compared in %s", name)
		}
	}
}

func plainJSON(t *testing.T, data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// compareValues returns how many values it compared.
func compareValues(t *testing.T, path string, sent any, got reflect.Value) (compared int) {
	if sent == nil || sent == "" {
		return 0
	}
	if got = reflect.Indirect(got); !assert.True(t, got.IsValid(), "%s is nil for %v", path, sent) {
		return 0
	}
	switch value := got.Interface().(type) {
	case json.RawMessage:
		assert.Equal(t, sent, plainJSON(t, value), path)
		return 1
	case Priority:
		assert.Equal(t, sent.(map[string]any)["priority"], value.String(), path)
		return 1
	case Time:
		got = reflect.ValueOf(max(value.UnixMilli(), 0))
	case Duration:
		got = reflect.ValueOf(time.Duration(value).Milliseconds())
	}
	switch sent := sent.(type) {
	case []any:
		if assert.Equal(t, reflect.Slice, got.Kind(), path) && assert.Len(t, sent, got.Len(), path) {
			for i, element := range sent {
				compared += compareValues(t, path+"."+strconv.Itoa(i), element, got.Index(i))
			}
		}
	case map[string]any:
		for key, member := range membersOf(t, path, got) {
			compared += compareValues(t, path+"."+key, sent[key], member)
		}
	default:
		if got.CanFloat() {
			sent = must(strconv.ParseFloat(fmt.Sprint(sent), 64))
		} else if got.CanInt() {
			got = reflect.ValueOf(got.Int())
		}
		assert.Equal(t, fmt.Sprint(sent), fmt.Sprint(got), path)
		compared++
	}
	return compared
}

func membersOf(t *testing.T, path string, object reflect.Value) map[string]reflect.Value {
	members := map[string]reflect.Value{}
	switch object.Kind() {
	case reflect.Map:
		for key, value := range object.Seq2() {
			members[key.String()] = value
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(object.Type()) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
				members[key] = object.FieldByIndex(field.Index)
			}
		}
	default:
		t.Errorf("%s is an object, which a %s cannot hold", path, object.Type())
	}
	return members
}
