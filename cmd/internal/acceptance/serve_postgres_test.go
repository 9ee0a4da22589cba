package acceptance

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// emptyPostgres returns the URL of a new database, and a function that drops it under its users.
func emptyPostgres(t *testing.T) (location string, drop func()) {
	cluster := os.Getenv("CLICKUP_TEST_POSTGRES")
	if cluster == "" {
		t.Skip("CLICKUP_TEST_POSTGRES is not set; `.ci/postgres start DIR` prints a value for it")
	}
	execute := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, cluster)
		require.NoError(t, err)
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statement)
		require.NoError(t, err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	execute("CREATE DATABASE " + name)
	drop = sync.OnceFunc(func() { execute("DROP DATABASE " + name + " WITH (FORCE)") })
	t.Cleanup(drop)
	parsed, err := url.Parse(cluster)
	require.NoError(t, err)
	parsed.Path = name
	return parsed.String(), drop
}

func TestTwoServersShareOnePostgres(t *testing.T) {
	t.Parallel()
	const agents, tasks = 32, 96
	location, drop := emptyPostgres(t)
	u := newUser(t).with("CLICKUP_TOKEN=", "CLICKUP_BACKEND=board", "CLICKUP_DB="+location)
	servers := []*teamServer{u.serveHTTP(), u.serveHTTP()}
	first := anyToken.FindString(servers[0].stdout.String())
	var want []string
	for owner := servers[1].agent(first); len(want) < tasks; {
		want = append(want, idOf(t, owner.call("create_task", args{"list": "AQ", "title": "One of many"})))
	}

	// Agents share tokens, as one person's do, so being the assignee excludes nobody.
	u.run("board", "member", "add", "Bo")
	tokens := []string{first, u.token("bo", "--as", "Bo")}
	claimed := make(chan string, agents*tasks)
	var working sync.WaitGroup
	for i := range agents {
		via := []*agent{servers[0].agent(tokens[i/2%2]), servers[1].agent(tokens[i/2%2])}
		working.Go(func() {
			for turn := i; ; turn++ {
				claim := decode[struct {
					Task    *struct{ ID string }
					ClaimID string `json:"claim_id"`
				}](t, via[turn%2].call("claim_next_task", args{"list": "AQ", "agent": fmt.Sprint("agent ", i)}))
				if claim.Task == nil {
					return
				}
				claimed <- claim.Task.ID
				via[(turn+1)%2].call("complete_task", args{"task": claim.Task.ID, "claim_id": claim.ClaimID})
			}
		})
	}
	working.Wait()
	close(claimed)
	var got []string
	for id := range claimed {
		got = append(got, id)
	}
	assert.ElementsMatch(t, want, got)

	u.run("token", "revoke", "bo")
	for _, s := range servers {
		assert.Equal(t, http.StatusUnauthorized, s.post(tokens[1], whoamiCall).status)
		assert.Equal(t, http.StatusOK, s.post(first, whoamiCall).status)
	}

	drop()
	assert.Equal(t, http.StatusServiceUnavailable, servers[0].send(http.MethodGet, "/healthz", "").status)
	assert.Equal(t, http.StatusServiceUnavailable, servers[0].post(first, whoamiCall).status, "an outage is not a bad token")
}
