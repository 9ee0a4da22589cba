package mirror_test

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

func TestASearchAsksForChangesOnceInTenSeconds(t *testing.T) {
	simulate(t, func(w *world) {
		w.server.AddTasks(fake.InfraListID, make250("fresh")...)
		w.sync(plain)
		w.rename(fake.TaskID, "walrus")
		other := w.anotherProcess(fake.Token)
		assert.Zero(w, w.requests(func() { assert.Empty(w, other.find("walrus")) }))
		time.Sleep(mirror.FreshFor)
		assert.Equal(w, 1, w.requests(func() {
			assert.Len(w, other.find("walrus"), 1)
			assert.Len(w, w.find("walrus"), 1)
		}))

		w.do("PUT", "/v3/workspaces/"+fake.WorkspaceID+"/docs/"+fake.DocID+"/pages/"+fake.PageID, `{"content":"narwhal"}`)
		assert.Len(w, w.hits(search.Query{Text: "narwhal", Kinds: []search.Kind{search.Doc}}), 1)
	})
}

func TestARefreshThatCannotFinishSaysSoAndGoesOn(t *testing.T) {
	simulate(t, func(w *world) {
		ids := w.addTasks(fake.InfraListID, 150, time.Second)
		w.sync(withComments)
		for _, id := range ids {
			w.do("POST", "/v2/task/"+id+"/comment", `{"comment_text":"walrus"}`)
		}
		time.Sleep(mirror.FreshFor)
		assert.Equal(w, 30, w.requests(func() { assert.Contains(w, w.refresh().Stale, "more has changed") }))
		assert.Empty(w, w.sync(plain).Stale)
		assert.Len(w, w.hits(search.Query{Text: "walrus", Limit: 200}), 150)
	})
}

func TestOurOwnChangeToATagShowsOnItsTasks(t *testing.T) {
	simulate(t, func(w *world) {
		tagged := func(tag string) int {
			return len(w.hits(search.Query{Text: "walrus", Filter: tasksearch.Query{TaskQuery: clickup.TaskQuery{Tags: []string{tag}}}}))
		}
		must(w.client.Tasks.Create(w.Context(), fake.InfraListID, clickup.TaskCreate{Name: "walrus", Tags: []string{"far north"}}))
		w.sync(plain)
		require.NoError(w, w.client.Tags.Update(w.Context(), fake.SpaceID, "far north", clickup.TagUpdate{Name: clickup.Set("arctic")}))
		assert.Equal(w, []int{0, 1}, []int{tagged("far north"), tagged("arctic")})
		require.NoError(w, w.client.Tags.Delete(w.Context(), fake.SpaceID, "arctic"))
		assert.Zero(w, tagged("arctic"))
	})
}

func TestOurOwnMovesCostNoReadsOnceAListingShowsThem(t *testing.T) {
	simulate(t, func(w *world) {
		ids := w.addTasks(fake.InfraListID, 40, time.Second)
		w.sync(plain)
		for _, id := range ids {
			require.NoError(w, w.client.Tasks.Move(w.Context(), fake.WorkspaceID, clickup.TaskID(id), fake.BacklogListID, clickup.TaskMove{}))
		}
		assert.Less(w, w.requests(func() { assert.Empty(w, w.refresh().Stale) }), 4)
		assert.Equal(w, "Engineering/Platform/Backlog", w.hits(search.Query{Text: ids[0]})[0].Place)
	})
}

func TestOurOwnWriteShowsThoughItsReplyWasLost(t *testing.T) {
	simulate(t, func(w *world) {
		ctx, client := w.Context(), w.client.WithRetry(clickup.Retry{Attempts: 1})
		parent := must(client.Tasks.Create(ctx, fake.InfraListID, clickup.TaskCreate{Name: "walrus"}))
		must(client.Tasks.Create(ctx, fake.InfraListID, clickup.TaskCreate{Name: "walrus calf", Parent: parent.Ref()}))
		w.server.AddTask(fake.BacklogListID, fake.Task{Name: "walrus"})
		w.server.AddTask(fake.SprintListID, fake.Task{Name: "walrus"})
		w.sync(plain)
		for _, method := range []string{"PUT", "DELETE"} {
			w.server.Fail(fake.Fault{Method: method, Times: -1, AfterWrite: true, Drop: true})
		}
		require.Error(w, client.Tasks.Delete(ctx, parent.Ref()))
		require.Error(w, client.Lists.Delete(ctx, fake.BacklogListID))
		require.Error(w, second(client.Lists.Update(ctx, fake.SprintListID, clickup.ListUpdate{Name: clickup.Set("Renamed")})))
		hits := w.hits(search.Query{Text: "walrus"})
		require.Len(w, hits, 1)
		assert.Equal(w, "Engineering/Renamed", hits[0].Place)
	})
}

