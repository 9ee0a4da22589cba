package workcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

type runArgs struct {
	List           string   `json:"list" required:"" help:"The list's name, key or id"`
	Parallel       int      `json:"parallel" min:"1" help:"How many commands run at once (1)"`
	Follow         bool     `json:"follow" help:"Wait for more tasks, until Ctrl-C"`
	Label          string   `json:"label" help:"Only tasks with this label"`
	IncludeBacklog bool     `json:"include_backlog" help:"Take tasks from backlog states too"`
	Agent          string   `json:"agent" help:"A name to show beside the claims"`
	Command        []string `json:"command" required:"" verbatim:"" cli:"<COMMAND>" help:"After --, the program and its arguments"`
}

var run = app.Command[runArgs]{
	Name: "run", Group: "work", Class: tool.Write,
	Description: "Run a command once for each task, with the task as JSON on stdin and its key in CLICKUP_TASK_KEY. " +
		"Exit 0 completes the task; anything else releases it.",
	Run: func(ctx context.Context, a *app.App, args runArgs) (tool.Result, error) {
		program, err := findProgram(a.Process, args.Command[0])
		if err != nil {
			return tool.Result{}, err
		}
		session, list, err := openList(ctx, a, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		request := taskqueue.ClaimRequest{ListID: list.ID, IncludeBacklog: args.IncludeBacklog, Agent: cmp.Or(args.Agent, "work run")}
		if args.Label != "" {
			if request.Label, err = worktools.FindLabel(ctx, session.Board, list.ID, args.Label); err != nil {
				return tool.Result{}, err
			}
		}
		// The commands are out of the terminal's reach, so they must be told when it closes.
		if !signal.Ignored(syscall.SIGHUP) {
			var stop context.CancelFunc
			ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
			defer stop()
		}
		working, abort := context.WithCancelCause(ctx)
		defer abort(nil)

		screen := newScreen(a, abort)
		command := command{path: program, args: args.Command, dir: a.Dir, env: childEnv(a), zone: session.Zone, screen: screen, abort: abort}
		tally := &tally{screen: screen, counts: map[taskqueue.Ending]int{}, undone: map[string]bool{}}
		err = taskqueue.Worker{
			Claimer: session.Board, Request: request, Do: command.do, Parallel: args.Parallel, Follow: args.Follow,
			Report: tally.add, Logger: screen.logger(),
		}.Run(working)
		if ctx.Err() != nil && tally.counts[taskqueue.Unrecorded] == 0 {
			err = errors.New("interrupted: the tasks that were running are back in the queue")
		}
		screen.notef("%s", tally)
		if err == nil {
			// The work is done, whether or not the rest can be counted.
			if status, err := session.Board.QueueStatus(ctx, list.ID); err == nil && status.Waiting != (taskqueue.Waiting{}) {
				screen.notef("Left in %s: %s.", list.Name, status.Waiting)
			}
		}
		if !forPeople(a) {
			err = cmp.Or(err, printRows(context.WithoutCancel(ctx), a, tally.rows, "key", "title", "attempt", "outcome"))
		}
		return tool.Result{}, cmp.Or(err, tally.failure())
	},
}

// tally is what a run has done.
type tally struct {
	screen *screen
	rows   []attempt
	counts map[taskqueue.Ending]int
	undone map[string]bool // the tasks whose last attempt failed
}

type attempt struct {
	Key     string           `json:"key"`
	Title   string           `json:"title"`
	Attempt int              `json:"attempt"`
	Outcome taskqueue.Ending `json:"outcome"`
}

func (t *tally) add(o taskqueue.Outcome) {
	task := o.Claim.Task
	t.rows = append(t.rows, attempt{task.Key, task.Title, o.Claim.Attempt, o.Ending})
	t.counts[o.Ending]++
	if delete(t.undone, task.Key); o.Ending == taskqueue.Failed {
		t.undone[task.Key] = true
	}
	if o.Err == nil || o.Ending == taskqueue.Interrupted {
		t.screen.notef("%s %s", task.Key, o.Ending)
		return
	}
	why, _, _ := strings.Cut(o.Err.Error(), "\n") // the rest is output, which has been shown
	t.screen.notef("%s %s: %s", task.Key, o.Ending, why)
}

func (t *tally) String() string {
	text := fmt.Sprintf("%d completed", t.counts[taskqueue.Completed])
	for _, ending := range []taskqueue.Ending{taskqueue.Failed, taskqueue.Interrupted, taskqueue.Lost, taskqueue.Unrecorded} {
		if count := t.counts[ending]; count > 0 {
			text += fmt.Sprintf(", %d %s", count, ending)
		}
	}
	return text + "."
}

func (t *tally) failure() error {
	if len(t.undone) == 0 {
		return nil
	}
	return fmt.Errorf("the command failed on %s; `work requeue` frees the tasks that were parked", strings.Join(slices.Sorted(maps.Keys(t.undone)), ", "))
}
