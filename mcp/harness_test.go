package mcp_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type noArgs = struct{}

// declare makes a tool in the group that its name begins with.
func declare[A any](name string, class tool.Class, run func(context.Context, A) (tool.Result, error)) tool.Tool {
	group, _, _ := strings.Cut(name, "_")
	return tool.Def[struct{}, A]{
		Name: name, Group: group, Class: class, Description: "Does " + name + ".",
		Run: func(ctx context.Context, _ struct{}, args A) (tool.Result, error) { return run(ctx, args) },
	}.Bind(tool.Constant(struct{}{}))
}

type textArgs struct {
	Text string `json:"text" help:"Any text"`
}

func echo(_ context.Context, args textArgs) (tool.Result, error) {
	return tool.Messagef("%s", args.Text), nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type hinted struct{ error }

func (hinted) Hint() string { return "Try another." }

// sampleTools are not in the order of their names.
func sampleTools() []tool.Tool {
	invite := declare("user_invite", tool.Write, echo)
	invite.Admin = true
	return []tool.Tool{
		declare("note_get", tool.Read, echo),
		declare("note_add", tool.Write, echo),
		declare("note_delete", tool.Destructive, echo),
		invite,
		declare("test_sleep", tool.Read, func(ctx context.Context, args textArgs) (tool.Result, error) {
			d, _ := time.ParseDuration(args.Text)
			return tool.Messagef("slept"), pause(ctx, d)
		}),
		declare("test_fail", tool.Read, func(ctx context.Context, args textArgs) (tool.Result, error) {
			tool.Notef(ctx, "A note.")
			return tool.Result{}, hinted{errors.New("no " + args.Text)}
		}),
		declare("test_panic", tool.Read, func(context.Context, noArgs) (tool.Result, error) { panic("inner detail") }),
		declare("test_walk", tool.Read, walk),
		declare("test_steps", tool.Read, func(ctx context.Context, _ noArgs) (tool.Result, error) {
			var steps sync.WaitGroup
			for range 20 {
				steps.Go(func() { tool.Progressf(ctx, "waiting") })
			}
			steps.Wait()
			return tool.Messagef("done"), nil
		}),
	}
}

// walk lists the numbers 0 to 5, one on each page, at 10 seconds a page.
func walk(ctx context.Context, args tool.Paging) (tool.Result, error) {
	pager := pagination.ByPage(strconv.Itoa, func(ctx context.Context, page int) ([]int, bool, error) {
		return []int{page}, page == 5, pause(ctx, 10*time.Second)
	})
	result := tool.Paged(ctx, pager, args.Walk(), func(n int) compact.Row { return compact.Row{JSON: fmt.Appendf(nil, `{"n":%d}`, n)} })
	result.Columns = []string{"n"}
	return result, nil
}

func newServer(t testing.TB, config mcp.Config) *mcp.Server {
	t.Helper()
	if config.Tools == nil {
		config.Tools = sampleTools()
	}
	server, err := mcp.NewServer(config)
	require.NoError(t, err)
	return server
}

// message is anything that a server sends.
type message struct {
	ID     json.RawMessage
	Method string
	Params struct{ Progress float64 }
	Result struct {
		ProtocolVersion string
		CacheScope      string
		Capabilities    json.RawMessage
		Tools           []json.RawMessage
		Content         []struct{ Text string }
		IsError         bool
	}
	Error struct {
		Code    int
		Message string
	}
}

func parse(t testing.TB, text string) (m message) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &m), text)
	return m
}

func (m message) texts() (texts []string) {
	for _, block := range m.Result.Content {
		texts = append(texts, block.Text)
	}
	return texts
}

func (m message) toolNames(t testing.TB) (names []string) {
	for _, listed := range m.Result.Tools {
		var entry struct{ Name string }
		require.NoError(t, json.Unmarshal(listed, &entry))
		names = append(names, entry.Name)
	}
	return names
}

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func callOf(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

func sleepOf(id int, d time.Duration) string {
	return callOf(id, "test_sleep", fmt.Sprintf(`{"text":%q}`, d))
}

// paddedCall is a call of exactly size bytes.
func paddedCall(id, size int) string {
	empty := callOf(id, "note_get", `{"text":""}`)
	return strings.Replace(empty, `""`, `"`+strings.Repeat("x", size-len(empty))+`"`, 1)
}

const stepsWithProgress = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"test_steps","_meta":{"progressToken":"p"}}}`

const listenForChanges = `{"jsonrpc":"2.0","id":3,"method":"subscriptions/listen","params":{` +
	`"notifications":{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true,"resourceSubscriptions":["note:1"]},` +
	`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`

// pipe gives the server some lines, as a script would, and returns all that it says.
func pipe(t testing.TB, server *mcp.Server, lines ...string) (said []message) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, server.ServeStdio(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out))
	for line := range strings.Lines(out.String()) {
		said = append(said, parse(t, line))
	}
	return said
}

// conversation is a stdio connection that stays open.
type conversation struct {
	t   testing.TB
	in  io.Writer
	out *bufio.Reader
}

func converse(t testing.TB, server *mcp.Server) conversation {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- server.ServeStdio(context.WithoutCancel(t.Context()), serverIn, serverOut) }()
	t.Cleanup(func() {
		in.Close()
		assert.NoError(t, <-served)
	})
	return conversation{t, in, bufio.NewReader(out)}
}

func (c conversation) say(line string) {
	_, err := io.WriteString(c.in, line+"\n")
	require.NoError(c.t, err)
}

func (c conversation) hear() message {
	line, err := c.out.ReadString('\n')
	require.NoError(c.t, err)
	return parse(c.t, line)
}

func connectTo(t testing.TB, transport sdk.Transport) *sdk.ClientSession {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

// inMemory connects the SDK's client to a server, over a transport that is not ours.
func inMemory(t testing.TB, server *mcp.Server) *sdk.ClientSession {
	near, far := sdk.NewInMemoryTransports()
	served := make(chan error)
	go func() { served <- server.Serve(context.WithoutCancel(t.Context()), far) }()
	t.Cleanup(func() { assert.NoError(t, <-served) })
	return connectTo(t, near)
}

func callText(t testing.TB, session *sdk.ClientSession, name string, arguments any) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	require.NoError(t, err)
	return result.Content[0].(*sdk.TextContent).Text
}

// logbook is a log that a test can read while a server writes it.
type logbook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logbook) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *logbook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
