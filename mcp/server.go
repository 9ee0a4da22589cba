// Package mcp serves tools to AI agents over the Model Context Protocol.
//
// A [Server] takes any tools of package tool, narrows them with a [Filter], and serves
// them on stdio, as an [net/http.Handler], or on any transport of the official Go SDK.
// Calls run concurrently, can be cancelled, report progress, and are bounded in size,
// number and time. Bad input and a panicking tool fail one call, never the server.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clickcrew/clickcrew/mcp/internal/bound"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// The limits that a [Config] has unless it sets others.
const (
	DefaultMaxMessageBytes = 16 << 20
	DefaultMaxCalls        = 64
	DefaultCallTimeout     = 45 * time.Second // hosts give up at 60
	DefaultMaxResult       = 60_000
	DefaultMaxRows         = 10_000
)

// NoBound is the [Config.MaxResult] that leaves every result whole.
const NoBound = -1

var errNegativeLimit = errors.New("mcp: a limit cannot be negative: leave it zero for the default")

// Config describes a server. Only Tools is required.
type Config struct {
	// Name, Version and Instructions are what a client learns when it connects.
	Name         string
	Version      string
	Instructions string

	// Tools are listed in this order, less those that Filter leaves out, which cannot be called either.
	Tools   []tool.Tool
	Filter  Filter
	Prompts []Prompt

	// Discover lists four tools in place of Tools, for hosts that cap tools or pay for each:
	// find_tools searches them, and call_read, call_write and call_destructive run one of that
	// class. Filters, the hook and the log see the real tool.
	Discover bool
	// Dense writes rows as tab-separated lines in place of JSON.
	Dense bool
	// Hook, if set, runs around each tool call.
	Hook Hook
	// Logger gets one line for each call, without its arguments or result, and the stack of any panic.
	Logger *slog.Logger

	// MaxResult bounds the characters of a result with its notes, unless the call asked for its rows
	// with "all" or "limit". Inline data becomes a placeholder, then the longest texts and lists
	// are cut, and a note says how to read the rest. It is at least 500, or [NoBound].
	MaxResult int
	// MaxRows bounds the rows of a call that gives "all" or "limit".
	MaxRows int
	// MaxPages bounds the pages that a call with "all" reads. It is 100 when zero.
	MaxPages int
	// MaxMessageBytes bounds a line on stdio and a body over HTTP.
	MaxMessageBytes int
	// MaxCalls bounds the calls that run at once for one connection or HTTP caller. More wait.
	MaxCalls int
	// CallTimeout is the deadline of each call's context. A listing returns what it has by then.
	CallTimeout time.Duration
}

// Call is one call of a tool, with its arguments as the client sent them.
type Call struct {
	Tool      tool.Tool
	Arguments json.RawMessage
}

// Hook runs around a tool call, for tracing or policy. It calls next once, with ctx or a
// context derived from it, or refuses the call by returning an error that the client will read.
type Hook func(ctx context.Context, call Call, next func(context.Context) error) error

// Server serves a set of tools. It is safe for concurrent use, on any number of transports.
type Server struct {
	config    Config
	offers    []*offer // what the filter leaves
	catalogue *catalogue
	protocol  *sdk.Server
	inline    bound.InlineData
}

// NewServer checks the config and its filter, and returns a server that is not yet serving.
func NewServer(config Config) (*Server, error) {
	if min(config.MaxPages, config.MaxMessageBytes, config.MaxCalls, config.MaxRows) < 0 || config.CallTimeout < 0 {
		return nil, errNegativeLimit
	}
	config.MaxResult = cmp.Or(config.MaxResult, DefaultMaxResult)
	if config.MaxResult < smallestMaxResult && config.MaxResult != NoBound {
		return nil, fmt.Errorf("mcp: a result needs room for at least %d characters, not %d", smallestMaxResult, config.MaxResult)
	}
	config.MaxRows = cmp.Or(config.MaxRows, DefaultMaxRows)
	config.Name = cmp.Or(config.Name, "clickcrew")
	config.Version = cmp.Or(config.Version, "devel")
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.MaxMessageBytes = cmp.Or(config.MaxMessageBytes, DefaultMaxMessageBytes)
	config.MaxCalls = cmp.Or(config.MaxCalls, DefaultMaxCalls)
	config.CallTimeout = cmp.Or(config.CallTimeout, DefaultCallTimeout)

	declared := make(map[string]bool, len(config.Tools))
	for _, t := range config.Tools {
		if err := t.Validate(); err != nil {
			return nil, fmt.Errorf("mcp: %w", err)
		}
		if declared[t.Name] {
			return nil, fmt.Errorf("mcp: two tools are named %q", t.Name)
		}
		declared[t.Name] = true
	}
	tools, err := config.Filter.Apply(config.Tools)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config}
	for _, t := range tools {
		s.offers = append(s.offers, s.newOffer(t))
	}
	s.catalogue = s.newCatalogue(s.offers)
	s.protocol = s.newProtocol()
	return s, nil
}

// Summary is a line for the start-up log that says how many tools the filter left.
func (s *Server) Summary() string {
	return fmt.Sprintf("MCP: %s, exposing %d/%d tools", s.config.Filter.describe(), len(s.offers), len(s.config.Tools))
}

// Serve serves one connection until the client ends it, which is no error, or ctx is done.
func (s *Server) Serve(ctx context.Context, transport sdk.Transport) error {
	// The session starts out initialized, since scripts send a call with no handshake.
	opened := &sdk.ServerSessionOptions{State: &sdk.ServerSessionState{InitializeParams: &sdk.InitializeParams{}}}
	client := &peer{catalogue: s.catalogue, gone: ctx, slots: make(chan struct{}, s.config.MaxCalls)}
	session, err := s.protocol.Connect(context.WithValue(ctx, peerKey{}, client), transport, opened)
	if err != nil {
		return fmt.Errorf("mcp: connect: %w", err)
	}
	defer context.AfterFunc(ctx, func() { _ = session.Close() })()
	err = session.Wait()
	return cmp.Or(ctx.Err(), err)
}

// AddTo adds the server's tools and prompts to an SDK server of the caller's own.
// The filter, the hook, the log and the time limit apply there too.
func (s *Server) AddTo(server *sdk.Server) {
	for _, o := range s.catalogue.offers {
		hints := hintsOf(o.tool)
		server.AddTool(&sdk.Tool{
			Name: o.tool.Name, Description: o.tool.Description, InputSchema: o.tool.Schema(),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: hints.ReadOnly, DestructiveHint: hints.Destructive},
		}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.answer(ctx, o, nil, request), nil
		})
	}
	s.addPrompts(server)
}
