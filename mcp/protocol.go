package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Revisions up to this one begin with initialize. Later ones have no handshake.
const lastHandshakeRevision = "2025-11-25"

// peer is the client of one connection or HTTP request. It travels in the context,
// so that one SDK server can serve every client its own catalogue.
type peer struct {
	catalogue *catalogue
	gone      context.Context // the SDK detaches a handler's context from the connection's
	slots     chan struct{}   // nil if the transport bounds calls itself
	caller    *Caller         // nil but over HTTP
	gemini    atomic.Bool     // see suitGemini
}

type peerKey struct{}

func (s *Server) newProtocol() *sdk.Server {
	server := sdk.NewServer(s.implementation(), &sdk.ServerOptions{
		Instructions: s.config.Instructions,
		Capabilities: s.capabilities(),
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { *c = private() },
	})
	s.addPrompts(server)
	server.AddReceivingMiddleware(suitGemini, s.route)
	return server
}

func (s *Server) implementation() *sdk.Implementation {
	return &sdk.Implementation{Name: s.config.Name, Version: s.config.Version}
}

func (s *Server) capabilities() *sdk.ServerCapabilities {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}
	if len(s.config.Prompts) > 0 {
		capabilities.Prompts = &sdk.PromptCapabilities{}
	}
	return capabilities
}

// private keeps a shared cache from giving one caller's listing to another.
func private() sdk.Cacheable { return sdk.Cacheable{CacheScope: "private"} }

type toolList struct {
	sdk.ListToolsResult
	Tools json.RawMessage `json:"tools"`
}

// route answers for tools itself, since the SDK's registry sorts them by name,
// marshals each schema three times, and is the same for every client.
func (s *Server) route(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		defer s.recoverPanic(ctx, method, &err)
		client := ctx.Value(peerKey{}).(*peer)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(client.gone, cancel)()

		if params, ok := request.GetParams().(*sdk.InitializeParams); ok {
			return s.initialize(params), nil
		}
		switch request := request.(type) {
		case *sdk.ListToolsRequest:
			return &toolList{sdk.ListToolsResult{Cacheable: private()}, client.catalogue.listing()}, nil
		case *sdk.CallToolRequest:
			return s.callTool(ctx, client, request)
		}
		return next(ctx, method, request)
	}
}

// initialize stands in for the SDK's, which refuses a session that has begun.
func (s *Server) initialize(params *sdk.InitializeParams) *sdk.InitializeResult {
	revision := lastHandshakeRevision
	if params != nil && params.ProtocolVersion < revision && slices.Contains(sdk.SupportedProtocolVersions(), params.ProtocolVersion) {
		revision = params.ProtocolVersion
	}
	return &sdk.InitializeResult{
		ProtocolVersion: revision, ServerInfo: s.implementation(),
		Capabilities: s.capabilities(), Instructions: s.config.Instructions,
	}
}

func (s *Server) callTool(ctx context.Context, client *peer, request *sdk.CallToolRequest) (sdk.Result, error) {
	name := request.Params.Name
	o, found := client.catalogue.byName[name]
	current := request.ProtocolVersion() > lastHandshakeRevision
	var result *sdk.CallToolResult
	switch {
	case name == "":
		result = failure(errors.New("Missing tool name")) //nolint:staticcheck // the words of clickup-cli
	case !found && current:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: s.noSuchTool(ctx, name, client)}
	case !found:
		return nil, methodNotFound(s.noSuchTool(ctx, name, client))
	default:
		result = s.answer(ctx, o, client.slots, request)
	}
	if current {
		return markComplete(result)
	}
	return result, nil
}

// markComplete gives a result the type that later revisions require. Only decoding can set it from outside the SDK.
func markComplete(result *sdk.CallToolResult) (*sdk.CallToolResult, error) {
	var marked sdk.CallToolResult
	err := json.Unmarshal([]byte(`{"resultType":"complete"}`), &marked)
	marked.Content, marked.IsError = result.Content, result.IsError
	return &marked, err
}

// noSuchTool says why a name cannot be called.
// It logs only a name that the server has, since any other is the client's own text.
func (s *Server) noSuchTool(ctx context.Context, name string, client *peer) string {
	message := fmt.Sprintf("Method not found: %.100s", name)
	if slices.ContainsFunc(s.config.Tools, func(t tool.Tool) bool { return t.Name == name }) {
		s.logCall(ctx, name, "denied", 0)
		if client.caller != nil && slices.ContainsFunc(s.offers, func(o *offer) bool { return o.tool.Name == name }) {
			return message + " (not allowed for this token)"
		}
		return message + " (filtered out at startup)"
	}
	s.logCall(ctx, "", "unknown", 0)
	var names []string
	for _, o := range client.catalogue.offers {
		names = append(names, o.tool.Name)
	}
	if nearest, ok := match.Closest(name, names); ok {
		message += fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	return message
}

// methodNotFound has its code for errors.As alone: the SDK replaces the message of an error that Is one.
type methodNotFound string

func (e methodNotFound) Error() string { return string(e) }

func (e methodNotFound) As(target any) bool {
	wire, ok := target.(**jsonrpc.Error)
	if ok {
		*wire = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: string(e)}
	}
	return ok
}
