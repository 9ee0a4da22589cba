package mcp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type greetArgs struct {
	Name string `json:"name" required:"" help:"Who to greet"`
}

var greet = tool.Def[string, greetArgs]{
	Name: "greet", Group: "manners", Class: tool.Read, Description: "Greet someone.",
	Run: func(_ context.Context, from string, args greetArgs) (tool.Result, error) {
		return tool.Messagef("Hello, %s, from %s", args.Name, from), nil
	},
}

const greetWorld = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"greet","arguments":{"name":"world"}}}`

func Example() {
	server, err := mcp.NewServer(mcp.Config{
		Tools:  tool.Bind(tool.Constant("stdio"), greet),
		Filter: mcp.Filter{Profile: mcp.ProfileSafe},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Summary())
	if err := server.ServeStdio(context.Background(), strings.NewReader(greetWorld), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// MCP: profile=safe, exposing 1/1 tools
	// {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"message\":\"Hello, world, from stdio\"}"}]}}
}

// A service brings its own sign-in, and each call acts as its caller.
func ExampleServer_Handler() {
	callersName := func(ctx context.Context) (string, error) {
		caller, _ := mcp.CallerOf(ctx)
		return caller.Name, nil
	}
	server, err := mcp.NewServer(mcp.Config{
		Tools: tool.Bind(callersName, greet),
		Hook: func(ctx context.Context, call mcp.Call, next func(context.Context) error) error {
			fmt.Println("calling", call.Tool.Name)
			return next(ctx)
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	signedIn := map[string]string{"Bearer example": "the night shift"}
	handler, err := server.Handler(mcp.HTTPConfig{Authenticator: func(r *http.Request) (mcp.Caller, error) {
		if name, ok := signedIn[r.Header.Get("Authorization")]; ok {
			return mcp.Caller{Name: name}, nil
		}
		return mcp.Caller{}, mcp.ErrUnauthorized
	}})
	if err != nil {
		log.Fatal(err)
	}

	request := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(greetWorld))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer example")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	fmt.Println(response.Body)
	// Output:
	// calling greet
	// {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"{\"message\":\"Hello, world, from the night shift\"}"}]}}
}
