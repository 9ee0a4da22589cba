package sqldb

import (
	"cmp"
	"context"
)

// Revision returns text that differs after any connection has committed a change. It reads no table.
func (db *DB) Revision(ctx context.Context) (revision string, _ error) {
	err := cmp.Or(db.dialect.RevisionPool, db.reader).QueryRowContext(ctx, db.dialect.Revision).Scan(&revision)
	return revision, db.explain(ctx, err)
}
