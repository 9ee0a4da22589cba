package console_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/console"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// keepOpen polls as the script does, in so many tabs of each page, while fn runs. latest gives what a page now says.
func (b *browser) keepOpen(tabs int, paths []string, fn func(latest func(path string) string)) {
	var pages sync.Map
	var open sync.WaitGroup
	var closed atomic.Bool
	for i, path := range slices.Repeat(paths, tabs) {
		pages.Store(path, b.html(path))
		open.Go(func() {
			time.Sleep(time.Second * time.Duration(i) / time.Duration(tabs*len(paths)))
			for tick := time.Tick(time.Second); !closed.Load(); <-tick {
				w := b.poll(path)
				assert.Equal(b.t, http.StatusOK, w.Code, w.Body.String())
				pages.Store(path, w.Body.String())
			}
		})
	}
	defer open.Wait()
	defer closed.Store(true)
	fn(func(path string) string {
		page, _ := pages.Load(path)
		return words(page.(string))
	})
}

func TestAChangeByAnotherProcessShowsWithinTwoSeconds(t *testing.T) {
	for name, newSite := range map[string]func(*testing.T) *site{"board": boardSite, "clickup": func(t *testing.T) *site { return newClickUpSite(t) }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				s := newSite(t)
				task := s.add(taskqueue.NewTask{Title: "Old job"})
				now, board, page := "/?list="+s.listID, "/board?list="+s.listID, "/tasks/"+task.Key
				s.signIn().keepOpen(2, []string{now, board, page}, func(latest func(string) string) {
					after := func(change func()) {
						time.Sleep(70 * time.Second) // so that on ClickUp each change finds room in the ration
						change()
						time.Sleep(2 * time.Second)
					}
					after(func() { s.add(taskqueue.NewTask{Title: "New job"}) })
					assert.Regexp(t, `Next .* New job`, latest(now))
					assert.Contains(t, latest(board), "New job")

					var claim taskqueue.Claim
					after(func() {
						claim = ok(s.board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.listID, Agent: "robot"}))(t)
					})
					assert.Regexp(t, `Running \S+ Old job robot`, latest(now))
					assert.Regexp(t, `(?i)in progress 1 \S+ Old job held by robot`, latest(board))
					assert.Regexp(t, `(?i)Old job in progress`, latest(page))

					after(func() { ok(s.board.AddComment(t.Context(), task.ID, "Half way."))(t) })
					assert.Contains(t, latest(page), "Half way.")

					after(func() { s.ask(claim, "Which way?") })
					assert.Regexp(t, `^\(1\) Now .* Which way\?`, latest(now))
					assert.Regexp(t, `^\(1\) .* Old job Question`, latest(board))
				})
			})
		})
	}
}

// The journal knows nothing of an agent without a runner, and Now reads only some of many lists.
func TestNowFindsAnAgentsWorkAmongManyLists(t *testing.T) {
	onBothBackends(t, func(t *testing.T, s *site) {
		var listIDs []string
		for i := range 15 {
			if name := fmt.Sprint("Team ", i); s.fake != nil {
				listIDs = append(listIDs, s.fake.AddList(clickuptest.SpaceID, name))
			} else {
				listIDs = append(listIDs, ok(s.admin.AddList(t.Context(), sqlboard.NewList{Name: name, Key: fmt.Sprint("T", i)}))(t).ID)
			}
		}
		b := s.signIn()
		s.add(taskqueue.NewTask{Title: "Fresh job"})
		assert.Regexp(t, `Next .*Fresh job`, b.read("/"))
		if s.fake != nil {
			assert.Contains(t, b.read("/board"), "Fresh job")
		}
		for _, s.listID = range listIDs[12:] {
			s.claimed("Job in " + s.listID)
		}
		assert.Contains(t, b.read("/"), "3 tasks under way")
	})
}

func TestAHiddenTabKeepsItsCountAndAsksClickUpNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := newClickUpSite(t)
		for range 15 {
			s.add(taskqueue.NewTask{Title: "Job"})
		}
		ask := func() {
			s.ask(ok(s.board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.listID}))(t), "Which way?")
		}
		ask()
		b := s.signIn()
		b.html("/")
		before := s.sentByConsole()
		for questions := 1; questions < 15; questions++ { // past the ten minutes for which names are cached
			w := b.send(http.MethodGet, "/", nil, "Console-Live", "hidden")
			require.Regexp(t, fmt.Sprintf(`^\(%d\) Now`, questions), words(w.Body.String()))
			ask()
			time.Sleep(time.Minute)
		}
		assert.Equal(t, before, s.sentByConsole())
	})
}

