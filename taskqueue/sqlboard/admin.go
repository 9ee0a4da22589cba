package sqlboard

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Admin does, in one workspace, what only a person may do. It sees all of the workspace, private or not,
// so it is never for a token or an agent. Like a board it takes ids, and a task's key.
// A name that is taken, in any case, is [taskqueue.ErrInvalid].
type Admin struct{ board *board }

// Admin returns the administration of actor's workspace. Changes to tasks are recorded as actor's,
// who cannot be an AI teammate.
func (s *Store) Admin(ctx context.Context, actor Actor) (*Admin, error) {
	b, err := s.board(ctx, actor, taskqueue.Policy{})
	if err != nil {
		return nil, err
	} else if b.me.AI {
		return nil, taskqueue.Invalidf("%s is an AI teammate, and only a person may do this", b.me.Name)
	}
	b.unrestricted = true
	return &Admin{b}, nil
}

// update is a transaction with the workspace's administration to itself.
func (a *Admin) update(ctx context.Context, fn func(sqldb.Querier) error) error {
	return a.board.db.Update(ctx, func(tx sqldb.Querier) error {
		if err := a.board.lockWorkspace(ctx, tx); err != nil {
			return err
		}
		return fn(tx)
	})
}

// newName returns name without stray spaces, unless it is unfit or among the names that query selects.
func newName(ctx context.Context, q sqldb.Querier, k kind, name, query string, args ...any) (string, error) {
	name = strings.TrimSpace(name)
	if err := validateIndexed(string(k)+"'s name", name); err != nil {
		return "", err
	}
	names, err := sqldb.Column[string](ctx, q, query, args...)
	if slices.ContainsFunc(names, func(other string) bool { return match.Fold(other) == match.Fold(name) }) {
		return "", taken(k, name)
	}
	return name, err
}

func taken(k kind, name string) error {
	return taskqueue.Invalidf("there is already a %s called %q", k, name)
}

// table is where things of a kind are.
func (k kind) table() string { return "{" + string(k) + "s}" }

// find returns the row of something that belongs to the workspace itself.
func (a *Admin) find(ctx context.Context, q sqldb.Querier, k kind, id string) (row int64, err error) {
	err = q.Row(ctx, `SELECT id FROM `+k.table()+` WHERE id = $1 AND workspace_id = $2`, k.row(id), a.board.workspace).Scan(&row)
	return row, orNotFound(err, k, id)
}

// addNamed adds something that belongs to the workspace itself, and needs only a name.
func (a *Admin) addNamed(ctx context.Context, tx sqldb.Querier, k kind, wanted string) (id, name string, err error) {
	name, err = newName(ctx, tx, k, wanted, `SELECT name FROM `+k.table()+` WHERE workspace_id = $1`, a.board.workspace)
	if err == nil {
		err = tx.Row(ctx, `INSERT INTO `+k.table()+` (workspace_id, name) VALUES ($1, $2) RETURNING id`, a.board.workspace, name).Scan(k.into(&id))
	}
	return id, name, err
}

// Types returns the workspace's task types, the built-in ones first.
func (a *Admin) Types(ctx context.Context) ([]taskqueue.TaskType, error) {
	return sqldb.All(ctx, a.board.db.Querier, typeColumns,
		`SELECT id, name, approval FROM {types} WHERE workspace_id = $1 ORDER BY id`, a.board.workspace)
}

// AddType adds a task type, and allows it in the lists given.
func (a *Admin) AddType(ctx context.Context, name string, listIDs ...string) (taskqueue.TaskType, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (t taskqueue.TaskType, err error) {
		if t.ID, t.Name, err = a.addNamed(ctx, tx, typeKind, name); err != nil {
			return t, err
		}
		for _, listID := range listIDs {
			if err := a.allowType(ctx, tx, listID, t.ID, true); err != nil {
				return t, err
			}
		}
		return t, nil
	})
}

// AllowType says whether a list's tasks may be given a type. Tasks that have it keep it.
func (a *Admin) AllowType(ctx context.Context, listID, typeID string, allowed bool) error {
	return a.update(ctx, func(tx sqldb.Querier) error { return a.allowType(ctx, tx, listID, typeID, allowed) })
}

func (a *Admin) allowType(ctx context.Context, tx sqldb.Querier, listID, typeID string, allowed bool) error {
	list, err := a.find(ctx, tx, listKind, listID)
	if err != nil {
		return err
	}
	row, err := a.find(ctx, tx, typeKind, typeID)
	if err != nil {
		return err
	}
	statement := `DELETE FROM {list_types} WHERE list_id = $1 AND type_id = $2`
	if allowed {
		statement = `INSERT INTO {list_types} (list_id, type_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	}
	if _, err := tx.Exec(ctx, statement, list, row); err != nil {
		return err
	}
	left, err := typesOf(ctx, tx, list)
	if err == nil && !slices.ContainsFunc(left, isWork) {
		return taskqueue.Invalidf("a list needs a type besides Approval: allow another first")
	}
	return err
}
