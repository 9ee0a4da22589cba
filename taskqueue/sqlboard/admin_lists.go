package sqlboard

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// NewList is a list to add. Only Name is required. It allows the built-in types.
type NewList struct {
	Name string
	// Key begins its tasks' keys, and never changes: up to 10 letters and digits, a letter first.
	// By default it is made from the name.
	Key       string
	ProjectID string
	Access    Access
	// States need names and categories, with a todo, an in-progress and a done one among them.
	// By default they are Backlog, Todo, In progress, Done and Cancelled.
	States []taskqueue.State
}

// ListInfo is a list with who may see it.
type ListInfo struct {
	taskqueue.List
	Access Access
}

// Lists returns the workspace's lists.
func (a *Admin) Lists(ctx context.Context) ([]ListInfo, error) {
	lists, err := a.board.Lists(ctx)
	if err != nil {
		return nil, err
	}
	// Lists are only ever added, so this later answer has them all.
	containers, err := a.containers(ctx, listKind)
	if err != nil {
		return nil, err
	}
	infos := make([]ListInfo, len(lists))
	for i, list := range lists {
		infos[i] = ListInfo{list, containers[slices.IndexFunc(containers, func(c Container) bool { return c.ID == list.ID })].Access}
	}
	return infos, nil
}

// List returns one list with all that its tasks may use.
func (a *Admin) List(ctx context.Context, listID string) (taskqueue.ListDetail, error) {
	return a.board.List(ctx, listID)
}

// AddList adds a list.
func (a *Admin) AddList(ctx context.Context, list NewList) (taskqueue.List, error) {
	return within(ctx, a.update, func(tx sqldb.Querier) (taskqueue.List, error) { return a.addList(ctx, tx, list) })
}

func (a *Admin) addList(ctx context.Context, tx sqldb.Querier, list NewList) (l taskqueue.List, err error) {
	var project, row int64
	if list.ProjectID != "" {
		if project, err = a.find(ctx, tx, projectKind, list.ProjectID); err != nil {
			return l, err
		}
	}
	name, err := newName(ctx, tx, listKind, list.Name,
		`SELECT name FROM {lists} WHERE workspace_id = $1 AND coalesce(project_id, 0) = $2`, a.board.workspace, project)
	if err != nil {
		return l, err
	}
	key, err := a.newKey(ctx, tx, list)
	if err != nil {
		return l, err
	}
	err = tx.Row(ctx, `INSERT INTO {lists} (workspace_id, project_id, name, key) VALUES ($1, $2, $3, $4) RETURNING id`,
		a.board.workspace, nullable(project), name, key).Scan(&row)
	if err != nil {
		return l, err
	}
	if err := a.equip(ctx, tx, row, list); err != nil {
		return l, err
	}
	err = tx.Row(ctx, selectLists+`WHERE l.id = $1`, row).Scan(listColumns(&l)...)
	return l, err
}

// equip gives a new list its states, types and viewers.
func (a *Admin) equip(ctx context.Context, tx sqldb.Querier, row int64, list NewList) error {
	if len(list.States) == 0 {
		for i, name := range []string{"Backlog", "Todo", "In progress", "Done", "Cancelled"} {
			list.States = append(list.States, taskqueue.State{Name: name, Category: categories()[i]})
		}
	}
	for _, state := range list.States {
		if _, err := addState(ctx, tx, row, state.Name, state.Category); err != nil {
			return err
		}
	}
	if err := requireStates(list.States); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `INSERT INTO {list_types} (list_id, type_id) SELECT $1, id FROM {types} WHERE workspace_id = $2 AND built_in`,
		row, a.board.workspace)
	if err != nil {
		return err
	}
	return a.setAccess(ctx, tx, listKind, listKind.id(row), list.Access)
}

func (a *Admin) newKey(ctx context.Context, q sqldb.Querier, list NewList) (string, error) {
	keys, err := sqldb.Column[string](ctx, q, `SELECT key FROM {lists} WHERE workspace_id = $1`, a.board.workspace)
	key := strings.ToUpper(strings.TrimSpace(list.Key))
	switch {
	case err != nil:
		return "", err
	case key == "":
		key = keyFor(list.Name)
		for n, stem := 2, key; slices.Contains(keys, key); n++ {
			key = stem + strconv.Itoa(n)
		}
	case !regexp.MustCompile(`^[A-Z][A-Z0-9]{0,9}$`).MatchString(key):
		return "", taskqueue.Invalidf("%q cannot be a key: use up to 10 letters and digits, a letter first, as in DEV", list.Key)
	case slices.Contains(keys, key):
		return "", taskqueue.Invalidf("another list has the key %s", key)
	}
	return key, nil
}

// keyFor makes AQ of "Agent queue", and BUG of "Bugs".
func keyFor(name string) string {
	const longest = 3
	words := regexp.MustCompile(`[A-Z]+`).FindAllString(strings.ToUpper(name), longest)
	if len(words) == 1 {
		return words[0][:min(len(words[0]), longest)]
	}
	var initials string
	for _, word := range words {
		initials += word[:1]
	}
	return cmp.Or(initials, "L")
}
