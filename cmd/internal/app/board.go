package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// WorkSession is a board of either backend, as one person sees it.
type WorkSession = worktools.Session[taskqueue.Board]

// ownBoard remembers only a success, so that a server recovers from an outage.
type ownBoard struct {
	mu      sync.Mutex
	session WorkSession
}

// Board is the user's own session on the chosen backend, confined to --lists. It is a [tool.Provider].
func (a *App) Board(ctx context.Context) (_ WorkSession, err error) {
	a.board.mu.Lock()
	defer a.board.mu.Unlock()
	if a.board.session.Board == nil {
		a.board.session, err = a.openBoard(ctx)
	}
	return a.board.session, err
}

func (a *App) openBoard(ctx context.Context) (WorkSession, error) {
	session, err := a.ownSession(ctx)
	if err != nil || a.Flags.Lists == nil {
		return session, err
	}
	ids, err := findLists(ctx, session.Board, a.Flags.Lists)
	if err != nil {
		return WorkSession{}, err
	}
	return a.ownSession(ctx, ids)
}

// ListIDs returns the ids of the lists that --lists names, as the user sees them. It is nil without the flag.
func (a *App) ListIDs(ctx context.Context) ([]string, error) {
	if a.Flags.Lists == nil {
		return nil, nil
	}
	session, err := a.ownSession(ctx)
	if err != nil {
		return nil, err
	}
	return findLists(ctx, session.Board, a.Flags.Lists)
}

func findLists(ctx context.Context, directory taskqueue.Directory, names []string) (ids []string, _ error) {
	for _, name := range names {
		list, err := worktools.FindList(ctx, directory, name)
		if err != nil {
			return nil, fmt.Errorf("--lists: %w", err)
		}
		ids = append(ids, list.ID)
	}
	return ids, nil
}

func (a *App) ownSession(ctx context.Context, confinements ...[]string) (WorkSession, error) {
	if a.Settings.Backend == Board {
		actor, err := a.Actor(ctx)
		if err != nil {
			return WorkSession{}, err
		}
		return a.BoardAs(ctx, actor, confinements...)
	}
	if a.Flags.As != "" {
		return WorkSession{}, errors.New("--as names a member of the built-in board, and on ClickUp the token says who acts: add --backend board, or leave --as out")
	}
	own, err := a.Session(ctx)
	if err != nil {
		return WorkSession{}, err
	}
	return a.ClickUpAs(ctx, own.Client, own.Names, confinements...)
}

// Actor is who acts on the built-in board: the member named by --as, else the
// owner, of the chosen workspace, else the oldest. An empty board is set up first.
func (a *App) Actor(ctx context.Context) (sqlboard.Actor, error) {
	store, err := a.Store(ctx)
	if err != nil {
		return sqlboard.Actor{}, err
	}
	workspace, err := a.boardWorkspace(ctx, store)
	if err != nil || a.Flags.As == "" {
		return workspace.Owner(), err
	}
	members, err := membersOf(ctx, store, workspace.ID)
	if err != nil {
		return sqlboard.Actor{}, err
	}
	member, err := people(members).Find(a.Flags.As)
	if err != nil {
		return sqlboard.Actor{}, fmt.Errorf("--as: %w", err)
	}
	return workspace.As(member.ID), nil
}

func (a *App) boardWorkspace(ctx context.Context, store *sqlboard.Store) (sqlboard.Workspace, error) {
	oldest, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	// A number in the environment or the config is the user's ClickUp workspace.
	name := cmp.Or(a.Flags.Workspace, a.Settings.Workspace)
	if err != nil || a.Flags.Workspace == "" && strings.Trim(name, "0123456789") == "" {
		return oldest, err
	}
	all, err := store.Workspaces(ctx)
	if err != nil {
		return oldest, err
	}
	return match.Set[sqlboard.Workspace]{Kind: "workspace of the board", Items: all, Describe: func(w sqlboard.Workspace) match.Entry {
		return match.Entry{ID: w.ID, Name: w.Name}
	}}.Find(name)
}

// membersOf asks as the workspace's owner, since an AI teammate may not.
func membersOf(ctx context.Context, store *sqlboard.Store, workspaceID string) ([]taskqueue.Person, error) {
	all, err := store.Workspaces(ctx)
	i := slices.IndexFunc(all, func(w sqlboard.Workspace) bool { return w.ID == workspaceID })
	if err != nil || i < 0 {
		return nil, cmp.Or(err, taskqueue.ErrNotFound)
	}
	admin, err := store.Admin(ctx, all[i].Owner())
	if err != nil {
		return nil, err
	}
	return admin.Members(ctx)
}

func people(members []taskqueue.Person) match.Set[taskqueue.Person] {
	return match.Set[taskqueue.Person]{Kind: "member", Items: members, Describe: func(p taskqueue.Person) match.Entry {
		return match.Entry{ID: p.ID, Name: p.Name, Aliases: []string{p.Email}}
	}}
}

// BoardAs opens the built-in board as one member. It costs a few small queries, so it can be called for each request.
// Each confinement that is not empty names lists by id, key, path or whole name, and only those in all of them exist.
func (a *App) BoardAs(ctx context.Context, actor sqlboard.Actor, confinements ...[]string) (WorkSession, error) {
	store, err := a.Store(ctx)
	if err != nil {
		return WorkSession{}, err
	}
	return a.open(ctx, backend{
		zone:    a.Settings.Zone,
		board:   func(policy taskqueue.Policy) (taskqueue.Board, error) { return store.Board(ctx, actor, policy) },
		members: func() ([]taskqueue.Person, error) { return membersOf(ctx, store, actor.WorkspaceID) },
	}, confinements)
}

