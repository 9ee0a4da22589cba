package sqlboard

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Actor is one member in one workspace. Both ids are required.
type Actor struct {
	WorkspaceID string
	MemberID    string
}

// board is the store as one member sees it. What they may see is checked by each call,
// so a board that is kept for long loses what is taken from them.
type board struct {
	db           *sqldb.DB
	store        *Store
	me           taskqueue.Identity
	member       int64
	workspace    int64
	policy       taskqueue.Policy
	unrestricted bool // sees what is private
}

var (
	_ taskqueue.Scheduler = (*board)(nil)
	_ taskqueue.Asker     = (*board)(nil)
	_ taskqueue.Inbox     = (*board)(nil)
)

// Board returns the board as actor sees it, for one small query.
// It is also a [taskqueue.Scheduler], a [taskqueue.Asker] and a [taskqueue.Inbox].
// If actor is not a member of the workspace, or no longer, it returns [taskqueue.ErrNotFound].
func (s *Store) Board(ctx context.Context, actor Actor, policy taskqueue.Policy) (taskqueue.Board, error) {
	b, err := s.board(ctx, actor, policy)
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (s *Store) board(ctx context.Context, actor Actor, policy taskqueue.Policy) (*board, error) {
	b := &board{
		db: s.db, store: s, policy: policy.WithDefaults(),
		member: memberKind.row(actor.MemberID), workspace: workspaceKind.row(actor.WorkspaceID),
	}
	me, err := b.Me(ctx)
	if errors.Is(err, taskqueue.ErrNotFound) {
		return nil, memberKind.notFound(actor.MemberID)
	}
	b.me = me
	return b, err
}

func (b *board) Me(ctx context.Context) (me taskqueue.Identity, err error) {
	err = b.db.Row(ctx, `
		SELECT m.id, m.name, m.email, m.ai, w.id, w.name
		FROM {members} m JOIN {workspaces} w ON w.id = m.workspace_id
		WHERE m.id = $1 AND w.id = $2 AND NOT m.removed`, b.member, b.workspace,
	).Scan(append(personColumns(&me.Person), workspaceKind.into(&me.WorkspaceID), &me.WorkspaceName)...)
	return me, orNotFound(err, memberKind, memberKind.id(b.member))
}

func (b *board) now() int64 { return b.store.now().UnixMilli() }

// visibleLists is the one place that says which lists exist for this board.
// Only a claim, to save a round trip, asks its two halves itself.
func (b *board) visibleLists(ctx context.Context, q sqldb.Querier) (sqldb.IDs, error) {
	if b.unrestricted {
		return sqldb.Column[int64](ctx, q, `SELECT id FROM {lists} WHERE workspace_id = $1`, b.workspace)
	}
	lists, err := sqldb.Column[int64](ctx, q, `SELECT list_id FROM {visible_lists} WHERE member_id = $1`, b.member)
	return slices.DeleteFunc(lists, func(list int64) bool { return !b.inPolicy(list) }), err
}

func (b *board) inPolicy(list int64) bool {
	return len(b.policy.ListIDs) == 0 || slices.Contains(b.policy.ListIDs, listKind.id(list))
}

func (b *board) findList(ctx context.Context, q sqldb.Querier, id string) (int64, error) {
	lists, err := b.visibleLists(ctx, q)
	if err == nil && !slices.Contains(lists, listKind.row(id)) {
		err = listKind.notFound(id)
	}
	return listKind.row(id), err
}

// listOrAll returns one list or, without an id, all that may be seen.
func (b *board) listOrAll(ctx context.Context, q sqldb.Querier, id string) (sqldb.IDs, error) {
	if id == "" {
		return b.visibleLists(ctx, q)
	}
	list, err := b.findList(ctx, q, id)
	return sqldb.IDs{list}, err
}

// lockWorkspace serialises the changes that no single row guards: administration, and new blockers.
func (b *board) lockWorkspace(ctx context.Context, tx sqldb.Querier) error {
	_, err := tx.Exec(ctx, `SELECT id FROM {workspaces} WHERE id = $1 {LOCK}`, b.workspace)
	return err
}

// within returns what fn makes in a transaction, which is db.View or db.Update.
func within[T any](
	ctx context.Context,
	transact func(context.Context, func(sqldb.Querier) error) error,
	fn func(sqldb.Querier) (T, error),
) (result T, err error) {
	err = transact(ctx, func(tx sqldb.Querier) error {
		result, err = fn(tx)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

func orNotFound(err error, k kind, id string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return k.notFound(id)
	}
	return err
}

// arguments collects the values of a statement whose text is put together.
type arguments []any

// add returns the parameter that stands for value.
func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}
