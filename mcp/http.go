package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// The limits that an [HTTPConfig] has unless it sets others.
const (
	DefaultMaxWait      = 5 * time.Second
	DefaultStallTimeout = 10 * time.Second
)

// maxCatalogues bounds the filters whose catalogues are kept. Any other is built again when it is needed.
const maxCatalogues = 64

// HTTPConfig describes how a server is reached over HTTP.
type HTTPConfig struct {
	// Authenticator is required: there is no unauthenticated mode.
	Authenticator Authenticator
	// PublicURL is where clients reach the server through a reverse proxy. Its host is then
	// accepted as Host and as Origin, where otherwise only a loopback name is on a loopback address.
	PublicURL string
	// MaxWait is how long a request waits, before it gets 429, when its caller has
	// [Config.MaxCalls] running, or large bodies of twice [Config.MaxMessageBytes] in all.
	MaxWait time.Duration
	// StallTimeout is how long a client may pause while it sends a body, and how long the
	// Authenticator may take. The whole body has [Config.CallTimeout].
	StallTimeout time.Duration
}

type handler struct {
	server      *Server
	config      HTTPConfig
	origins     *originCheck
	calls, bulk *gate
	catalogues  *recent[string, *catalogue]
	json, sse   http.Handler
}

// Handler serves stateless Streamable HTTP, at whatever path it is mounted. Each request is
// authenticated, and its caller never gets a tool that is marked Admin, nor one that its token's
// grant rules out. A call is cancelled when its client disconnects.
// The [http.Server] should have a ReadHeaderTimeout; the handler sets the other deadlines.
func (s *Server) Handler(config HTTPConfig) (http.Handler, error) {
	if config.Authenticator == nil {
		return nil, errors.New("mcp: HTTP needs an Authenticator: there is no unauthenticated mode")
	} else if config.MaxWait < 0 || config.StallTimeout < 0 {
		return nil, errNegativeLimit
	}
	origins, err := newOriginCheck(config.PublicURL)
	if err != nil {
		return nil, err
	}
	config.StallTimeout = cmp.Or(config.StallTimeout, DefaultStallTimeout)
	transport := func(asJSON bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.protocol }, &sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: asJSON, MaxRequestBodyBytes: int64(s.config.MaxMessageBytes),
			DisableLocalhostProtection: true, // originCheck does it, and knows of the proxy
		})
	}
	newGate := func(capacity int64) *gate {
		return &gate{
			capacity: capacity, maxRequests: s.config.MaxCalls * (1 + waitingPerSlot),
			maxWait: cmp.Or(config.MaxWait, DefaultMaxWait), lanes: map[string]*lane{},
		}
	}
	return &handler{
		server: s, config: config, origins: origins, json: transport(true), sse: transport(false),
		calls: newGate(int64(s.config.MaxCalls)), bulk: newGate(2 * min(int64(s.config.MaxMessageBytes), math.MaxInt64/2)),
		catalogues: newRecent[string, *catalogue](maxCatalogues),
	}, nil
}

