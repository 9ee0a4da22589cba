package clickupboard_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
)

var inexpressible = map[string]string{
	"Tasks/TypesAreAllowedPerList":                "ClickUp's task types belong to the whole workspace",
	"Tasks/ArchivedPlaceholdersCanOnlyBeTakenOff": "an option of a ClickUp field cannot be archived",
	"Visibility/APrivateListNamesOnlyItsPeople":   "ClickUp does not say who inherits access to a list",
}

func TestConformance(t *testing.T) {
	run := func(t *testing.T, ledger taskqueue.Ledger) {
		queuetest.Suite{Skip: inexpressible, New: func(t *testing.T) queuetest.Harness {
			h := &harness{t: t, clock: &atomic.Int64{}}
			h.clock.Store(time.Now().UnixNano())
			h.server, h.ledger = clickuptest.New(clickuptest.WithClock(h.now)), section{ledger, t.Name(), h.now}
			return h.Elsewhere()
		}}.Run(t)
	}
	t.Run("memory", func(t *testing.T) { run(t, &taskqueue.MemoryLedger{}) })
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) { run(t, dialect.NewStore(t, nil).Ledger()) })
}

// section is one case's part of a ledger, with its clock. It spares each case a database of its own.
type section struct {
	ledger taskqueue.Ledger
	prefix string
	now    func() time.Time
}

func (s section) Now(context.Context) (time.Time, error) { return s.now(), nil }

func (s section) own(records []taskqueue.Record, err error) ([]taskqueue.Record, error) {
	for i, r := range records {
		records[i].Key, records[i].Group = strings.TrimPrefix(r.Key, s.prefix), strings.TrimPrefix(r.Group, s.prefix)
	}
	return records, err
}

func (s section) Get(ctx context.Context, keys ...string) ([]taskqueue.Record, error) {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i] = s.prefix + keys[i]
	}
	return s.own(s.ledger.Get(ctx, keys...))
}

func (s section) Group(ctx context.Context, group string) ([]taskqueue.Record, error) {
	return s.own(s.ledger.Group(ctx, s.prefix+group))
}

func (s section) Swap(ctx context.Context, record taskqueue.Record) (bool, error) {
	if record.Key = s.prefix + record.Key; record.Group != "" {
		record.Group = s.prefix + record.Group
	}
	return s.ledger.Swap(ctx, record)
}

// harness is one workspace of a fake ClickUp, on a clock that moves only when it is told to.
type harness struct {
	t      *testing.T
	server *clickuptest.Server
	ledger taskqueue.Ledger
	clock  *atomic.Int64

	workspace    clickuptest.Workspace
	tokens       map[string]string
	ai           []string
	lists        map[string]clickupboard.StatusMap
	placeholders map[string][]string // by list, those that have no field yet
}

func (h *harness) now() time.Time { return time.Unix(0, h.clock.Load()) }

func (h *harness) Advance(d time.Duration) { h.clock.Add(int64(d)) }

func (h *harness) Elsewhere() queuetest.Harness {
	other := &harness{
		t: h.t, server: h.server, ledger: h.ledger, clock: h.clock, workspace: h.server.AddWorkspace("Team"),
		lists: map[string]clickupboard.StatusMap{}, placeholders: map[string][]string{},
	}
	other.tokens = map[string]string{other.Owner(): other.workspace.Owner.Token}
	other.AddType("", "Milestone")
	other.AddType("", "Approval")
	other.do(http.MethodDelete, "/v2/list/"+other.workspace.ListID, "")
	return other
}

func (h *harness) do(method, path, body string) []byte {
	status, reply := h.server.Do(h.workspace.Owner.Token, method, path, body)
	require.Less(h.t, status, 300, "%s %s: %s", method, path, reply)
	return reply
}

func (h *harness) Owner() string { return strconv.FormatInt(h.workspace.Owner.ID, 10) }

func (h *harness) Board(memberID string, policy taskqueue.Policy) taskqueue.Board {
	for list, names := range h.placeholders {
		h.server.AddField(list, clickuptest.Field{Name: "Placeholders", Type: "labels", Options: names})
	}
	clear(h.placeholders)
	client := connect(h.t, h.server, h.tokens[memberID])
	return clickupboard.New(clickupboard.Config{
		Client: client, Resolver: resolve.New(client, resolve.Config{Workspace: h.workspace.ID, Now: h.now}),
		Ledger: opens(h.ledger), Policy: policy, Lists: h.lists, AITeammates: slices.Clone(h.ai),
	})
}

func (h *harness) AddPerson(name string) string {
	member := h.server.AddMemberTo(h.workspace.ID, name, strings.ToLower(name)+"@example.com")
	id := strconv.FormatInt(member.ID, 10)
	h.tokens[id] = member.Token
	return id
}

func (h *harness) AddAITeammate(name string) string {
	h.ai = append(h.ai, name)
	return h.AddPerson(name)
}

func (h *harness) AddList(name string, viewerIDs ...string) string {
	id := h.server.AddList(h.workspace.SpaceID, name,
		statuses("backlog:open", "todo:unstarted", "in progress", "review", "done:done", "cancelled:closed")...)
	h.restrict("list", id, viewerIDs)
	return id
}

func (h *harness) restrict(kind, id string, viewerIDs []string) {
	var entries []string
	for _, viewer := range viewerIDs {
		entries = append(entries, fmt.Sprintf(`{"kind":"user","id":%q,"permission_level":5}`, viewer))
	}
	if len(entries) > 0 {
		path := fmt.Sprintf("/v3/workspaces/%s/%s/%s/acls", h.workspace.ID, kind, id)
		h.do(http.MethodPatch, path, `{"private":true,"entries":[`+strings.Join(entries, ",")+`]}`)
	}
}

func (h *harness) SetCompleteTo(listID, state string) {
	h.lists[listID] = clickupboard.StatusMap{CompleteTo: state}
}

func (h *harness) AddType(_, name string) { h.server.AddTaskTypeTo(h.workspace.ID, name) }

func (h *harness) AddField(listID string, field taskqueue.Field) {
	kind, renamed := map[taskqueue.FieldKind]string{taskqueue.SelectField: "drop_down", taskqueue.MultiSelectField: "labels"}[field.Kind]
	if !renamed {
		kind = string(field.Kind)
	}
	h.server.AddField(listID, clickuptest.Field{Name: field.Name, Type: kind, Options: field.Options})
}

func (h *harness) AddPlaceholder(listID, name string) {
	h.placeholders[listID] = append(h.placeholders[listID], name)
}

func (h *harness) ArchivePlaceholder(_, _ string) { h.t.Fatal("ClickUp cannot archive an option") }

func (h *harness) Trash(taskID string) { h.do(http.MethodDelete, "/v2/task/"+taskID, "") }

func (h *harness) AddWiki(name string, viewerIDs ...string) string {
	var doc struct{ ID string }
	reply := h.do(http.MethodPost, "/v3/workspaces/"+h.workspace.ID+"/docs", fmt.Sprintf(`{"name":%q,"create_page":false,"visibility":"PUBLIC"}`, name))
	require.NoError(h.t, json.Unmarshal(reply, &doc))
	h.restrict("doc", doc.ID, viewerIDs)
	return doc.ID
}
