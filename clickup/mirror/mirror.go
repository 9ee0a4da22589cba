// Package mirror keeps a copy of a ClickUp workspace in a SQLite file, so that searches and reports cost almost no requests.
//
// A [Set] holds the mirrors of one credential. [Mirror.Sync] builds one or brings it up to date, and
// [Mirror.Follow] keeps doing so. To read one, call [Mirror.Refresh], which asks ClickUp for what has changed and says
// how far the copy can be trusted, and then [Mirror.Search], or use it as a [tasksearch.Source].
//
// A mirror is a cache: never decide a write by it. The file holds the workspace's text unencrypted, and only its
// owner can read it. A damaged or outdated file is rebuilt. Any number of processes on one machine may share it.
package mirror

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
)

const (
	// FreshFor is how long after asking ClickUp for changes a mirror answers without asking again.
	FreshFor = 10 * time.Second
	// FullPassEvery is how often a sync reads every task, which finds deletions, lost access and changes in archived lists.
	FullPassEvery = 6 * time.Hour
	// HistoryKept is how long the earlier versions of a task are kept.
	HistoryKept = 30 * 24 * time.Hour
)

// Config says where mirrors are kept, and whose they are.
type Config struct {
	// Dir is a cache directory, which many credentials may share.
	Dir string
	// Client says how to reach ClickUp. Its Token and BaseURL choose the files.
	Client clickup.Config
	// Credential stands for the token if Client has a TokenSource. It must differ between any two users.
	Credential string
	// Now is the clock. It defaults to [time.Now].
	Now func() time.Time
	// Logger hears of failures that no call returns, such as those in the background.
	Logger *slog.Logger
}

// Set is the mirrors of one credential: a file for each workspace that someone has asked for. It is safe for concurrent use.
type Set struct {
	dir    string
	client *clickup.Client
	now    func() time.Time
	log    *slog.Logger

	mu      sync.Mutex
	mirrors map[string]*Mirror // by workspace id
}

// NewSet touches no file and makes no request.
func NewSet(cfg Config) (*Set, error) {
	credential := cmp.Or(cfg.Credential, strings.TrimSpace(cfg.Client.Token))
	switch {
	case cfg.Dir == "":
		return nil, errors.New("a mirror needs a directory")
	case credential == "", cfg.Client.TokenSource != nil && cfg.Credential == "":
		return nil, errors.New("a mirror needs a Token, or a Credential beside a TokenSource, to tell whose it is")
	}
	baseURL := strings.TrimRight(cmp.Or(cfg.Client.BaseURL, clickup.DefaultBaseURL), "/")
	sum := sha256.Sum256([]byte("clickcrew mirror\x00" + baseURL + "\x00" + credential))
	s := &Set{
		dir: filepath.Join(cfg.Dir, hex.EncodeToString(sum[:16])), now: cfg.Now,
		log: cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), mirrors: map[string]*Mirror{},
	}
	if s.now == nil {
		s.now = time.Now
	}
	callersOwn := cfg.Client.OnWrite
	cfg.Client.OnWrite = func(ctx context.Context, write clickup.Write) {
		s.noteWrite(ctx, write)
		if callersOwn != nil {
			callersOwn(ctx, write)
		}
	}
	var err error
	if s.client, err = clickup.New(cfg.Client); err != nil {
		return nil, err
	}
	return s, nil
}

// Client returns the client that the mirrors read through. What it writes shows in them at once.
func (s *Set) Client() *clickup.Client { return s.client }

// Of returns the mirror of the workspace that names is for, whether or not it has been made yet.
func (s *Set) Of(ctx context.Context, names *resolve.Resolver) (*Mirror, error) {
	id, err := names.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	if strings.Trim(id, "0123456789") != "" { // it becomes a file's name
		return nil, fmt.Errorf("%w: the workspace id %q is not a number", clickup.ErrInvalid, id)
	}
	m := s.mirror(id)
	if chosen := names.ChosenWorkspace(); chosen != id {
		m.alias.Store(&chosen)
	}
	return m, nil
}

// Find is [Set.Of] for a reader. It fails with [search.ErrNoMirror] unless the mirror exists.
// It makes no request if the workspace is named by its id, or as it was for the last sync.
func (s *Set) Find(ctx context.Context, names *resolve.Resolver) (*Mirror, error) {
	existing, chosen := s.existing(), names.ChosenWorkspace()
	if len(existing) == 0 {
		return nil, search.ErrNoMirror
	}
	for _, m := range existing {
		if m.workspace == chosen {
			return m, nil
		}
		if st, err := m.state(ctx); err == nil && st.Alias != nil && *st.Alias == chosen {
			return m, nil
		}
	}
	m, err := s.Of(ctx, names)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(m.path); err != nil {
		return nil, search.ErrNoMirror
	}
	return m, nil
}

const extension = ".db"

func (s *Set) existing() (mirrors []*Mirror) {
	files, _ := os.ReadDir(s.dir) // with no directory there are none
	for _, file := range files {
		if workspace, ok := strings.CutSuffix(file.Name(), extension); ok {
			mirrors = append(mirrors, s.mirror(workspace))
		}
	}
	return mirrors
}

func (s *Set) mirror(workspace string) *Mirror {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mirrors[workspace] == nil {
		m := &Mirror{
			workspace: workspace, path: filepath.Join(s.dir, workspace+extension), client: s.client, now: s.now, log: s.log,
			self: rand.Text(), refreshing: make(chan struct{}, 1), woken: make(chan struct{}, 1),
		}
		m.background.ctx, m.background.stop = context.WithCancel(context.Background())
		s.mirrors[workspace] = m
	}
	return s.mirrors[workspace]
}

// Close stops what runs in the background, and closes the files.
func (s *Set) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.mirrors {
		m.background.stop()
		m.background.running.Lock() // and never unlocked, so that nothing starts again
		m.mu.Lock()
		err = errors.Join(err, m.closeFile())
		m.mu.Unlock()
	}
	clear(s.mirrors)
	return err
}

// Mirror is the copy of one workspace. It is safe for concurrent use.
type Mirror struct {
	workspace, path string
	client          *clickup.Client
	now             func() time.Time
	log             *slog.Logger
	self            string                 // tells this process's syncs from those of others
	alias           atomic.Pointer[string] // how the workspace was named, if not by its id

	refreshing chan struct{} // held by the one call that asks ClickUp, while the others wait for its answer
	woken      chan struct{} // tells Follow that a webhook has left an errand
	background background

	mu   sync.Mutex
	file *file // nil until it is first used
}

var _ search.Mirror = (*Mirror)(nil)

// Workspace returns the id of the workspace.
func (m *Mirror) Workspace() string { return m.workspace }

// Path returns where the file is, or would be.
func (m *Mirror) Path() string { return m.path }
