package sqlboard_test

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func TestConformance(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		// The cases share a database, each in a workspace of its own, so none may see what the others leave.
		shared := newHarness(t, dialect.NewDatabase(t))
		queuetest.Suite{New: func(t *testing.T) queuetest.Harness { return shared.newWorkspace(t) }}.Run(t)
	})
}

// harness is one workspace of a store whose clock stands still.
type harness struct {
	t         testing.TB
	store     *sqlboard.Store
	elapsed   *atomic.Int64
	workspace sqlboard.Workspace
	admin     *sqlboard.Admin
}

func newHarness(t testing.TB, database storetest.Database) *harness {
	h := harness{elapsed: new(atomic.Int64)}
	h.store = database.Store(t, h.now)
	return h.newWorkspace(t)
}

func (h *harness) now() time.Time {
	return time.Date(2027, 1, 1, 9, 0, 0, 0, time.UTC).Add(time.Duration(h.elapsed.Load()))
}

func (h harness) newWorkspace(t testing.TB) *harness {
	h.t = t
	h.workspace = ok(h.store.AddWorkspace(t.Context(), sqlboard.NewWorkspace{Name: rand.Text()}))(t)
	h.admin = ok(h.store.Admin(t.Context(), h.workspace.Owner()))(t)
	return &h
}

// ok returns value, or ends the test. It is called as ok(call())(t).
func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func (h *harness) Owner() string                { return h.workspace.OwnerID }
func (h *harness) Advance(d time.Duration)      { h.elapsed.Add(int64(d)) }
func (h *harness) Elsewhere() queuetest.Harness { return h.newWorkspace(h.t) }

func (h *harness) Board(memberID string, policy taskqueue.Policy) taskqueue.Board {
	return ok(h.store.Board(h.t.Context(), h.workspace.As(memberID), policy))(h.t)
}

func (h *harness) AddPerson(name string) string     { return h.addMember(name, false) }
func (h *harness) AddAITeammate(name string) string { return h.addMember(name, true) }

func (h *harness) addMember(name string, ai bool) string {
	return ok(h.admin.AddMember(h.t.Context(), sqlboard.NewMember{Name: name, Email: strings.ToLower(name) + "@example.com", AI: ai}))(h.t).ID
}

func onlyFor(memberIDs ...string) sqlboard.Access {
	return sqlboard.Access{Private: len(memberIDs) > 0, MemberIDs: memberIDs}
}

func (h *harness) AddList(name string, viewerIDs ...string) string {
	list := ok(h.admin.AddList(h.t.Context(), sqlboard.NewList{Name: name, Access: onlyFor(viewerIDs...)}))(h.t)
	ok(h.admin.AddState(h.t.Context(), list.ID, "Review", taskqueue.InProgress))(h.t)
	return list.ID
}

func (h *harness) stateID(listID, name string) string {
	states := ok(h.admin.List(h.t.Context(), listID))(h.t).States
	return states[slices.IndexFunc(states, func(s taskqueue.State) bool { return s.Name == name })].ID
}

func (h *harness) SetCompleteTo(listID, state string) {
	require.NoError(h.t, h.admin.SetCompleteTo(h.t.Context(), listID, h.stateID(listID, state)))
}

func (h *harness) AddType(listID, name string) { ok(h.admin.AddType(h.t.Context(), name, listID))(h.t) }

func (h *harness) AddField(listID string, field taskqueue.Field) {
	ok(h.admin.AddField(h.t.Context(), listID, field))(h.t)
}

func (h *harness) AddPlaceholder(_, name string) {
	ok(h.admin.AddPlaceholder(h.t.Context(), name))(h.t)
}

func (h *harness) ArchivePlaceholder(_, id string) {
	require.NoError(h.t, h.admin.ArchivePlaceholder(h.t.Context(), id, true))
}

func (h *harness) Trash(taskID string) { ok(h.admin.Trash(h.t.Context(), taskID))(h.t) }

func (h *harness) AddWiki(name string, viewerIDs ...string) string {
	return ok(h.admin.AddWiki(h.t.Context(), name, onlyFor(viewerIDs...)))(h.t).ID
}
