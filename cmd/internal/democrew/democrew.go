// Package democrew runs a scripted crew through the real runner, so that the demo's console has something to show.
package democrew

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// Notice tells whoever looks that no real agent is at work.
const Notice = "Demo: a scripted crew works on a sample workspace through the real runner. No model is called, its costs are made up, and nothing is kept."

const (
	listName    = "Dark mode"
	reviewState = "review"
)

// Start adds a list with a plan in it, and has the crew work on it until stop is called. Call it before the App's board is opened.
func Start(ctx context.Context, a *app.App) (stop func(), _ error) {
	listID, err := addList(ctx, a)
	if err != nil {
		return nil, err
	}
	session, err := a.Board(ctx)
	if err != nil {
		return nil, err
	}
	store, err := a.Store(ctx)
	if err != nil {
		return nil, err
	}
	editor := plan.Editor{Board: session.Board}
	if _, err := editor.CreateMany(ctx, plan.Plan{List: listID, Rows: planRows()}); err != nil {
		return nil, err
	}
	stateDir, err := os.MkdirTemp("", "clickup-cli-demo-")
	if err != nil {
		return nil, err
	}
	runner := crew.Runner{
		Board: session.Board, Journal: store.Journal(), StateDir: stateDir, Request: taskqueue.ClaimRequest{ListID: listID, Agent: "scripted crew"},
		Parallel: 3, Follow: true, Poll: 500 * time.Millisecond, TimeLimit: 2 * time.Minute, MaxFailures: mostChores,
		Func: agent{session.Board}.work, Verify: "echo The scripted checks pass.", Env: a.Environ,
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	report := func(err error) {
		if err != nil && ctx.Err() == nil {
			a.Notef("The scripted crew has stopped: %v", err)
		}
	}
	running.Go(func() {
		_, err := runner.Run(ctx)
		report(err)
	})
	running.Go(func() { report(addChores(ctx, editor, session.Board.(taskqueue.Scheduler), listID)) })
	a.Notef("Demo: a scripted crew is working on the list %q. No model is called.", listName)
	return func() {
		cancel()
		running.Wait()
		os.RemoveAll(stateDir)
	}, nil
}

// addList adds a list that has Approvals, and whose completed tasks go to review.
func addList(ctx context.Context, a *app.App) (id string, _ error) {
	if a.Settings.Backend == app.ClickUp {
		var statuses config.Statuses
		err := statuses.CompleteTo.UnmarshalText([]byte(reviewState))
		a.Config.Lists = map[string]config.Statuses{listName: statuses}
		a.Sample().AddTaskType("Approval")
		return a.Sample().AddList(clickuptest.SpaceID, listName), err
	}
	store, storeErr := a.Store(ctx)
	actor, actorErr := a.Actor(ctx)
	if err := errors.Join(storeErr, actorErr); err != nil {
		return "", err
	}
	admin, err := store.Admin(ctx, actor)
	if err != nil {
		return "", err
	}
	list, err := admin.AddList(ctx, sqlboard.NewList{Name: listName, Key: "DM"})
	if err != nil {
		return "", err
	}
	review, err := admin.AddState(ctx, list.ID, "Review", taskqueue.InProgress)
	if err != nil {
		return "", err
	}
	return list.ID, admin.SetCompleteTo(ctx, list.ID, review.ID)
}

// mostChores ends the demo's supply of work, so that one left open does not grow for ever.
const mostChores = 300

// addChores keeps a few tasks ready, so that the crew is busy whether or not anyone answers it.
func addChores(ctx context.Context, editor plan.Editor, queue taskqueue.Scheduler, listID string) error {
	const keptReady = 5
	for added := 0; added < mostChores; {
		ready, err := queue.Ready(ctx, taskqueue.TaskQuery{ListID: listID, Limit: keptReady})
		if err == nil && len(ready.Tasks) < keptReady {
			_, err = editor.Create(ctx, listID, chore(added))
			added++
		}
		if err != nil && !errors.Is(err, taskqueue.ErrBusy) {
			return err
		}
		if err := sleep.For(ctx, 2*time.Second); err != nil {
			return err
		}
	}
	return nil
}
