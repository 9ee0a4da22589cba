package basecmd

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type apiArgs struct {
	Method string           `json:"method" required:"" cli:"<METHOD>" enum:"GET,POST,PUT,PATCH,DELETE" help:"HTTP method"`
	Path   string           `json:"path" required:"" cli:"<PATH>" help:"From /v2 or /v3, with any query; {workspace} stands for the workspace's id"`
	Query  tool.NamedValues `json:"query" help:"A query parameter as NAME=VALUE, which is escaped for you"`
	Body   string           `json:"body" cli:"body,data" file:"" help:"JSON to send"`
}

var api = app.Command[apiArgs]{
	Name: "api", Class: tool.Destructive,
	Description: "Call any endpoint, and print its JSON.",
	Run: func(ctx context.Context, a *app.App, args apiArgs) (tool.Result, error) {
		session, err := a.Session(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		if strings.Contains(args.Path, "{workspace}") {
			id, err := session.Names.Workspace(ctx)
			if err != nil {
				return tool.Result{}, err
			}
			args.Path = strings.ReplaceAll(args.Path, "{workspace}", url.PathEscape(id))
		}
		request, err := args.request()
		if err != nil {
			return tool.Result{}, err
		}
		if args.Method != http.MethodGet {
			defer session.Names.Forget() // it may have renamed anything
		}
		reply, err := session.Client.Do(ctx, request)
		return tool.Result{Object: reply}, err
	},
}

func (args apiArgs) request() (clickup.Request, error) {
	path, rawQuery, _ := strings.Cut(args.Path, "?")
	// ClickUp's v3 reference writes its paths with /api in front.
	path = strings.TrimPrefix("/"+strings.TrimPrefix(path, "/"), "/api")
	if !strings.HasPrefix(path, "/v2/") && !strings.HasPrefix(path, "/v3/") {
		return clickup.Request{}, fmt.Errorf("%q is not an API path: start with the version, as in /v2/team", args.Path)
	}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return clickup.Request{}, fmt.Errorf("the path's query cannot be read (%w): give each part as --query NAME=VALUE", err)
	}
	for _, param := range args.Query {
		query.Add(param.Name, param.Value.String())
	}
	request := clickup.Request{Method: args.Method, Path: path, Query: query}
	if args.Body != "" {
		var body json.RawMessage
		if err := json.Unmarshal([]byte(args.Body), &body); err != nil {
			return request, fmt.Errorf("--body is not JSON: %w", err)
		}
		request.Body = body
	}
	return request, nil
}
