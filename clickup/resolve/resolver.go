// Package resolve turns what a person would say into what ClickUp's API takes: names, paths
// and URLs into ids, and words into dates, durations, priorities and custom field values.
//
// A name matches exactly in any case, else as part of the only name that contains it, though
// "Sprint 1" is no part of "Sprint 12". An id costs no request. Look-ups are remembered for a while,
// and a name that they lack refreshes them once.
package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

// DefaultTTL is how long a look-up is remembered.
const DefaultTTL = 10 * time.Minute

// Config sets up a [Resolver]. The zero value works for a token with one workspace.
type Config struct {
	Workspace string           // an id or a name; "" means the token's only one
	Zone      *time.Location   // nil means the ClickUp user's, else the machine's
	Cache     Cache            // nil keeps look-ups in memory only
	TTL       time.Duration    // DefaultTTL when zero
	Now       func() time.Time // time.Now when nil
	// SprintFolder is the folder whose lists are the sprints, by id, whole name, path
	// or URL. Without it they are the lists that their own name or their folder's calls so.
	SprintFolder string
}

// Resolver resolves names as one client's user sees them. It is safe for concurrent
// use, and callers that need the same look-up at once share its request.
type Resolver struct {
	client    *clickup.Client
	store     *store
	workspace string
	zone      *time.Location
	strict    bool
	offline   bool
	copied    *[]TreePlace // set if offline; a pointer, so that a Resolver is comparable

	sprintFolder string
}

// New returns a Resolver. It makes no request.
func New(client *clickup.Client, cfg Config) *Resolver {
	s := &store{
		cache: cfg.Cache, ttl: cmp.Or(cfg.TTL, DefaultTTL), now: cfg.Now,
		entries: map[string]entry{}, flights: map[string]*flight{},
	}
	if s.now == nil {
		s.now = time.Now
	}
	return &Resolver{client: client, store: s, workspace: strings.TrimSpace(cfg.Workspace), zone: cfg.Zone, sprintFolder: strings.TrimSpace(cfg.SprintFolder)}
}

// In returns a view of r for a workspace, by id or name. With "" it keeps r's own.
func (r *Resolver) In(workspace string) *Resolver {
	view := *r
	view.workspace = cmp.Or(strings.TrimSpace(workspace), r.workspace)
	return &view
}

// Strict returns a view of r for destructive calls. It takes only
// ids and whole names, and looks each name up afresh.
func (r *Resolver) Strict() *Resolver {
	view := *r
	view.strict = true
	return &view
}

// Offline returns a view of r for reading a copy of the workspace while ClickUp is down. It takes any look-up that it
// remembers, however old. If that of the user's time zone is not among them, it takes the machine's zone.
// If those of spaces, folders and lists are not, it looks for their names among the places that the copy has.
func (r *Resolver) Offline(copied ...TreePlace) *Resolver {
	view := *r
	view.offline, view.copied = true, &copied
	return &view
}

// ChosenWorkspace returns the workspace as it was given: an id, a name or a URL, or "" for the token's only one.
// Unlike [Resolver.Workspace] it never asks ClickUp.
func (r *Resolver) ChosenWorkspace() string { return r.workspace }

// lenient is for the look-ups that choose nothing to act on.
func (r *Resolver) lenient() *Resolver {
	view := *r
	view.strict = false
	return &view
}

// Forget drops every look-up. Call it after creating, renaming, moving or deleting
// something with a name, or a new "Launch" may still be read as a part of "Launch plan".
func (r *Resolver) Forget() { r.store.clear() }

