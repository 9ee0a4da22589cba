package clickupboard_test

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/spectest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

const fakeURL = "http://clickup.test/api"

// validated reaches the fake in process, through a check against ClickUp's OpenAPI documents.
func validated(t *testing.T, server *clickuptest.Server) http.RoundTripper {
	return spectest.Transport(t, server.Transport())
}

func connect(t *testing.T, server *clickuptest.Server, token string) *clickup.Client {
	client, err := clickup.New(clickup.Config{Token: token, BaseURL: fakeURL, Transport: validated(t, server)})
	require.NoError(t, err)
	return client
}

func opens(ledger taskqueue.Ledger) func(context.Context) (taskqueue.Ledger, error) {
	return func(context.Context) (taskqueue.Ledger, error) { return ledger, nil }
}

// statuses reads "name:type". The type is custom if left out.
func statuses(specs ...string) (all []clickuptest.Status) {
	for _, spec := range specs {
		name, kind, _ := strings.Cut(spec, ":")
		all = append(all, clickuptest.Status{Name: name, Type: cmp.Or(kind, "custom")})
	}
	return all
}

// sample is the fake's sample workspace, with an empty list to serve as the queue.
type sample struct {
	*clickuptest.Server
	t      *testing.T
	list   string
	ledger taskqueue.Ledger
}

func newSample(t *testing.T) sample {
	server := clickuptest.New()
	return sample{server, t, server.AddList(clickuptest.SpaceID, "Jobs"), &taskqueue.MemoryLedger{}}
}

// board is the owner's board in a process of its own.
func (s sample) board(edits ...func(*clickupboard.Config)) *clickupboard.Board {
	client := connect(s.t, s.Server, clickuptest.Token)
	config := clickupboard.Config{
		Client: client, Resolver: resolve.New(client, resolve.Config{Workspace: clickuptest.WorkspaceID}), Ledger: opens(s.ledger),
	}
	for _, edit := range edits {
		edit(&config)
	}
	return clickupboard.New(config)
}

func (s sample) add(n int) []string {
	tasks := make([]clickuptest.Task, n)
	for i := range tasks {
		tasks[i].Name = "Job"
	}
	return s.AddTasks(s.list, tasks...)
}

func (s sample) claim(board *clickupboard.Board) taskqueue.Claim {
	s.t.Helper()
	claim, err := board.Claim(s.t.Context(), taskqueue.ClaimRequest{ListID: s.list})
	require.NoError(s.t, err)
	return claim
}

func (s sample) status(id string) string {
	task, _ := s.Task(id)
	return task.Status
}

// do acts as a person in ClickUp's own app.
func (s sample) do(method, path, body string) {
	s.t.Helper()
	status, reply := s.Do(clickuptest.Token, method, path, body)
	require.Less(s.t, status, http.StatusMultipleChoices, string(reply))
}

// requests returns those made since it was last called.
func (s sample) requests() (lines []string) {
	for _, request := range s.Requests() {
		lines = append(lines, request.Method+" "+request.Path)
	}
	s.ClearRequests()
	return lines
}
