package sqlboard

import (
	"context"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Access is who may see a project, a list or a wiki. The zero value is every member.
// A list is seen by those who may see both it and its project. The owner is no exception.
type Access struct {
	Private   bool
	MemberIDs []string // those who may see it while it is private
}

// Container is a project, which holds lists, or a wiki, which holds pages.
type Container struct {
	ID     string
	Name   string
	Access Access
}

// Projects returns the workspace's projects.
func (a *Admin) Projects(ctx context.Context) ([]Container, error) {
	return a.containers(ctx, projectKind)
}

// AddProject adds a project.
func (a *Admin) AddProject(ctx context.Context, name string, access Access) (Container, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (Container, error) { return a.addContainer(ctx, tx, projectKind, name, access) })
}

// Wikis returns the workspace's wikis.
func (a *Admin) Wikis(ctx context.Context) ([]Container, error) { return a.containers(ctx, wikiKind) }

// AddWiki adds a wiki.
func (a *Admin) AddWiki(ctx context.Context, name string, access Access) (Container, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (Container, error) { return a.addContainer(ctx, tx, wikiKind, name, access) })
}

func (a *Admin) containers(ctx context.Context, k kind) (all []Container, err error) {
	err = a.board.db.Each(ctx, func(row sqldb.Row) error {
		var c Container
		var viewer string
		err := row.Scan(k.into(&c.ID), &c.Name, &c.Access.Private, memberKind.into(&viewer))
		if len(all) == 0 || all[len(all)-1].ID != c.ID {
			all = append(all, c)
		}
		if access := &all[len(all)-1].Access; viewer != "" {
			access.MemberIDs = append(access.MemberIDs, viewer)
		}
		return err
	}, `
		SELECT c.id, c.name, c.private, v.member_id
		FROM `+k.table()+` c LEFT JOIN {viewers} v ON v.kind = $2 AND v.object_id = c.id
		WHERE c.workspace_id = $1 ORDER BY c.id, v.member_id`, a.board.workspace, string(k))
	return all, err
}

func (a *Admin) addContainer(ctx context.Context, tx sqldb.Querier, k kind, name string, access Access) (c Container, err error) {
	c.Access = access
	if c.ID, c.Name, err = a.addNamed(ctx, tx, k, name); err != nil {
		return c, err
	}
	return c, a.setAccess(ctx, tx, k, c.ID, access)
}

// SetAccess replaces who may see the project, list or wiki with that id. It takes effect on everyone's next call.
func (a *Admin) SetAccess(ctx context.Context, id string, access Access) error {
	for _, k := range []kind{projectKind, listKind, wikiKind} {
		if k.row(id) != 0 {
			return a.update(ctx, func(tx sqldb.Querier) error { return a.setAccess(ctx, tx, k, id, access) })
		}
	}
	return kind("project, list or wiki").notFound(id)
}

func (a *Admin) setAccess(ctx context.Context, tx sqldb.Querier, k kind, id string, access Access) error {
	if !access.Private && len(access.MemberIDs) > 0 {
		return taskqueue.Invalidf("everyone sees a %s that is not private: make it private, or name no members", k)
	}
	row, err := a.find(ctx, tx, k, id)
	if err != nil {
		return err
	}
	members, err := a.members(ctx, tx)
	if err != nil {
		return err
	}
	writes := []sqldb.Statement{
		sqldb.Do(`UPDATE `+k.table()+` SET private = $2 WHERE id = $1`, row, access.Private),
		sqldb.Do(`DELETE FROM {viewers} WHERE kind = $1 AND object_id = $2`, string(k), row),
	}
	for _, memberID := range access.MemberIDs {
		if _, err := pick(memberKind, members, memberID, describePerson); err != nil {
			return err
		}
		writes = append(writes, sqldb.Do(`INSERT INTO {viewers} (kind, object_id, member_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			string(k), row, memberKind.row(memberID)))
	}
	if err := tx.Run(ctx, writes...); err != nil {
		return err
	}
	return a.refreshVisibleLists(ctx, tx)
}

// refreshVisibleLists must follow each change to the workspace's members, its lists, or who may see those.
func (a *Admin) refreshVisibleLists(ctx context.Context, tx sqldb.Querier) error {
	return tx.Run(ctx,
		sqldb.Do(`DELETE FROM {visible_lists} WHERE member_id IN (SELECT id FROM {members} WHERE workspace_id = $1)`, a.board.workspace),
		sqldb.Do(`
			INSERT INTO {visible_lists} (member_id, list_id)
			SELECT m.id, l.id
			FROM {members} m JOIN {lists} l ON l.workspace_id = m.workspace_id LEFT JOIN {projects} p ON p.id = l.project_id
			WHERE m.workspace_id = $1 AND NOT m.removed
				AND (NOT l.private OR EXISTS (
					SELECT 1 FROM {viewers} v WHERE v.kind = 'list' AND v.object_id = l.id AND v.member_id = m.id))
				AND (p.private IS NOT TRUE OR EXISTS (
					SELECT 1 FROM {viewers} v WHERE v.kind = 'project' AND v.object_id = p.id AND v.member_id = m.id))`,
			a.board.workspace))
}
