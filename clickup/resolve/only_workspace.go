package resolve

import "context"

// OnlyWorkspace returns the id of the one workspace that the token reaches, whichever r was
// given. If the token reaches several, or none, it returns [ErrNoWorkspace].
func (r *Resolver) OnlyWorkspace(ctx context.Context) (string, error) {
	view := *r
	view.workspace = ""
	return view.Workspace(ctx)
}
