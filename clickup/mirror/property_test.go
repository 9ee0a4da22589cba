package mirror_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
)

func idText(id int64) string { return strconv.FormatInt(id, 10) }

// facts is what the mirror and the fake must agree on.
type facts struct {
	Name, List, Status, Tags string
	Updated                  int64
}

// truth asks the fake for each task that there has ever been, and so relies on no listing.
func (w *world) truth() map[string]facts {
	all := map[string]facts{}
	for serial, missing := int64(1), 0; missing < 200; serial++ {
		t, ok := w.server.Task(fmt.Sprintf("86a%06s", strconv.FormatInt(serial, 36)))
		if missing++; ok {
			missing = 0
		}
		if ok && !t.Archived {
			all[t.ID] = facts{t.Name, t.ListID, t.Status, fmt.Sprint(t.Tags), t.Updated.UnixMilli()}
		}
	}
	return all
}

// mirrored returns the unarchived tasks of the mirror, with those in the archived lists that are named.
func (w *world) mirrored(archivedLists ...string) map[string]facts {
	all := map[string]facts{}
	for _, list := range append(archivedLists, "") {
		query := tasksearch.Query{ListID: list, TaskQuery: clickup.TaskQuery{IncludeClosed: true, Subtasks: true}}
		for t, err := range must(w.Tasks(w.Context(), query)).All(w.Context()) {
			require.NoError(w, err)
			tags := each.Of(t.Tags, func(tag clickup.Tag) string { return tag.Name })
			all[t.ID] = facts{t.Name, t.List.ID, t.Status.Name, fmt.Sprint(tags), t.DateUpdated.UnixMilli()}
		}
	}
	return all
}

// chaos changes the fake at random, and makes it misbehave.
type chaos struct {
	*world
	mu           sync.Mutex
	random       *rand.Rand
	lists, tasks []string
}

func pick(random *rand.Rand, items []string) string { return items[random.IntN(len(items))] }

// strike makes one change. It may well be refused, as when its task is gone.
func (c *chaos) strike() {
	c.mu.Lock()
	defer c.mu.Unlock()
	id, list, word := pick(c.random, c.tasks), pick(c.random, c.lists), fmt.Sprint("word", c.random.IntN(1e6), "x")
	do := func(method, path, body string) { c.server.Do(fake.Token, method, path, body) }
	switch task := "/v2/task/" + id; c.random.IntN(12) {
	case 0, 1:
		do("PUT", task, `{"name":"`+word+`"}`)
	case 2:
		do("PUT", task, `{"status":"closed"}`)
	case 3:
		do("DELETE", task, "")
	case 4:
		do("PUT", "/v3/workspaces/"+fake.WorkspaceID+"/tasks/"+id+"/home_list/"+list, "{}")
	case 5:
		do("POST", "/v2/list/"+list+"/task", `{"name":"`+word+`"}`)
	case 6:
		do("POST", task+"/tag/"+word, "")
	case 7:
		do("PUT", task, fmt.Sprintf(`{"archived":%t}`, c.random.IntN(2) == 0))
	case 8:
		do("PUT", "/v2/list/"+c.lists[0], fmt.Sprintf(`{"archived":%t}`, c.random.IntN(2) == 0))
	case 9:
		c.server.SetLag(fake.Lag{Lists: time.Duration(c.random.IntN(20)) * time.Second, Tasks: time.Duration(c.random.IntN(3)) * time.Second})
	case 10:
		c.server.Fail(fake.Fault{Status: http.StatusTooManyRequests})
	case 11:
		c.server.Fail(fake.Fault{Drop: c.random.IntN(2) == 0, Times: 1 + c.random.IntN(5)})
	}
}

func TestAfterAFullPassTheMirrorEqualsTheFake(t *testing.T) {
	seeds := uint64(8)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			simulate(t, func(w *world) { survive(w, rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

func survive(w *world, random *rand.Rand) {
	c := &chaos{world: w, random: random, lists: []string{w.server.AddList(fake.FolderID, "Shelf"), fake.InfraListID, fake.BacklogListID}}
	c.tasks = slices.Concat(w.addTasks(c.lists[0], 120, time.Second), w.addTasks(c.lists[1], 300, 7*time.Millisecond), w.addTasks(c.lists[2], 220, 0))
	w.server.SetLatency(50 * time.Millisecond)
	w.server.SetFeature(fake.FullPages, random.IntN(2) == 0)
	w.server.SetFeature(fake.TagsAndFieldsUpdateTasks, random.IntN(2) == 0)

	for range 8 {
		process := w.anotherProcess(fake.Token)
		process.before = func(*http.Request) { c.strike() }
		ctx, kill := context.WithTimeout(w.Context(), time.Duration(random.IntN(4000))*time.Millisecond)
		switch random.IntN(4) { // any of these may fail
		case 0:
			_, _ = process.Refresh(ctx)
		case 1:
			_ = process.client.Tasks.Delete(ctx, clickup.TaskID(pick(random, c.tasks)))
		default:
			_, _ = process.Sync(ctx, mirror.SyncOptions{Full: random.IntN(2) == 0})
		}
		kill()
		time.Sleep(time.Duration(random.IntN(30)) * time.Second)
	}

	w.server.ClearFaults()
	time.Sleep(time.Minute) // for the lag to pass
	w.sync(full)
	truth := w.truth()
	require.Equal(w, truth, w.mirrored(c.lists[0]))
	for _, id := range slices.Sorted(maps.Keys(truth)) { // the index must agree too
		if name := truth[id].Name; name[0] == 'w' {
			require.Equal(w, []string{id}, w.find(name))
		}
	}
	for _, hit := range w.hits(search.Query{Text: "filler", Limit: 1000}) {
		task, exists := w.server.Task(hit.ID)
		require.True(w, exists)
		require.Equal(w, task.Name, hit.Name)
	}
}
