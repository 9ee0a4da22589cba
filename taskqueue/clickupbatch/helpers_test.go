package clickupbatch_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// world is a ClickUp with an empty list, and the ledger that its processes share. Its time is simulated.
type world struct {
	*clickuptest.Server
	t      *testing.T
	list   string
	ledger *taskqueue.MemoryLedger
}

func inWorld(t *testing.T, test func(*testing.T, world), options ...clickuptest.Option) {
	synctest.Test(t, func(t *testing.T) {
		server := clickuptest.New(options...)
		test(t, world{server, t, server.AddList(clickuptest.SpaceID, "Jobs"), &taskqueue.MemoryLedger{}})
	})
}

// mishap is what befalls one write of a process.
type mishap string

const (
	replyLost   mishap = "reply lost"
	requestLost mishap = "request lost"
	diesBefore  mishap = "dies before"
	diesAfter   mishap = "dies after"
)

var mishaps = []mishap{replyLost, requestLost, diesBefore, diesAfter}

// process is one run of a program. Once dead it reaches neither ClickUp nor the ledger.
type process struct {
	taskqueue.Ledger
	*clickupboard.Board
	transport http.RoundTripper
	mishap    mishap
	at        int64 // the write that it befalls, counted from 1
	writes    atomic.Int64
	dead      atomic.Bool
}

func (w world) start() *process { return w.startWith("", 0) }

func (w world) startWith(mishap mishap, at int) *process {
	p := &process{Ledger: w.ledger, transport: w.Transport(), mishap: mishap, at: int64(at)}
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://clickup.test/api", Transport: p, Retry: clickup.Retry{Attempts: 1}})
	require.NoError(w.t, err)
	p.Board = clickupboard.New(clickupboard.Config{
		Client: client, Resolver: resolve.New(client, resolve.Config{}), Ledger: func(context.Context) (taskqueue.Ledger, error) { return p, nil },
	})
	return p
}

func (p *process) RoundTrip(r *http.Request) (*http.Response, error) {
	if p.dead.Load() {
		return nil, io.ErrUnexpectedEOF
	}
	if r.Method == http.MethodGet || p.writes.Add(1) != p.at {
		return p.transport.RoundTrip(r)
	}
	if p.mishap == replyLost || p.mishap == diesAfter {
		if reply, err := p.transport.RoundTrip(r); err == nil {
			reply.Body.Close()
		}
	}
	p.dead.Store(p.mishap == diesBefore || p.mishap == diesAfter)
	return nil, io.ErrUnexpectedEOF
}

func (p *process) Swap(ctx context.Context, record taskqueue.Record) (bool, error) {
	if p.dead.Load() {
		return false, errors.New("the process has died")
	}
	return p.Ledger.Swap(ctx, record)
}

// row is a task whose name is its ref, up to any "#".
func row(ref, parent string, dependsOn ...string) clickupbatch.NewTask {
	name, _, _ := strings.Cut(ref, "#")
	return clickupbatch.NewTask{RowName: taskqueue.RowName{Ref: ref}, Task: clickup.TaskCreate{Name: name}, Parent: parent, DependsOn: dependsOn}
}

func (w world) plan(requestID string, rows ...clickupbatch.NewTask) clickupbatch.Plan {
	return clickupbatch.Plan{BatchOptions: taskqueue.BatchOptions{RequestID: requestID}, ListID: w.list, Tasks: rows}
}

func (w world) tasks() (tasks []clickup.Task) {
	query := clickup.TaskQuery{Subtasks: true, IncludeClosed: true}
	for task, err := range w.start().Batches().Client.Tasks.List(w.list, query).All(w.t.Context()) {
		require.NoError(w.t, err)
		tasks = append(tasks, task)
	}
	return tasks
}

func (w world) task(id string) clickup.Task {
	task, err := w.start().Batches().Client.Tasks.Get(w.t.Context(), clickup.TaskID(id), clickup.TaskOptions{Markdown: true})
	require.NoError(w.t, err)
	return task
}

func (w world) add(count int) []string {
	tasks := make([]clickuptest.Task, count)
	for i := range tasks {
		tasks[i] = clickuptest.Task{Name: "Job", Description: "Text."}
	}
	return w.AddTasks(w.list, tasks...)
}

func (w world) writes() int { return len(w.Requests()) - w.Count(http.MethodGet, "") }

func outcomes(result taskqueue.BatchResult) string {
	return strings.Join(each.Of(result.Rows, func(row taskqueue.RowResult) string { return string(row.Outcome) }), " ")
}
