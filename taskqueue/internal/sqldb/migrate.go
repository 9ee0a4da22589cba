package sqldb

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"

	"github.com/pressly/goose/v3"

	"github.com/clickcrew/clickcrew/internal/match"
)

// Each file is plain SQL for both dialects, and only goes up.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// ErrNewer is a database that a later version of this module has migrated.
var ErrNewer = errors.New("the database was made by a newer version")

// Migrate brings the database up to date. One that already is costs two small reads.
//
// It takes no lock. A migration and the row that records it commit together, and a version
// can be recorded only once, so of several processes one wins and the others roll back and look again.
func (db *DB) Migrate(ctx context.Context) error {
	migrations, err := db.migrations()
	if err != nil {
		return err
	}
	latest := migrations[len(migrations)-1].Version
	var failure error
	for tried := int64(-1); ; {
		version, err := db.version(ctx)
		switch {
		case err != nil:
			return err
		case version == latest:
			return nil
		case version > latest:
			return fmt.Errorf("%w (its schema is version %d, and this program knows %d): upgrade the program", ErrNewer, version, latest)
		case version == tried:
			return fmt.Errorf("migrating from version %d: %w", version, failure)
		}
		tried, failure = version, db.up(ctx, migrations)
	}
}

func (db *DB) version(ctx context.Context) (version int64, err error) {
	var exists bool
	if err := db.Row(ctx, db.dialect.HasVersions).Scan(&exists); err != nil || !exists {
		return 0, err
	}
	err = db.Row(ctx, `SELECT coalesce(max(version_id), 0) FROM {schema_versions}`).Scan(&version)
	return version, err
}

func (db *DB) up(ctx context.Context, migrations []*goose.Migration) error {
	var prepare []Statement
	for _, query := range db.dialect.Prepare {
		prepare = append(prepare, Do(query))
	}
	// goose's own table, but for the UNIQUE.
	prepare = append(prepare,
		Do(`CREATE TABLE IF NOT EXISTS {schema_versions} (
			id {SERIAL}, version_id BIGINT NOT NULL UNIQUE, is_applied BOOLEAN NOT NULL, tstamp TIMESTAMP DEFAULT CURRENT_TIMESTAMP)`),
		Do(`INSERT INTO {schema_versions} (version_id, is_applied) VALUES (0, TRUE) ON CONFLICT DO NOTHING`))
	if err := db.Update(ctx, func(tx Querier) error { return tx.Run(ctx, prepare...) }); err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect.Goose, db.writer, nil,
		goose.WithTableName(db.dialect.Schema+"schema_versions"),
		goose.WithDisableGlobalRegistry(true),
		goose.WithGoMigrations(migrations...))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func (db *DB) migrations() ([]*goose.Migration, error) {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return nil, err
		}
		up := func(ctx context.Context, tx *sql.Tx) error {
			script, err := migrationFiles.ReadFile("migrations/" + file.Name())
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, db.expand(string(script))); err != nil || version != foldsComments {
				return err
			}
			return foldComments(ctx, Querier{db: db, reader: tx, writer: tx})
		}
		migrations = append(migrations, goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil))
	}
	return migrations, nil
}

// foldsComments is the migration that foldComments finishes.
const foldsComments = 4

// foldComments makes the comments that are already there searchable, a few at a time since each may be large.
func foldComments(ctx context.Context, tx Querier) error {
	type comment struct {
		id   int64
		text string
	}
	for after := int64(0); ; {
		comments, err := All(ctx, tx, func(c *comment) []any { return []any{&c.id, &c.text} },
			`SELECT id, text FROM {comments} WHERE id > $1 ORDER BY id LIMIT 100`, after)
		if err != nil || len(comments) == 0 {
			return err
		}
		for _, c := range comments {
			if _, err := tx.Exec(ctx, `UPDATE {comments} SET folded = $2 WHERE id = $1`, c.id, match.Fold(c.text)); err != nil {
				return err
			}
			after = c.id
		}
	}
}
