package resolve

// ChosenWorkspace returns the workspace as it was given: an id, a name or a URL, or "" for the token's only one.
// Unlike [Resolver.Workspace] it never asks ClickUp.
func (r *Resolver) ChosenWorkspace() string { return r.workspace }
