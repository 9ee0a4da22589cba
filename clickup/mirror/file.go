package mirror

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/clickcrew/clickcrew/clickup/search"
)

//go:embed schema.sql
var schema string

const (
	schemaVersion = 2
	lockWait      = 30 * time.Second // for another process's write
)

// These are the reasons to throw a file away, worded for [search.Coverage].
var (
	errDamaged  = errors.New("its file was damaged")
	errOutdated = errors.New("its file was from another version of this program")
)

// file is an open database.
type file struct {
	reader, writer *sql.DB
	identity       fs.FileInfo
}

// use runs fn on the file. If that proves damaged or outdated, it runs fn again on a new one.
func (m *Mirror) use(ctx context.Context, fn func(*file) error) error {
	f, err := m.open(ctx)
	if err == nil {
		err = fn(f)
	}
	if reason := unusable(err); reason != nil && f != nil {
		if f, err = m.replace(ctx, f, reason); err == nil {
			err = fn(f)
		}
	}
	if _, local := errors.AsType[*sqlite.Error](err); local {
		return fmt.Errorf("the mirror %s: %w", m.path, err)
	}
	return err
}

// read is use for an answer, which must not come from the empty file that takes a damaged one's place.
func (m *Mirror) read(ctx context.Context, fn func(*file) error) error {
	tried := false
	return m.use(ctx, func(f *file) error {
		if tried {
			return search.ErrDamaged
		}
		tried = true
		return fn(f)
	})
}

func unusable(err error) (reason error) {
	failure, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case errors.Is(err, errOutdated):
		return errOutdated
	case errors.Is(err, errDamaged):
		return errDamaged
	case !ok:
		return nil
	case failure.Code()&0xff == codes.SQLITE_CORRUPT, failure.Code()&0xff == codes.SQLITE_NOTADB,
		strings.Contains(failure.Error(), "no such table"), strings.Contains(failure.Error(), "unsupported file format"):
		return errDamaged
	}
	return nil
}

// open returns the file that is at the path now, since another process may have deleted or replaced it.
// It also returns a file that cannot be used, beside the reason.
func (m *Mirror) open(ctx context.Context) (*file, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	identity, err := os.Stat(m.path)
	if err == nil && m.file != nil && os.SameFile(identity, m.file.identity) {
		return m.file, nil
	}
	_ = m.closeFile() // what it held is gone already
	if errors.Is(err, fs.ErrNotExist) {
		return nil, search.ErrNoMirror
	} else if err != nil {
		return nil, err
	}
	f, err := connect(m.path, identity)
	if err != nil {
		return nil, err
	}
	if err := f.checkVersion(ctx); err != nil {
		return f, errors.Join(err, f.close())
	}
	m.file = f
	return f, nil
}

func connect(path string, identity fs.FileInfo) (*file, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// A power cut may cost a cache its last writes, so they do not wait for the disk.
	name.RawQuery = fmt.Sprintf("mode=rw&_txlock=immediate&_busy_timeout=%d&_synchronous=normal", lockWait.Milliseconds())
	connector, err := sqlite.NewConnector(name.String())
	if err != nil {
		return nil, err
	}
	f := &file{reader: sql.OpenDB(connector), writer: sql.OpenDB(connector), identity: identity}
	f.reader.SetMaxOpenConns(4)
	f.writer.SetMaxOpenConns(1) // goroutines queue for it, since SQLite's own wait polls
	for _, db := range []*sql.DB{f.reader, f.writer} {
		db.SetConnMaxIdleTime(5 * time.Minute) // a server may have many callers' mirrors open
	}
	return f, nil
}

func (f *file) checkVersion(ctx context.Context) error {
	var version int
	switch err := f.reader.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); {
	case err != nil:
		return err
	case version == 0:
		return errDamaged
	case version != schemaVersion:
		return errOutdated
	}
	return nil
}

func (f *file) close() error { return errors.Join(f.reader.Close(), f.writer.Close()) }

// closeFile needs the lock held.
func (m *Mirror) closeFile() error {
	f := m.file
	if f == nil {
		return nil
	}
	m.file = nil
	return f.close()
}

// create makes the file unless it exists. It is built under another name, so that no process sees half of it.
func (m *Mirror) create(ctx context.Context, first state) error {
	if _, err := os.Stat(m.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(m.path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(m.path), "*.new") // for its owner alone, and so is the log that SQLite puts beside it
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := draft.Close(); err != nil {
		return err
	}
	f, err := connect(draft.Name(), nil)
	if err != nil {
		return err
	}
	first.Began = m.now()
	_, err = f.writer.ExecContext(ctx, fmt.Sprintf("BEGIN; %s; PRAGMA user_version = %d; COMMIT; PRAGMA journal_mode = WAL", schema, schemaVersion))
	if err == nil {
		_, err = f.writer.ExecContext(ctx, `UPDATE state SET json = ?`, toJSON(first))
	}
	if err = errors.Join(err, f.close()); err != nil {
		return err
	}
	// Unlike a rename, a link leaves alone a file that another process has just made.
	if err := os.Link(draft.Name(), m.path); err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(draft.Name(), m.path) // some file systems have no links
	}
	return nil
}

// replace puts an empty mirror in the place of a bad one, unless another caller has done so.
func (m *Mirror) replace(ctx context.Context, bad *file, reason error) (*file, error) {
	m.mu.Lock()
	var err error
	if identity, statErr := os.Stat(m.path); statErr == nil && os.SameFile(identity, bad.identity) {
		_ = m.closeFile() // it is known to be bad
		if err = m.remove(); err == nil {
			err = m.create(ctx, state{Rebuilt: reason.Error(), Rebuilding: true})
		}
	}
	m.mu.Unlock()
	if err != nil {
		return nil, fmt.Errorf("rebuilding the mirror, since %w: %w", reason, err)
	}
	return m.open(ctx)
}

func (m *Mirror) remove() error {
	for _, suffix := range []string{"-wal", "-shm", ""} { // the log first, or a new file could take it for its own
		if err := os.Remove(m.path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Forget deletes the mirror, or fails with [search.ErrNoMirror]. Syncs of it that are under way then fail in the same way.
func (m *Mirror) Forget() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, err := os.Stat(m.path); errors.Is(err, fs.ErrNotExist) {
		return search.ErrNoMirror
	}
	_ = m.closeFile() // nothing in it is wanted
	return m.remove()
}
