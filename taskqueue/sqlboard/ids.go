package sqlboard

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// kind is a sort of thing that has ids. An id is the kind and a row's number, as in list_7,
// so that none is mistaken for a name such as "2027", or for an id of another kind.
type kind string

const (
	workspaceKind   kind = "workspace"
	memberKind      kind = "member"
	placeholderKind kind = "placeholder"
	typeKind        kind = "type"
	projectKind     kind = "project"
	listKind        kind = "list"
	stateKind       kind = "state"
	labelKind       kind = "label"
	fieldKind       kind = "field"
	taskKind        kind = "task"
	commentKind     kind = "comment"
	wikiKind        kind = "wiki"
	pageKind        kind = "page"
)

// id returns a row's id, and "" for 0.
func (k kind) id(row int64) string {
	if row == 0 {
		return ""
	}
	return string(k) + "_" + strconv.FormatInt(row, 10)
}

// row returns an id's number, or 0, which no row has.
func (k kind) row(id string) int64 {
	row, err := strconv.ParseInt(strings.TrimPrefix(id, string(k)+"_"), 10, 64)
	if err != nil || row < 0 || k.id(row) != id {
		return 0
	}
	return row
}

func (k kind) rows(ids []string) sqldb.IDs {
	rows := make(sqldb.IDs, len(ids))
	for i, id := range ids {
		rows[i] = k.row(id)
	}
	return rows
}

// into scans a row's number as its id.
func (k kind) into(id *string) sql.Scanner { return sqldb.Into(func(row int64) { *id = k.id(row) }) }

// notFound is the one answer for what does not exist and for what may not be seen.
func (k kind) notFound(id string) error { return fmt.Errorf("%s %q %w", k, id, taskqueue.ErrNotFound) }

// nullable is an optional reference as it is stored.
func nullable(row int64) sql.NullInt64 { return sql.NullInt64{Int64: row, Valid: row != 0} }