// isID reports whether text is all digits, as the ids of workspaces, spaces, folders and lists are.
func isID(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// Workspace returns the id of r's workspace.
func (r *Resolver) Workspace(ctx context.Context) (string, error) {
	return search(r, func(l *lookup) (string, error) { return l.workspaceID(ctx) })
}

func (l *lookup) workspaceID(ctx context.Context) (string, error) {
	if isID(l.workspace) {
		return l.workspace, nil
	}
	if link, ok := parseLink(l.workspace); ok && link.workspace != "" {
		return link.workspace, nil
	}
	workspace, err := l.findWorkspace(ctx)
	return workspace.ID, err
}

func (l *lookup) findWorkspace(ctx context.Context) (clickup.Workspace, error) {
	all, err := source[[]clickup.Workspace]{"workspaces", func(ctx context.Context) (any, error) {
		return raws(l.client.Workspaces.List(ctx))
	}}.load(ctx, l)
	label := func(w clickup.Workspace) string { return w.Name + " (id " + w.ID + ")" }
	switch {
	case err != nil:
		return clickup.Workspace{}, err
	case l.workspace != "":
		link, _ := parseLink(l.workspace)
		return choose(ctx, match.Set[clickup.Workspace]{Kind: "workspace", Subjects: true, Items: all, Describe: func(w clickup.Workspace) match.Entry {
			return match.Entry{ID: w.ID, Name: w.Name}
		}}, cmp.Or(link.workspace, l.workspace), l.strict)
	case len(all) == 1:
		return all[0], nil
	case len(all) == 0:
		return clickup.Workspace{}, fmt.Errorf("%w: it reaches none, so grant it one in ClickUp", ErrNoWorkspace)
	}
	return clickup.Workspace{}, fmt.Errorf("%w: name one of %s", ErrNoWorkspace, strings.Join(each.Of(all, label), ", "))
}

// ErrNoWorkspace means that no workspace was named, and the token has several or none.
var ErrNoWorkspace = errors.New("no workspace is chosen for this token")

// Me returns the user whose token the client has.
func (r *Resolver) Me(ctx context.Context) (clickup.User, error) {
	return source[clickup.User]{"me", func(ctx context.Context) (any, error) {
		me, err := r.client.Users.Me(ctx)
		return me.JSON(), err
	}}.load(ctx, r.lenient().begin())
}

// Members returns the people of the workspace.
func (r *Resolver) Members(ctx context.Context) ([]clickup.User, error) {
	return search(r, func(l *lookup) ([]clickup.User, error) { return l.members(ctx) })
}

func (l *lookup) members(ctx context.Context) ([]clickup.User, error) {
	workspace, err := l.findWorkspace(ctx)
	return each.Of(workspace.Members, func(m clickup.Member) clickup.User { return m.User }), err
}

// Person returns the id of a person given by id, email, name or "me".
func (r *Resolver) Person(ctx context.Context, text string) (int64, error) {
	return search(r, func(l *lookup) (int64, error) { return l.person(ctx, text) })
}

func (l *lookup) person(ctx context.Context, text string) (int64, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "@")
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		return id, nil
	}
	if match.IsMe(text) {
		me, err := l.Me(ctx)
		return me.ID, err
	}
	members, err := l.members(ctx)
	if err != nil {
		return 0, err
	}
	person, err := choose(ctx, match.People("person", members, func(u clickup.User) (id, name, email string) {
		return strconv.FormatInt(u.ID, 10), u.Username, u.Email
	}), text, l.strict)
	return person.ID, err
}

// TaskTypeName returns the name of a task type. It is empty for a plain task, and the id when the names cannot be read.
func (r *Resolver) TaskTypeName(ctx context.Context, id int64) string {
	if id == 0 {
		return ""
	}
	types, _ := r.TaskTypes(ctx)
	for _, t := range types {
		if t.ID == id {
			return t.Name
		}
	}
	return strconv.FormatInt(id, 10)
}

// TaskTypes returns the workspace's task types, with the plain task (id 0) first.
func (r *Resolver) TaskTypes(ctx context.Context) ([]clickup.TaskType, error) {
	return search(r, func(l *lookup) ([]clickup.TaskType, error) { return l.taskTypes(ctx) })
}

func (l *lookup) taskTypes(ctx context.Context) ([]clickup.TaskType, error) {
	workspace, err := l.workspaceID(ctx)
	if err != nil {
		return nil, err
	}
	custom, err := source[[]clickup.TaskType]{"types/" + workspace, func(ctx context.Context) (any, error) {
		return raws(l.client.Workspaces.TaskTypes(ctx, workspace))
	}}.load(ctx, l)
	if err != nil {
		return nil, err
	}
	builtIn := []clickup.TaskType{{ID: 0, Name: "Task", NamePlural: "Tasks"}}
	// A listed type wins over the built-in one, which a workspace may have renamed.
	if slices.ContainsFunc(custom, func(t clickup.TaskType) bool { return t.ID == 0 }) {
		builtIn = nil
	}
	return slices.Concat(builtIn, custom), nil
}

// TaskType returns the id of a task type given by id or name.
func (r *Resolver) TaskType(ctx context.Context, text string) (int64, error) {
	if id, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
		return id, nil
	}
	return search(r, func(l *lookup) (int64, error) {
		types, err := l.taskTypes(ctx)
		if err != nil {
			return 0, err
		}
		found, err := choose(ctx, match.Set[clickup.TaskType]{Kind: "task type", Items: types, Describe: func(t clickup.TaskType) match.Entry {
			return match.Entry{ID: strconv.FormatInt(t.ID, 10), Name: t.Name, Aliases: []string{t.NamePlural}}
		}}, text, l.strict)
		return found.ID, err
	})
}