// refusal is an answer to a request that does not reach the protocol.
type refusal struct {
	status int
	reason *jsonrpc.Error
	id     json.RawMessage
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, reason: &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refused := h.serve(w, r)
	if refused == nil {
		return
	}
	switch refused.status {
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="mcp"`)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if r.Method == http.MethodPost { // clients probe with GET as a matter of course
		h.server.config.Logger.LogAttrs(r.Context(), slog.LevelWarn, "refused", slog.Int("status", refused.status), slog.String("from", r.RemoteAddr))
	}
	if r.ProtoMajor == 1 && r.ContentLength != 0 {
		// Otherwise net/http waits for the rest of the body before it answers.
		w.Header().Set("Connection", "close")
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(time.Second))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(refused.status)
	_, _ = w.Write(errorReply(refused.id, refused.reason))
}

func (h *handler) serve(w http.ResponseWriter, r *http.Request) *refusal {
	if err := h.origins.check(r); err != nil {
		return refuse(http.StatusForbidden, "Forbidden: %v", err)
	} else if r.Method != http.MethodPost {
		return refuse(http.StatusMethodNotAllowed, "Method not allowed: this server is stateless, and takes only POST")
	}
	caller, err := h.authenticate(r)
	if errors.Is(err, ErrUnauthorized) {
		return refuse(http.StatusUnauthorized, "Unauthorized: send a valid token as Authorization: Bearer TOKEN")
	} else if err != nil {
		h.server.config.Logger.ErrorContext(r.Context(), "cannot authenticate", "error", err)
		return refuse(http.StatusServiceUnavailable, "The token could not be checked: try again")
	}
	if mediaType(r.Header.Get("Content-Type")) != "application/json" {
		return refuse(http.StatusUnsupportedMediaType, "Content-Type must be application/json")
	}
	takesJSON, takesSSE := accepts(r.Header)
	if !takesJSON && !takesSSE {
		return refuse(http.StatusNotAcceptable, "Accept must allow application/json or text/event-stream")
	}
	who := cmp.Or(caller.ID, caller.Name)
	leave, ok := h.calls.enter(r.Context(), who, 1)
	if !ok {
		return refuse(http.StatusTooManyRequests, "Too many requests: the limit is %d calls at once for a token", h.calls.capacity)
	}
	defer leave()
	body, release, refused := h.readBody(w, r, who)
	defer release()
	if refused != nil {
		return refused
	}
	wantsProgress, refused := inspect(body)
	if refused != nil {
		return refused
	}

	seen := h.toolCaller(r, caller)
	client := &peer{catalogue: h.catalogueFor(accessOf(caller, seen.Grant)), gone: r.Context(), caller: &caller}
	client.gemini.Store(recogniseGemini(w, r, body))
	r = r.WithContext(tool.WithCaller(context.WithValue(r.Context(), peerKey{}, client), seen))
	w = outgoingWriter{w}
	r.Body = io.NopCloser(bytes.NewReader(wrapNumbers(body)))
	r.Header = r.Header.Clone()
	r.Header.Set("Accept", "application/json, text/event-stream") // the SDK insists on both
	// A client that never reads its answer must not keep its slot.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(h.server.config.CallTimeout + h.config.StallTimeout))
	if takesSSE && (wantsProgress || !takesJSON) {
		h.sse.ServeHTTP(w, r)
	} else {
		h.json.ServeHTTP(w, r)
	}
	return nil
}

// authenticate has a deadline, so that requests do not pile up behind a database that hangs.
func (h *handler) authenticate(r *http.Request) (Caller, error) {
	ctx, cancel := context.WithTimeout(r.Context(), h.config.StallTimeout)
	defer cancel()
	return h.config.Authenticator(r.WithContext(ctx))
}

// inspect refuses what is not one JSON-RPC message. A batch would get round the limit on calls at once.
func inspect(body []byte) (wantsProgress bool, _ *refusal) {
	var message struct {
		Version string `json:"jsonrpc"`
		Params  struct {
			Meta struct {
				ProgressToken any `json:"progressToken"`
			} `json:"_meta"`
		} `json:"params"`
	}
	if json.Unmarshal(body, &message) != nil || message.Version != "2.0" {
		if _, reason := decodeMessage(body); reason != nil {
			return false, &refusal{http.StatusBadRequest, reason, idOf(body)}
		}
	}
	return message.Params.Meta.ProgressToken != nil, nil
}

func mediaType(value string) string {
	value, _, _ = strings.Cut(value, ";")
	return strings.ToLower(strings.TrimSpace(value))
}

// accepts takes a wildcard, or no header, to mean JSON: a client that can read a stream says so.
func accepts(header http.Header) (asJSON, asSSE bool) {
	for value := range strings.SplitSeq(cmp.Or(strings.Join(header.Values("Accept"), ","), "*/*"), ",") {
		switch mediaType(value) {
		case "application/json", "application/*", "*/*":
			asJSON = true
		case "text/event-stream", "text/*":
			asSSE = true
		}
	}
	return asJSON, asSSE
}
