package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

func authTools() group { return group{whoami, authCheck} }

var whoami = def[struct{}]{
	Name: "clickup_whoami", Group: "auth", Class: tool.Read,
	Description: "Get the signed-in user whom you act as: id, name and email.",
	Columns:     "id,username,email",
	Command:     "auth whoami",
	Run: func(ctx context.Context, c *call, _ struct{}) (tool.Result, error) {
		return one(c.Users.Me(ctx))
	},
}

var authCheck = def[struct{}]{
	Name: "clickup_auth_check", Group: "auth", Class: tool.Read,
	Description: "Check that the API token is valid and ClickUp can be reached.",
	Run: func(ctx context.Context, c *call, _ struct{}) (tool.Result, error) {
		_, err := c.Users.Me(ctx)
		if tool.IsCommand(ctx) {
			return tool.Result{}, err // the exit code says it all
		}
		return done(err, "Token valid")
	},
}
