package worktools

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// withinGrant returns the session limited to what the caller's token allows, whatever the provider gave.
// It refuses a board that it cannot limit to the token's lists. Only a Directory can be asked whose it is.
func withinGrant[B any](ctx context.Context, session Session[B], grant *token.Grant) (none Session[B], _ error) {
	if grant == nil {
		return session, nil
	}
	if directory, ok := any(session.Board).(taskqueue.Directory); ok {
		me, err := directory.Me(ctx)
		switch {
		case err != nil:
			return none, err
		case grant.WorkspaceID != "" && grant.WorkspaceID != me.WorkspaceID:
			return none, errors.New("this token is for another workspace than the one that this server opened for it")
		case grant.MemberID != "" && grant.MemberID != me.ID:
			return none, errors.New("this token is for another person than the one whom this server would act as")
		}
	}
	if len(grant.ListIDs) == 0 {
		return session, nil
	}
	if confiner, ok := any(session.Board).(taskqueue.Confiner); ok {
		confined, err := confiner.Confine(grant.ListIDs)
		if err != nil {
			return none, err
		}
		// A type that wraps a board inherits Confine, which would drop the wrapper and any rule of its own.
		if reflect.TypeOf(confined) == reflect.TypeOf(session.Board) {
			session.Board, session.Confined = confined.(B), true
			return session, nil
		}
	}
	return session, checkConfined(ctx, session, grant.ListIDs)
}

// checkConfined is for a board that cannot confine itself, so that its provider must have done it.
func checkConfined[B any](ctx context.Context, session Session[B], listIDs []string) error {
	refusal := errors.New("this token is confined to some lists, and the server's board is not: " +
		"its provider must open the board with only those lists, and set Session.Confined")
	if !session.Confined {
		return refusal
	}
	directory, ok := any(session.Board).(taskqueue.Directory)
	if !ok {
		return nil
	}
	lists, err := directory.Lists(ctx)
	if slices.ContainsFunc(lists, func(l taskqueue.List) bool { return !slices.Contains(listIDs, l.ID) }) {
		return refusal
	}
	return err
}
