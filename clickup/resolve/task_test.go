package resolve_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func TestTasks(t *testing.T) {
	w := newWorld(t)
	names := w.names.In("5")
	for text, want := range map[string]clickup.TaskRef{
		" 86a1 ":                      clickup.TaskID("86a1"),
		"#86a1":                       clickup.TaskID("86a1"),
		"cu-86a1":                     clickup.TaskID("86a1"),
		"CU-123":                      clickup.TaskID("123"),
		"FIX-12":                      clickup.CustomTaskID("5", "FIX-12"),
		"A-12":                        clickup.CustomTaskID("5", "A-12"),
		"eng-12":                      clickup.CustomTaskID("5", "ENG-12"),
		"PROJ123":                     clickup.CustomTaskID("5", "PROJ123"),
		"ops_7":                       clickup.CustomTaskID("5", "OPS_7"),
		"CU-BUG-12":                   clickup.CustomTaskID("5", "BUG-12"),
		"app.clickup.com/t/7/PROJ123": clickup.CustomTaskID("7", "PROJ123"),
		"E2E-12":                      clickup.CustomTaskID("5", "E2E-12"),
		"https://app.clickup.com/t/86a1?comment=9": clickup.TaskID("86a1"),
		"https://app.clickup.com/t/7/86a1":         clickup.TaskID("86a1"),
		"app.clickup.com/t/7/FIX-12":               clickup.CustomTaskID("7", "FIX-12"),
	} {
		got, err := names.Task(t.Context(), text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	is(t, clickup.CustomTaskID("5", "FIX-12"))(names.CustomTask(t.Context(), "FIX-12"))
	for _, text := range []string{"", "../list/1", "Fix the login", "https://clickup.com.example.com/t/86a1", app + "/v/li/9"} {
		require.ErrorContains(t, failure(names.Task(t.Context(), text)), "is not a task")
	}
	is(t, clickup.TaskID("86a1"))(names.NativeTask(t.Context(), clickup.TaskID("86a1")))
	require.Zero(t, w.requests())

	custom, err := w.names.Task(t.Context(), clickuptest.TaskCustomID)
	require.NoError(t, err)
	is(t, clickup.TaskID(clickuptest.TaskID))(w.names.NativeTask(t.Context(), custom))
	require.Equal(t, 2, w.requests())
}

func FuzzIDsAndURLs(f *testing.F) {
	for _, seed := range []string{"CU-86a1", "ENG-12", "a/b//", app + "/v/l/6-7-1", app + "/v/o/f", app + "/v/b/x-1", "app.clickup.com/t/1/%2e%2e", "cu-"} {
		f.Add(seed)
	}
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://127.0.0.1/api", Transport: clickuptest.New().Transport()})
	require.NoError(f, err)
	names := resolve.New(client, resolve.Config{})
	f.Fuzz(func(t *testing.T, text string) {
		if task, err := names.Task(t.Context(), text); err == nil {
			require.NotEmpty(t, task.String())
			require.Equal(t, url.PathEscape(task.String()), task.String())
		}
		if id, err := names.List(t.Context(), text); err == nil {
			require.Regexp(t, `^\d+$`, id)
		}
	})
}
