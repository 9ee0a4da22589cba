package clickupboard_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/spectest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

// agentVariable makes the test binary an agent, and holds its orders.
const agentVariable = "CLICKUPBOARD_TEST_AGENT"

type orders struct {
	URL, List string
	Database  storetest.Database
}

func TestMain(m *testing.M) {
	text := os.Getenv(agentVariable)
	if text == "" {
		goleak.VerifyTestMain(m)
		return
	}
	if err := drain(context.Background(), text); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// drain claims and completes until nothing is left, and prints each task's id.
func drain(ctx context.Context, text string) error {
	var o orders
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		return err
	}
	store, err := o.Database.Open(ctx, nil)
	if err != nil {
		return err
	}
	defer store.Close()
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: o.URL})
	if err != nil {
		return err
	}
	board := clickupboard.New(clickupboard.Config{Client: client, Ledger: opens(store.Ledger())})
	for holds := ""; ; {
		if holds == "" {
			var claim taskqueue.Claim
			claim, err = board.Claim(ctx, taskqueue.ClaimRequest{ListID: o.List})
			holds = claim.Task.ID
		} else if _, err = board.Complete(ctx, taskqueue.CompleteRequest{Task: holds}); err == nil {
			fmt.Println(holds)
			holds = ""
		}
		switch {
		case errors.Is(err, taskqueue.ErrEmpty):
			return nil
		case errors.Is(err, taskqueue.ErrBusy):
			time.Sleep(10 * time.Millisecond)
		case err != nil:
			return err
		}
	}
}

func TestProcessesDrainAListExactlyOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		s := newSample(t)
		total := 500
		if testing.Short() {
			total = 110
		}
		ids := s.add(5)
		urgent := s.AddTask(s.list, clickuptest.Task{Name: "Fire", Priority: 1}) // pages are newest first
		ids = slices.Concat(ids, []string{urgent}, s.add(total-len(ids)-1))
		s.SetLag(clickuptest.Lag{Lists: time.Second})
		server := httptest.NewServer(spectest.Handler(t, s.Server))
		defer server.Close()
		text, err := json.Marshal(orders{URL: server.URL, List: s.list, Database: dialect.NewDatabase(t)})
		require.NoError(t, err)

		claimed := make([][]string, 8)
		var agents errgroup.Group
		for i := range claimed {
			agents.Go(func() error {
				agent := exec.CommandContext(t.Context(), os.Args[0])
				agent.Env, agent.Stderr = append(os.Environ(), agentVariable+"="+string(text)), os.Stderr
				output, err := agent.Output()
				claimed[i] = strings.Fields(string(output))
				return err
			})
		}
		require.NoError(t, agents.Wait())

		assert.Equal(t, slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(slices.Concat(claimed...))))
		assert.True(t, slices.ContainsFunc(claimed, func(ids []string) bool { return slices.Index(ids, urgent) == 0 }), "the urgent task goes first")
		assert.Equal(t, 2*len(ids), s.Count(http.MethodPut, ""))
		for _, id := range ids {
			require.Equal(t, "done", s.status(id))
		}
		t.Logf("%d requests, %d of them for listing", len(s.Requests()), s.Count(http.MethodGet, "/v2/list/*/task"))
	})
}