func TestOurOwnWritesShowAtOnceThoughListingsLag(t *testing.T) {
	simulate(t, func(w *world) {
		w.server.SetFeature(fake.TagsAndFieldsUpdateTasks, false)
		w.sync(withComments)
		w.server.SetLag(fake.Lag{Lists: time.Hour})
		ctx, writer := w.Context(), w.anotherProcess(fake.Token).client
		time.Sleep(time.Second)

		made := must(writer.Tasks.Create(ctx, fake.InfraListID, clickup.TaskCreate{Name: "walrus"}))
		assert.Equal(w, 1, w.requests(func() { assert.Equal(w, []string{made.ID}, w.find("walrus")) }))
		must(writer.Tasks.Update(ctx, made.Ref(), clickup.TaskUpdate{Name: clickup.Set("narwhal")}))
		assert.Empty(w, w.find("walrus"))

		must(writer.Do(ctx, clickup.Request{Method: "POST", Path: "/v2/task/" + made.ID + "/tag/arctic"}))
		assert.Len(w, w.hits(search.Query{Text: "narwhal", Filter: tasksearch.Query{TaskQuery: clickup.TaskQuery{Tags: []string{"arctic"}}}}), 1)
		require.NoError(w, writer.Tasks.Move(ctx, fake.WorkspaceID, made.Ref(), fake.SprintListID, clickup.TaskMove{}))
		require.NoError(w, second(writer.Lists.Update(ctx, fake.SprintListID, clickup.ListUpdate{Name: clickup.Set("Renamed")})))
		assert.Equal(w, "Engineering/Renamed", w.hits(search.Query{Text: "narwhal"})[0].Place)

		comment := must(writer.Comments.Create(ctx, made.Ref(), clickup.CommentCreate{Text: "beluga"}))
		assert.Equal(w, []string{comment.ID}, w.find("beluga"))
		require.NoError(w, writer.Comments.Delete(ctx, comment.ID))
		assert.Empty(w, w.find("beluga"))
		page := must(writer.Docs.CreatePage(ctx, fake.WorkspaceID, fake.DocID, clickup.PageCreate{Content: "orca"}))
		assert.Equal(w, []string{page.ID}, w.find("orca"))

		require.NoError(w, writer.Tasks.Delete(ctx, clickup.CustomTaskID(fake.WorkspaceID, fake.TaskCustomID)))
		require.NoError(w, writer.Lists.Delete(ctx, fake.QueueListID))
		w.sync(full)
		for _, id := range []string{fake.TaskID, fake.SubtaskID, fake.QueueTaskID} {
			assert.Empty(w, w.find(id))
		}
	})
}

func second[T any](_ T, err error) error { return err }

func TestItAnswersThroughAnOutageButNotForARevokedToken(t *testing.T) {
	simulate(t, func(w *world) {
		unnamed := resolve.New(w.client, resolve.Config{})
		must(must(w.set.Of(w.Context(), unnamed)).Sync(w.Context(), plain))
		time.Sleep(time.Hour)
		w.server.Fail(fake.Fault{Times: -1})
		assert.Same(w, w.Mirror, must(w.set.Find(w.Context(), unnamed)))
		assert.Contains(w, w.refresh().Stale, "502")
		assert.Zero(w, w.requests(func() { assert.NotEmpty(w, w.find(fake.TaskCustomID)) }))

		w.server.ClearFaults()
		time.Sleep(mirror.FreshFor)
		assert.Empty(w, w.refresh().Stale)

		w.server.RevokeToken(fake.Token)
		time.Sleep(mirror.FreshFor)
		for range 2 {
			require.ErrorIs(w, second(w.Refresh(w.Context())), clickup.ErrUnauthorized)
		}
	})
}

func TestNothingIsKeptUnlessAskedAndThenOnlyForItsOwner(t *testing.T) {
	simulate(t, func(w *world) {
		must(w.client.Tasks.Create(w.Context(), fake.InfraListID, clickup.TaskCreate{Name: "a"}))
		require.ErrorIs(w, second(w.Refresh(w.Context())), search.ErrNoMirror)
		assert.Empty(w, must(os.ReadDir(w.dir)))

		w.sync(plain)
		require.NoError(w, filepath.Walk(filepath.Dir(w.Path()), func(path string, info fs.FileInfo, err error) error {
			if err == nil && runtime.GOOS != "windows" {
				assert.Zero(w, info.Mode().Perm()&0o077, path)
			}
			return err
		}))
		member := w.anotherProcess(fake.MemberToken)
		require.ErrorIs(w, second(member.set.Find(w.Context(), member.names)), search.ErrNoMirror)

		require.NoError(w, w.Forget())
		assert.Empty(w, must(os.ReadDir(filepath.Dir(w.Path()))))
		require.ErrorIs(w, second(w.Status(w.Context())), search.ErrNoMirror)
	})
}

func TestADamagedOrOutdatedFileIsRebuiltWithANote(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"garbage":   func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("junk"), 5000), 0o600) },
		"emptied":   func(path string) error { return os.Truncate(path, 0) },
		"cut short": func(path string) error { return os.Truncate(path, 20_000) },
		"outdated": func(path string) error {
			db := must(sql.Open("sqlite", path))
			defer db.Close()
			return second(db.Exec(`PRAGMA user_version = 99`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.sync(plain)
				require.NoError(w, w.set.Close())
				require.NoError(w, spoil(w.Path()))

				next := w.anotherProcess(fake.Token)
				coverage := next.refresh()
				assert.Contains(w, coverage.Rebuilt, map[bool]string{true: "another version", false: "damaged"}[name == "outdated"])
				assert.False(w, coverage.Partial)
				assert.Equal(w, w.truth(), next.mirrored())
				assert.Empty(w, next.refresh().Rebuilt)
			})
		})
	}
}
