package sqlboard

import (
	"context"
	"net/mail"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// NewMember is a person or an AI teammate to add. Two members may share a name only if each has an email.
type NewMember struct {
	Name  string
	Email string // optional
	AI    bool
}

// Members returns the workspace's people and AI teammates, the owner first.
func (a *Admin) Members(ctx context.Context) ([]taskqueue.Person, error) {
	return a.members(ctx, a.board.db.Querier)
}

func (a *Admin) members(ctx context.Context, q sqldb.Querier) ([]taskqueue.Person, error) {
	return sqldb.All(ctx, q, personColumns,
		`SELECT id, name, email, ai FROM {members} WHERE workspace_id = $1 AND NOT removed ORDER BY id`, a.board.workspace)
}

// AddMember adds a person or an AI teammate. One who was removed comes back with a new id, so their old tokens stay dead.
func (a *Admin) AddMember(ctx context.Context, member NewMember) (taskqueue.Person, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (taskqueue.Person, error) { return a.addMember(ctx, tx, member) })
}

func (a *Admin) addMember(ctx context.Context, tx sqldb.Querier, member NewMember) (taskqueue.Person, error) {
	p := taskqueue.Person{Name: strings.TrimSpace(member.Name), Email: strings.TrimSpace(member.Email), AI: member.AI}
	if err := validateIndexed("member's name", p.Name); err != nil {
		return p, err
	} else if match.Fold(p.Name) == "me" {
		return p, taskqueue.Invalidf(`"me" always means the caller: choose another name`)
	}
	if address, err := mail.ParseAddress(p.Email); p.Email != "" && (err != nil || address.Address != p.Email) {
		return p, taskqueue.Invalidf("%q is not an email address, such as name@example.com", p.Email)
	}
	others, err := a.members(ctx, tx)
	if err != nil {
		return p, err
	}
	for _, other := range others {
		if p.Email != "" && strings.EqualFold(other.Email, p.Email) {
			return p, taskqueue.Invalidf("%s already has the email %s", other.Name, other.Email)
		} else if match.Fold(other.Name) == match.Fold(p.Name) && (p.Email == "" || other.Email == "") {
			return p, taken(memberKind, p.Name)
		}
	}
	err = tx.Row(ctx, `INSERT INTO {members} (workspace_id, name, email, ai) VALUES ($1, $2, $3, $4) RETURNING id`,
		a.board.workspace, p.Name, p.Email, p.AI).Scan(memberKind.into(&p.ID))
	if err != nil {
		return p, err
	}
	return p, a.refreshVisibleLists(ctx, tx)
}

// RemoveMember ends a member's access at once. The tasks that they hold go back to the queue, and they are taken off
// the other unfinished ones. Their name stays on what they wrote and finished. The owner cannot be removed.
func (a *Admin) RemoveMember(ctx context.Context, memberID string) error {
	member := memberKind.row(memberID)
	return a.update(ctx, func(tx sqldb.Querier) error {
		var owner bool
		err := tx.Row(ctx, `
			UPDATE {members} SET removed = TRUE WHERE id = $1 AND workspace_id = $2 AND NOT removed
			RETURNING $1 = (SELECT owner_id FROM {workspaces} WHERE id = $2)`, member, a.board.workspace).Scan(&owner)
		if err != nil {
			return orNotFound(err, memberKind, memberID)
		} else if owner {
			return taskqueue.Invalidf("the workspace's owner cannot be removed")
		}
		if _, err := tx.Exec(ctx, `DELETE FROM {viewers} WHERE member_id = $1`, member); err != nil {
			return err
		}
		if err := a.refreshVisibleLists(ctx, tx); err != nil {
			return err
		}
		tasks, err := sqldb.Column[int64](ctx, tx, `
			SELECT t.id FROM {task_assignees} x JOIN {tasks} t ON t.id = x.task_id
			WHERE x.member_id = $1 AND t.category NOT IN ('done', 'cancelled') ORDER BY t.id`, member)
		if err != nil {
			return err
		}
		return a.board.changeRows(ctx, tx, tasks, func(e *edit) error {
			c, err := e.claim(ctx, e.claimID)
			if err == nil && e.hold == held && c.holder.ID == memberID {
				err = e.requeue(ctx)
			}
			e.unassign(memberID)
			return err
		})
	})
}

// Placeholders returns the workspace's placeholder people, active and archived.
func (a *Admin) Placeholders(ctx context.Context) ([]taskqueue.Placeholder, error) {
	return placeholdersOf(ctx, a.board.db.Querier, a.board.workspace)
}

// AddPlaceholder adds a name to plan with.
func (a *Admin) AddPlaceholder(ctx context.Context, name string) (taskqueue.Placeholder, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (p taskqueue.Placeholder, err error) {
		p.ID, p.Name, err = a.addNamed(ctx, tx, placeholderKind, name)
		return p, err
	})
}

// ArchivePlaceholder archives a placeholder, or makes it active again. It stays on its tasks.
func (a *Admin) ArchivePlaceholder(ctx context.Context, placeholderID string, archived bool) error {
	changed, err := a.board.db.Exec(ctx, `UPDATE {placeholders} SET archived = $3 WHERE id = $1 AND workspace_id = $2`,
		placeholderKind.row(placeholderID), a.board.workspace, archived)
	if err == nil && changed == 0 {
		return placeholderKind.notFound(placeholderID)
	}
	return err
}
