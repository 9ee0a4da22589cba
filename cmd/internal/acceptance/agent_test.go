package acceptance

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/cli"
	"github.com/clickcrew/clickcrew/pagination"
)

// agent is an MCP client of a user's `mcp serve`.
type agent struct {
	t       testing.TB
	session *sdk.ClientSession
}

// agent starts `mcp serve` with more flags, and connects to it.
func (u *user) agent(flags ...string) *agent {
	u.t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	var stderr bytes.Buffer
	process := u.process()
	process.Stdin, process.Stdout, process.Stderr = serverIn, serverOut, &stderr
	exit := make(chan int, 1)
	go func() {
		exit <- cli.Run(context.WithoutCancel(u.t.Context()), process, append([]string{"mcp", "serve"}, flags...))
		serverIn.Close()
		serverOut.Close()
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(u.t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	if err != nil {
		clientOut.Close()
		u.t.Fatalf("the server exited with %d: %v: %s", <-exit, err, &stderr)
	}
	u.t.Cleanup(func() {
		session.Close()
		require.Zero(u.t, <-exit, "%s", &stderr)
	})
	return &agent{u.t, session}
}

// args are a tool's arguments.
type args = map[string]any

// answer is what a tool said: its result, then any notes.
type answer struct {
	text    string
	notes   []string
	images  []*sdk.ImageContent
	isError bool
}

// try calls a tool, however it ends.
func (a *agent) try(name string, arguments args) answer {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(a.t, err)
	var texts []string
	var images []*sdk.ImageContent
	for _, block := range result.Content {
		if image, ok := block.(*sdk.ImageContent); ok {
			images = append(images, image)
		} else {
			texts = append(texts, block.(*sdk.TextContent).Text)
		}
	}
	if !result.IsError {
		exercised.tool(name)
	}
	return answer{texts[0], texts[1:], images, result.IsError}
}

// call calls a tool that must succeed, and returns its result.
func (a *agent) call(name string, arguments args) string {
	a.t.Helper()
	got := a.try(name, arguments)
	require.False(a.t, got.isError, "%s: %s", name, got.text)
	return got.text
}

// fails calls a tool that must fail, and returns the error.
func (a *agent) fails(name string, arguments args) string {
	a.t.Helper()
	got := a.try(name, arguments)
	require.True(a.t, got.isError, "%s: %s", name, got.text)
	return got.text
}

func (a *agent) rows(name string, arguments args) []record {
	a.t.Helper()
	return decode[[]record](a.t, a.call(name, arguments))
}

func (a *agent) row(name string, arguments args) record {
	a.t.Helper()
	return only(a.t, a.rows(name, arguments))
}

// envelope calls a paged tool with some paging argument.
func (a *agent) envelope(name string, arguments args) pagination.Envelope[record] {
	a.t.Helper()
	return decode[pagination.Envelope[record]](a.t, a.call(name, arguments))
}

// message calls a tool that answers {"message": …}, and returns each key of that as text.
func (a *agent) message(name string, arguments args) record {
	a.t.Helper()
	keys := record{}
	for key, value := range decode[map[string]json.RawMessage](a.t, a.call(name, arguments)) {
		if keys[key] = string(value); value[0] == '"' {
			keys[key] = decode[string](a.t, string(value))
		}
	}
	require.NotEmpty(a.t, keys["message"])
	return keys
}
