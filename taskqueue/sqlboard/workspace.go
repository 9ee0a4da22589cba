package sqlboard

import (
	"cmp"
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Workspace holds members, lists and wikis, and shares nothing with another.
type Workspace struct {
	ID      string
	Name    string
	OwnerID string
}

// Owner is the workspace's owner, to act as.
func (w Workspace) Owner() Actor { return w.As(w.OwnerID) }

// As is one of the workspace's members, to act as.
func (w Workspace) As(memberID string) Actor { return Actor{WorkspaceID: w.ID, MemberID: memberID} }

// NewWorkspace is a workspace to create. The zero value works.
type NewWorkspace struct {
	Name       string // "Workspace" if empty
	OwnerName  string // "Owner" if empty
	OwnerEmail string
}

// Workspaces returns every workspace, oldest first.
func (s *Store) Workspaces(ctx context.Context) ([]Workspace, error) {
	return workspaces(ctx, s.db.Querier)
}

func workspaces(ctx context.Context, q sqldb.Querier) ([]Workspace, error) {
	return sqldb.All(ctx, q, func(w *Workspace) []any {
		return []any{workspaceKind.into(&w.ID), &w.Name, memberKind.into(&w.OwnerID)}
	}, `SELECT id, name, owner_id FROM {workspaces} ORDER BY id`)
}

// Init gives an empty board a workspace, with its owner, a list "Agent queue" whose key is AQ, and a wiki.
// If the board has a workspace it changes nothing, for one query, and returns the oldest.
// Processes may call it together: created is true for one of them.
func (s *Store) Init(ctx context.Context, workspace NewWorkspace) (w Workspace, created bool, err error) {
	all, err := s.Workspaces(ctx)
	if err == nil && len(all) == 0 {
		all, err = within(ctx, s.db.Update, func(tx sqldb.Querier) ([]Workspace, error) {
			all, err := lockWorkspaces(ctx, tx)
			if created = len(all) == 0; err != nil || !created {
				return all, err
			}
			w, err := s.furnish(ctx, tx, workspace)
			return []Workspace{w}, err
		})
	}
	if err != nil {
		return Workspace{}, false, err
	}
	return all[0], created, nil
}

// lockWorkspaces returns the workspaces, and keeps others who would fill an empty board waiting.
func lockWorkspaces(ctx context.Context, tx sqldb.Querier) ([]Workspace, error) {
	// An empty board has no row of its own to lock.
	if _, err := tx.Exec(ctx, `SELECT id FROM {schema_versions} WHERE version_id = 0 {LOCK}`); err != nil {
		return nil, err
	}
	return workspaces(ctx, tx)
}

func (s *Store) furnish(ctx context.Context, tx sqldb.Querier, workspace NewWorkspace) (Workspace, error) {
	w, admin, err := s.addWorkspace(ctx, tx, workspace)
	if err == nil {
		_, err = admin.addList(ctx, tx, NewList{Name: "Agent queue", Key: "AQ"})
	}
	if err == nil {
		_, err = admin.addContainer(ctx, tx, wikiKind, "Wiki", Access{})
	}
	return w, err
}

// AddWorkspace creates a workspace with its owner and the types Task, Milestone and Approval, but no list or wiki.
func (s *Store) AddWorkspace(ctx context.Context, workspace NewWorkspace) (Workspace, error) {
	return within(ctx, s.db.Update, func(tx sqldb.Querier) (Workspace, error) {
		w, _, err := s.addWorkspace(ctx, tx, workspace)
		return w, err
	})
}

func (s *Store) addWorkspace(ctx context.Context, tx sqldb.Querier, workspace NewWorkspace) (Workspace, *Admin, error) {
	w := Workspace{Name: cmp.Or(strings.TrimSpace(workspace.Name), "Workspace")}
	if err := validateIndexed("workspace's name", w.Name); err != nil {
		return w, nil, err
	}
	b := &board{db: s.db, store: s, policy: taskqueue.Policy{}.WithDefaults(), unrestricted: true}
	err := tx.Row(ctx, `INSERT INTO {workspaces} (name, folded) VALUES ($1, $2) RETURNING id`, w.Name, match.Fold(w.Name)).Scan(&b.workspace)
	if s.db.IsDuplicate(err) {
		return w, nil, taken(workspaceKind, w.Name)
	} else if err != nil {
		return w, nil, err
	}
	admin := &Admin{b}
	owner, err := admin.addMember(ctx, tx, NewMember{Name: cmp.Or(workspace.OwnerName, "Owner"), Email: workspace.OwnerEmail})
	if err != nil {
		return w, nil, err
	}
	w.ID, w.OwnerID = workspaceKind.id(b.workspace), owner.ID
	return w, admin, tx.Run(ctx,
		sqldb.Do(`UPDATE {workspaces} SET owner_id = $2 WHERE id = $1`, b.workspace, memberKind.row(owner.ID)),
		sqldb.Do(`INSERT INTO {types} (workspace_id, name, built_in, approval)
			VALUES ($1, 'Task', TRUE, FALSE), ($1, 'Milestone', TRUE, FALSE), ($1, 'Approval', TRUE, TRUE)`, b.workspace))
}