// ClickUpAs opens a ClickUp workspace as a client's user, confined as in [App.BoardAs]. The database is
// opened by the first claim. Keep the session if you can: it claims at once what it has just created.
func (a *App) ClickUpAs(ctx context.Context, client *clickup.Client, names *resolve.Resolver, confinements ...[]string) (WorkSession, error) {
	// Without the user, the zone would quietly be the machine's.
	if _, err := a.ClickUpBoard(client, names, taskqueue.Policy{}).Me(ctx); err != nil {
		return WorkSession{}, err
	}
	return a.open(ctx, backend{
		zone: names.Zone(ctx),
		board: func(policy taskqueue.Policy) (taskqueue.Board, error) {
			return a.ClickUpBoard(client, names, policy), nil
		},
		members: func() (members []taskqueue.Person, _ error) {
			users, err := names.Members(ctx)
			for _, user := range users {
				members = append(members, taskqueue.Person{ID: fmt.Sprint(user.ID), Name: user.Username, Email: user.Email})
			}
			return members, err
		},
	}, confinements)
}

// ClickUpBoard is a ClickUp workspace with the config's statuses and AI teammates. It makes no request.
func (a *App) ClickUpBoard(client *clickup.Client, names *resolve.Resolver, policy taskqueue.Policy) *clickupboard.Board {
	lists := map[string]clickupboard.StatusMap{}
	for name, s := range a.Config.Lists {
		lists[name] = clickupboard.StatusMap{
			Backlog: s.Backlog.Strings(), Todo: s.Todo.Strings(), InProgress: s.InProgress.Strings(), Done: s.Done.Strings(),
			CompleteTo: s.CompleteTo.String(),
		}
	}
	return clickupboard.New(clickupboard.Config{
		Client: client, Resolver: names, Policy: policy, Lists: lists, AITeammates: a.Config.Queue.AITeammates.Strings(),
		Ledger: func(ctx context.Context) (taskqueue.Ledger, error) {
			store, err := a.Store(ctx)
			if err != nil {
				return nil, err
			}
			return store.Ledger(), nil
		},
	})
}

// backend is what differs between the two ways to open a board.
type backend struct {
	zone    *time.Location
	board   func(taskqueue.Policy) (taskqueue.Board, error)
	members func() ([]taskqueue.Person, error)
}

// open needs the board twice when the policy has names in it, since they are matched on the board.
func (a *App) open(ctx context.Context, b backend, confinements [][]string) (WorkSession, error) {
	policy, err := a.queuePolicy()
	if err != nil {
		return WorkSession{}, err
	}
	board, err := b.board(policy)
	if err != nil {
		return WorkSession{}, err
	}
	if policy.TrustedCreatorIDs, err = a.trustedCreators(ctx, board, b.members); err != nil {
		return WorkSession{}, fmt.Errorf("queue.trusted_creators in the config: %w", err)
	}
	if policy.ListIDs, err = confine(ctx, board, confinements); err != nil {
		return WorkSession{}, err
	}
	if policy.TrustedCreatorIDs != nil || policy.ListIDs != nil {
		if board, err = b.board(policy); err != nil {
			return WorkSession{}, err
		}
	}
	return WorkSession{Board: board, Zone: cmp.Or(b.zone, time.Local), Confined: policy.ListIDs != nil}, nil
}

func (a *App) queuePolicy() (policy taskqueue.Policy, err error) {
	queue := a.Config.Queue
	policy = taskqueue.Policy{Takeover: queue.Takeover, MaxAttempts: queue.MaxAttempts}
	if queue.MaxAttempts < 0 {
		return policy, errors.New("queue.max_attempts in the config cannot be negative")
	}
	if lease := queue.Lease.String(); lease != "" {
		if policy.Lease, err = duration.Parse(lease, time.Hour); err != nil || policy.Lease <= 0 {
			return policy, fmt.Errorf(`queue.lease in the config is %q: give a time above zero, such as "4h" or "30m"`, lease)
		}
	}
	return policy, nil
}

// trustedCreators takes whole names only, so that nobody becomes trusted by having a similar one.
func (a *App) trustedCreators(ctx context.Context, board taskqueue.Directory, members func() ([]taskqueue.Person, error)) (ids []string, _ error) {
	names := a.Config.Queue.TrustedCreators.Strings()
	if len(names) == 0 {
		return nil, nil
	}
	me, err := board.Me(ctx)
	if err != nil {
		return nil, err
	}
	all, err := members()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		person := me.Person
		if !strings.EqualFold(name, "me") {
			if person, err = people(all).Exact(name); err != nil {
				return nil, err
			}
		}
		ids = append(ids, person.ID)
	}
	return ids, nil
}

// confine returns the ids of the visible lists that every confinement names, or nil if there is no confinement.
// A name may fit none: the lists of a server need not all be visible to each of its callers.
func confine(ctx context.Context, board taskqueue.Directory, confinements [][]string) (ids []string, _ error) {
	confinements = slices.DeleteFunc(slices.Clone(confinements), func(names []string) bool { return len(names) == 0 })
	if len(confinements) == 0 {
		return nil, nil
	}
	visible, err := board.Lists(ctx)
	if err != nil {
		return nil, err
	}
	for _, list := range visible {
		called := func(name string) bool {
			folded := match.Fold(name)
			return name == list.ID || folded != "" && slices.Contains([]string{match.Fold(list.Key), match.Fold(list.Name), match.Fold(list.Path)}, folded)
		}
		if !slices.ContainsFunc(confinements, func(names []string) bool { return !slices.ContainsFunc(names, called) }) {
			ids = append(ids, list.ID)
		}
	}
	if ids == nil {
		return nil, fmt.Errorf("%w: --lists leaves no list that you can see; it takes ids or whole names", taskqueue.ErrNotFound)
	}
	return ids, nil
}
