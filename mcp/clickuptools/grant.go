package clickuptools

import (
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// holdToGrant holds the call to the caller's token, or refuses it.
//
// The check asks ClickUp now and then, so it would fail in an outage that a mirror can answer in.
// A read which passes by what was last looked up is therefore checked later, by settleGrant.
func (c *call) holdToGrant(ctx context.Context) error {
	grant, account := tool.CallerOf(ctx).Grant, c.names
	if grant == nil {
		return nil
	}
	c.names = account.In(grant.WorkspaceID)
	if c.findMirror != nil && tool.ClassOf(ctx) == tool.Read && checkGrant(ctx, account.Offline(), grant) == nil {
		c.unchecked = account
		return nil
	}
	return checkGrant(ctx, account, grant)
}

// settleGrant makes the check that was put off, unless ClickUp is down and the call has the mirror of its token's own workspace.
func (c *call) settleGrant(ctx context.Context) error {
	if c.unchecked == nil {
		return nil
	}
	grant := tool.CallerOf(ctx).Grant
	if c.mirror != nil && c.mirror.Offline {
		only, _ := c.unchecked.Offline().OnlyWorkspace(ctx) // empty if there are several
		if grant.AnyWorkspace || only == c.mirror.Workspace() {
			return nil
		}
	}
	return checkGrant(ctx, c.unchecked, grant)
}

// checkGrant refuses a token that may not use the account that names is for. These tools pass
// ids straight to ClickUp, so they reach all that the session's account does, and cannot be confined.
func checkGrant(ctx context.Context, names *resolve.Resolver, grant *token.Grant) error {
	switch {
	case grant.Backend != token.ClickUp:
		return errors.New("this token is not for ClickUp, so it cannot use the clickup_* tools: use the work tools")
	case len(grant.ListIDs) > 0:
		return errors.New("this token is confined to some lists, and the clickup_* tools cannot be: use the work tools")
	}
	if !grant.AnyWorkspace {
		switch only, err := names.OnlyWorkspace(ctx); {
		case err != nil && !errors.Is(err, resolve.ErrNoWorkspace):
			return err
		case err != nil, grant.WorkspaceID != "" && only != grant.WorkspaceID:
			return errors.New("this token's ClickUp account has joined another workspace, which the clickup_* tools would reach: " +
				"use the work tools, or create a token with --any-workspace")
		}
	}
	if grant.MemberID != "" {
		me, err := names.Me(ctx)
		if err != nil {
			return err
		} else if fmt.Sprint(me.ID) != grant.MemberID {
			return errors.New("this token is for another person than the one whom this server would act as")
		}
	}
	return nil
}
