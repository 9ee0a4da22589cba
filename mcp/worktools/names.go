package worktools

import (
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// choose finds a wiki or a page, and fails as package plan does for other names.
func choose[T any](ctx context.Context, set match.Set[T], name string) (T, error) {
	found, err := set.Choose(ctx, name)
	if err != nil {
		return found, &plan.NameError{Kind: plan.Kind(set.Kind), Name: name, Err: err}
	}
	return found, nil
}

func given(text string) bool { return strings.TrimSpace(text) != "" }

// ListFinder is a [taskqueue.Directory] that knows a quicker way to some lists
// than reading them all, or more names for them, such as their URLs.
type ListFinder interface {
	// LookUpList returns [taskqueue.ErrNotFound] to leave the name to [FindList].
	LookUpList(ctx context.Context, name string) (taskqueue.List, error)
}

// FindList is [plan.FindList].
func FindList(ctx context.Context, directory taskqueue.Directory, name string) (taskqueue.List, error) {
	return plan.FindList(ctx, directory, name)
}

// FindLabel is [plan.FindLabel].
func FindLabel(ctx context.Context, directory taskqueue.Directory, listID, name string) (string, error) {
	return plan.FindLabel(ctx, directory, listID, name)
}

func (c *call) listID(ctx context.Context, name string) (string, error) {
	if c.directory == nil {
		return strings.TrimSpace(name), nil
	}
	list, err := FindList(ctx, c.directory, name)
	return list.ID, err
}

// editor is for the tools that are offered only on a [plan.Board].
func (c *call) editor(ctx context.Context) plan.Editor {
	return plan.Editor{
		Board: c.board.(plan.Board), Now: c.now,
		Note:     func(note string) { tool.Notef(ctx, "%s", note) },
		Progress: func(done, total int) { tool.Count(ctx, done, total) },
	}
}
