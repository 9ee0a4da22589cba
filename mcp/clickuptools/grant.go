package clickuptools

import (
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/token"
)

// withinGrant returns the session as the caller's token may use it, or refuses. These tools pass
// ids straight to ClickUp, so they reach all that the session's account does, and cannot be confined.
func withinGrant(ctx context.Context, session Session, grant *token.Grant) (none Session, _ error) {
	switch {
	case grant == nil:
		return session, nil
	case grant.Backend != token.ClickUp:
		return none, errors.New("this token is not for ClickUp, so it cannot use the clickup_* tools: use the work tools")
	case len(grant.ListIDs) > 0:
		return none, errors.New("this token is confined to some lists, and the clickup_* tools cannot be: use the work tools")
	}
	if !grant.AnyWorkspace {
		switch only, err := session.Names.OnlyWorkspace(ctx); {
		case err != nil && !errors.Is(err, resolve.ErrNoWorkspace):
			return none, err
		case err != nil, grant.WorkspaceID != "" && only != grant.WorkspaceID:
			return none, errors.New("this token's ClickUp account has joined another workspace, which the clickup_* tools would reach: " +
				"use the work tools, or create a token with --any-workspace")
		}
	}
	if grant.MemberID != "" {
		me, err := session.Names.Me(ctx)
		if err != nil {
			return none, err
		} else if fmt.Sprint(me.ID) != grant.MemberID {
			return none, errors.New("this token is for another person than the one whom this server would act as")
		}
	}
	session.Names = session.Names.In(grant.WorkspaceID)
	return session, nil
}
