package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// geminiCLI is the name that Gemini CLI gives in its handshake.
const geminiCLI = "gemini-cli-mcp-client"

// suitGemini gives Gemini CLI an empty structuredContent. Where a result has none, Gemini CLI 0.61 makes one from the
// text, and then refuses the whole result if that is an array. Other hosts must not get it: they prefer it to the text.
func suitGemini(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		client := ctx.Value(peerKey{}).(*peer)
		if params, ok := request.GetParams().(*sdk.InitializeParams); ok {
			client.gemini.Store(isGemini(params))
		}
		result, err := next(ctx, method, request)
		if reply, ok := result.(*sdk.CallToolResult); ok && reply != nil && client.gemini.Load() {
			reply.StructuredContent = struct{}{}
		}
		return result, err
	}
}

// recogniseGemini tells Gemini CLI's requests from others. A stateless server forgets the handshake, so it
// answers that one with the client's name as a session id, which the client then sends with every request.
func recogniseGemini(w http.ResponseWriter, r *http.Request, body []byte) bool {
	const sessionHeader = "Mcp-Session-Id"
	var handshake struct{ Params *sdk.InitializeParams }
	if bytes.Contains(body, []byte(geminiCLI)) && json.Unmarshal(body, &handshake) == nil && isGemini(handshake.Params) {
		w.Header().Set(sessionHeader, geminiCLI)
	}
	return r.Header.Get(sessionHeader) == geminiCLI
}

func isGemini(params *sdk.InitializeParams) bool {
	return params != nil && params.ClientInfo != nil && params.ClientInfo.Name == geminiCLI
}
