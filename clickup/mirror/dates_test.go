package mirror_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
)

// addTies adds groups of tasks that share a date_updated. In each, every run of createdTogether tasks shares a date_created.
func (w *world) addTies(groups, size, createdTogether int) []string {
	tasks, began := make([]fake.Task, groups*size), time.Now().AddDate(-1, 0, 0)
	for i := range tasks {
		tasks[i] = fake.Task{
			Name:    fmt.Sprint("filler ", i),
			Created: began.Add(time.Duration(i/createdTogether) * time.Second),
			Updated: began.AddDate(0, 1, 0).Add(time.Duration(i/size) * time.Minute),
		}
	}
	return w.server.AddTasks(fake.InfraListID, tasks...)
}

func TestChangesInABulkEditLoseNoTask(t *testing.T) {
	for _, createdTogether := range []int{1, 30, 250} {
		t.Run(fmt.Sprint(createdTogether, " created together"), func(t *testing.T) {
			simulate(t, func(w *world) {
				ids := w.addTies(2, 620, createdTogether)
				var touched atomic.Int64
				w.before = func(r *http.Request) {
					if r.URL.Query().Get("order_by") == "created" {
						w.server.Do(fake.Token, "DELETE", "/v2/task/"+ids[len(ids)-int(touched.Add(1))], "")
					}
				}
				w.sync(plain)
				require.Subset(w, w.mirrored(), w.truth())
			})
		})
	}
}

func TestATaskThatMovesUpFromATiesLastPageIsNotLost(t *testing.T) {
	simulate(t, func(w *world) {
		ids := w.addTasks(fake.InfraListID, 201, 0)
		w.before = func(r *http.Request) {
			if r.URL.Query().Get("page") == "2" {
				w.server.Do(fake.Token, "DELETE", "/v2/task/"+ids[200], "")
			}
		}
		w.sync(plain)
		assert.Contains(w, w.mirrored(), ids[0])
	})
}

func TestBulkEditsCostFewRequestsMoreThanTheirPages(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTies(2, 1000, 1)
		w.requests(func() { w.sync(plain) })
		const forTheSample = 4 // its two pages, an empty one, and a poll
		assert.LessOrEqual(w, w.server.Count("GET", workspaceTasks), 2*(10+2)+forTheSample)
	})
}

func TestAnEditOfATaskFromTheFutureShows(t *testing.T) {
	for name, ahead := range map[string]time.Duration{"far": 365 * 24 * time.Hour, "near": 30 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w *world) {
				w.sync(plain)
				id := w.server.AddTask(fake.InfraListID, fake.Task{Name: "walrus"})
				_, task := w.server.Do(fake.Token, "GET", "/v2/task/"+id, "")
				dated := func(at time.Time) string { return fmt.Sprintf(`"date_updated":"%d"`, at.UnixMilli()) }
				earlier := strings.NewReplacer("walrus", "narwhal", dated(time.Now()), dated(time.Now().Add(ahead))).Replace(string(task))
				w.server.Fail(fake.Fault{Path: workspaceTasks, Status: 200, Body: `{"tasks":[` + earlier + `]}`})
				w.sync(plain)
				require.Equal(w, []string{id}, w.find("narwhal"))

				if name == "near" { // which cannot be told from lag until a later pass
					time.Sleep(mirror.FullPassEvery)
				}
				w.sync(plain)
				assert.Equal(w, []string{id}, w.find("walrus"))
			})
		})
	}
}

func TestOurNewTaskIsFoundByTheCustomIDThatItGetsLate(t *testing.T) {
	simulate(t, func(w *world) {
		w.sync(plain)
		made := must(w.client.Tasks.Create(w.Context(), fake.InfraListID, clickup.TaskCreate{Name: "walrus"}))
		require.Empty(w, made.CustomID)
		time.Sleep(mirror.FreshFor)
		named := must(w.client.Tasks.Get(w.Context(), made.Ref(), clickup.TaskOptions{}))
		assert.Equal(w, []string{made.ID}, w.find(named.CustomID))
	})
}

func TestAFirstListingThatIsWronglyEmptyHidesNoTask(t *testing.T) {
	simulate(t, func(w *world) {
		w.addTasks(fake.InfraListID, 150, time.Second)
		w.server.Fail(fake.Fault{Path: workspaceTasks, Status: 200, Body: `{"tasks":[]}`})
		w.sync(plain)
		assert.Equal(w, w.truth(), w.mirrored())
	})
}

func TestAWidenedMirrorLacksDocsUntilItHasReadThem(t *testing.T) {
	simulate(t, func(w *world) {
		w.sync(mirror.SyncOptions{Spaces: clickup.Set([]string{fake.MarketingSpaceID})})
		w.server.Fail(fake.Fault{Path: "/v3/workspaces/*/docs", Times: -1})
		require.Error(w, second(w.Sync(w.Context(), mirror.SyncOptions{Spaces: clickup.Set([]string{})})))
		assert.Zero(w, w.refresh().DocsChecked)
	})
}
