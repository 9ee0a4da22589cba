// Package worktools is claim_next_task and its neighbours, as tools over any board of
// package taskqueue. Serve them with package mcp, or as commands with kongtool.
//
// The tools take what a person would say. Package plan matches the names, and reads dates,
// estimates and field values, before any write. So a backend sees only ids, and a bad
// argument changes nothing.
package worktools

import (
	"cmp"
	"context"
	"crypto/rand"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// The groups that the tools are in, for a server's filter.
const (
	GroupWork  = "work"
	GroupQueue = "queue"
	GroupWiki  = "wiki"
)

// Session is who a call acts as. B is [taskqueue.Board], or a type with some of its parts.
type Session[B any] struct {
	Board B
	// Zone is where dates are read and shown. It is the machine's when nil.
	Zone *time.Location
	// Now is the clock for dates such as "tomorrow". It is [time.Now] when nil.
	Now func() time.Time
	// Confined says that the board is limited to some lists. Wikis lie outside
	// them, so writing to one is refused. [Confine] also takes those tools away.
	Confined bool
}

// Cache is a [taskqueue.Directory] whose answers may be old. When a
// name matches nothing, a tool calls Forget and looks once more.
type Cache interface {
	Forget()
}

// Tools returns the tools that a board of type B can serve: all of them for a [taskqueue.Board].
// Each call asks provide for its session. If B is no [taskqueue.Directory], lists and states go by id.
//
// Over HTTP the tools hold each call to its token's grant. They refuse a board that acts as another person
// or in another workspace, and limit it to the token's lists if it is a [taskqueue.Confiner]. Any other board
// must come from provide already limited to them, with [Session.Confined] set.
func Tools[B any](provide tool.Provider[Session[B]]) []tool.Tool {
	claimer, monitor, wiki := has[B, taskqueue.Claimer](), has[B, taskqueue.Monitor](), has[B, taskqueue.Wiki]()
	tasks, directory := has[B, taskqueue.Tasks](), has[B, taskqueue.Directory]()

	var defs []tool.Definition[*call]
	offer := func(able bool, more ...tool.Definition[*call]) {
		if able {
			defs = append(defs, more...)
		}
	}
	offer(directory, whoami, listLists)
	offer(tasks && directory, listTasks)
	offer(tasks, getTask)
	offer(tasks && directory, createTask, createSubtask, updateTask)
	offer(tasks && directory && (has[B, taskqueue.Batcher]() || reflect.TypeFor[B]() == reflect.TypeFor[taskqueue.Board]()), createTasks, updateTasks)
	offer(tasks, addComment)
	offer(claimer, claimNextTask, completeTask, releaseTask)
	// The board behind an interface may turn out to take questions.
	offer(has[B, taskqueue.Asker]() || reflect.TypeFor[B]() == reflect.TypeFor[taskqueue.Board](), askPerson)
	offer(monitor, queueStatus)
	offer(wiki, listWikiPages, getWikiPage, createWikiPage, updateWikiPage)

	serverID := rand.Text()
	return tool.Bind(func(ctx context.Context) (*call, error) {
		session, err := provide(ctx)
		if err == nil {
			session, err = withinGrant(ctx, session, tool.CallerOf(ctx).Grant)
		}
		if err != nil {
			return nil, err
		}
		return newCall(session, serverID), nil
	}, defs...)
}

func has[B, Part any]() bool { return reflect.TypeFor[B]().Implements(reflect.TypeFor[Part]()) }

// Confine returns tools without those that a board limited to some lists does not offer.
func Confine(tools []tool.Tool) []tool.Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(t tool.Tool) bool { return writesWiki(t.Group, t.Class) })
}

func writesWiki(group string, class tool.Class) bool { return group == GroupWiki && class != tool.Read }

// onlyAdds goes by a writing tool's name, so that a new tool counts as overwriting until it is known not to.
func onlyAdds(name string) bool {
	return strings.HasPrefix(name, "create_") || strings.HasPrefix(name, "add_") || strings.HasPrefix(name, "ask_")
}

// call is what a handler acts with. The parts that the board lacks are nil.
type call struct {
	board     any
	claimer   taskqueue.Claimer
	monitor   taskqueue.Monitor
	tasks     taskqueue.Tasks
	directory taskqueue.Directory
	wiki      taskqueue.Wiki
	scheduler taskqueue.Scheduler
	asker     taskqueue.Asker

	now      time.Time // in the caller's zone
	confined bool
	serverID string // differs for each call of Tools
}

func newCall[B any](session Session[B], serverID string) *call {
	if session.Now == nil {
		session.Now = time.Now
	}
	c := &call{board: session.Board, now: session.Now().In(cmp.Or(session.Zone, time.Local)), confined: session.Confined, serverID: serverID}
	board := any(session.Board)
	c.claimer, _ = board.(taskqueue.Claimer)
	c.monitor, _ = board.(taskqueue.Monitor)
	c.tasks, _ = board.(taskqueue.Tasks)
	c.directory, _ = board.(taskqueue.Directory)
	c.wiki, _ = board.(taskqueue.Wiki)
	c.scheduler, _ = board.(taskqueue.Scheduler)
	c.asker, _ = board.(taskqueue.Asker)
	return c
}

func (c *call) zone() *time.Location { return c.now.Location() }

// def declares one tool.
type def[A any] tool.Def[*call, A]

// Bind adds what every tool does around its handler.
func (d def[A]) Bind(provide tool.Provider[*call]) tool.Tool {
	run := d.Run
	d.Command = "work " + strings.ReplaceAll(d.Name, "_", "-")
	d.KeepsToLists, d.Synonyms = !writesWiki(d.Group, d.Class), synonyms
	d.Overwrites = d.Class == tool.Write && !onlyAdds(d.Name)
	d.Run = func(ctx context.Context, c *call, args A) (tool.Result, error) {
		if c.confined && writesWiki(d.Group, d.Class) {
			return tool.Result{}, taskqueue.Invalidf("this board is confined to some lists, so it cannot write to a wiki")
		}
		return plan.Fresh(ctx, c.board, func(ctx context.Context) (tool.Result, error) { return run(ctx, c, args) })
	}
	return tool.Def[*call, A](d).Bind(provide)
}