func TestAnUpdateDoesNotTakeBackWhatAReloadHasFound(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := newClickUpSite(t)
		b, board := s.signIn(), "/board?list="+s.listID
		b.html(board)
		time.Sleep(8 * time.Second)
		b.poll(board)
		time.Sleep(3 * time.Second)
		s.fake.AddTask(s.listID, clickuptest.Task{Name: "Typed into ClickUp"})
		require.Contains(t, b.read(board), "Typed into ClickUp")
		assert.Contains(t, b.poll(board).Body.String(), "Typed into ClickUp")
	})
}

func (s *site) sentByConsole() (n int) {
	for _, request := range s.fake.Requests() {
		if request.UserID == clickuptest.UserID {
			n++
		}
	}
	return n
}

func TestAnUnchangedPageIsNotSentAgain(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := boardSite(t)
		b := s.signIn()
		etag := b.poll("/board").Header().Get("ETag")
		again := func() int {
			return b.send(http.MethodGet, "/board", nil, "Console-Live", "1", "If-None-Match", etag).Code
		}
		time.Sleep(time.Minute)
		assert.Equal(t, http.StatusNotModified, again())
		s.add(taskqueue.NewTask{Title: "Job"})
		assert.Equal(t, http.StatusOK, again())
	})
}

// countedWork counts the three things that lead to all of the console's queries.
type countedWork struct {
	console.SignIn
	journal.Store
	revision func(context.Context) (string, error)
	calls    atomic.Int64
}

func (c *countedWork) Visitor(ctx context.Context, session string) (console.Visitor, error) {
	c.calls.Add(1)
	return c.SignIn.Visitor(ctx, session)
}

func (c *countedWork) Revision(ctx context.Context) (string, error) {
	c.calls.Add(1)
	return c.revision(ctx)
}

// Runners is called once for each rendering of the page Now.
func (c *countedWork) Runners(ctx context.Context, listIDs []string) ([]journal.Runner, error) {
	c.calls.Add(1)
	return c.Store.Runners(ctx, listIDs)
}

func TestFiftyTabsCostLessThanTwiceOne(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := boardSite(t)
		b, config := s.signIn(), s.config
		work := &countedWork{SignIn: config.SignIn, Store: config.Journal, revision: config.Revision}
		config.SignIn, config.Journal, config.Revision = work, work, work.Revision
		s.handler = ok(console.New(config))(t)
		cost := func(tabs int) (calls int64) {
			b.keepOpen(tabs, []string{"/"}, func(func(string) string) {
				work.calls.Store(0)
				for range 20 {
					s.add(taskqueue.NewTask{Title: "Job"})
					time.Sleep(500 * time.Millisecond)
				}
				calls = work.calls.Load()
			})
			return calls
		}
		one := cost(1)
		require.Positive(t, one)
		assert.LessOrEqual(t, cost(50), 2*one)
	})
}

func TestOnePersonsTabsAskClickUpAtMostTenTimesAMinute(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := newClickUpSite(t)
		watched := s.add(taskqueue.NewTask{Title: "Watched"})
		s.ask(s.claimed("Open question"), "Which way?")
		sent := s.sentByConsole
		board := "/board?list=" + s.listID
		s.signIn().keepOpen(2, []string{"/", board, "/tasks/" + watched.Key, "/wiki"}, func(latest func(string) string) {
			const step, stepsInMinute = 10 * time.Second, 6
			totals := []int{sent()}
			for i := range 14 * stepsInMinute { // past the ten minutes for which names are cached
				if i%3 == 0 && i < 4*stepsInMinute {
					s.complete(s.claimed(fmt.Sprint("Job ", i)), "Done.")
					ok(s.board.AddComment(t.Context(), watched.ID, "More."))(t)
				}
				if i == 9*stepsInMinute {
					s.fake.AddTask(s.listID, clickuptest.Task{Name: "Typed into ClickUp"})
				}
				time.Sleep(step)
				totals = append(totals, sent())
				assert.LessOrEqual(t, sent()-totals[max(len(totals)-1-stepsInMinute, 0)], console.DefaultRequestsPerMinute)
			}
			assert.Contains(t, latest(board), "Typed into ClickUp")
			assert.Contains(t, latest("/"), "Typed into ClickUp")
		})
		before := sent()
		time.Sleep(time.Hour)
		assert.Equal(t, before, sent(), "with no tab open, nothing is asked")
	})
}
