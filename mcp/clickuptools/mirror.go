package clickuptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	lengths "github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

const syncCommand = "`clickup-cli sync`"

// refreshedMirror is a mirror that has just been brought up to date, as far as it could be.
type refreshedMirror struct {
	search.Mirror
	search.Coverage
}

// openMirror refreshes the workspace's mirror, if it has one. It runs before any name
// is looked up, so that in an outage the call can go on with the names that it remembers.
func (c *call) openMirror(ctx context.Context, workspace string, kinds ...search.Kind) error {
	if c.findMirror == nil {
		return nil
	}
	found, err := c.findMirror(ctx, c.names.In(cmp.Or(c.linkedWorkspace, workspace)))
	var coverage search.Coverage
	if err == nil {
		coverage, err = found.Refresh(ctx, kinds...)
	}
	if errors.Is(err, search.ErrNoMirror) {
		return nil
	} else if err != nil {
		return err
	}
	c.mirror, c.names = &refreshedMirror{found, coverage}, c.names.In(found.Workspace())
	if coverage.Offline {
		places, err := found.Places(ctx)
		if err != nil {
			return err
		}
		c.names = c.names.Offline(places...)
	}
	if coverage.Rebuilt != "" {
		tool.Notef(ctx, "The mirror is rebuilt from the start, since %s. Give %s its --space or --comments again, if it had them.", coverage.Rebuilt, syncCommand)
	}
	return nil
}

// openMirrorForText is for listings, which read a mirror only to search by text.
func (c *call) openMirrorForText(ctx context.Context, workspace, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return c.openMirror(ctx, workspace)
}

// finderFor reads the mirror if that holds all that the query could select, and otherwise ClickUp itself. It says which.
func (c *call) finderFor(ctx context.Context, q tasksearch.Query) (_ tasksearch.Finder, mirrored bool, _ error) {
	if c.mirror == nil {
		return c.finder(), false, nil
	}
	holds, err := c.mirror.Holds(ctx, q)
	switch {
	case err != nil:
		return tasksearch.Finder{}, false, err
	case c.mirror.Partial && !c.mirror.Offline:
		tool.Notef(ctx, "Read from ClickUp itself: the mirror is partial until its sync has ended.")
		return c.finder(), false, nil
	case !holds && (!c.mirror.Offline || !answersInPart(q)):
		tool.Notef(ctx, "Read from ClickUp itself: the mirror does not hold all that this asks for.")
		return c.finder(), false, nil
	}
	c.noteMirror(ctx, !holds)
	return tasksearch.Finder{Source: c.mirror.Mirror, Names: c.names}, true, nil
}

// answersInPart reports whether a query is one that a mirror of only some spaces can answer in part.
func answersInPart(q tasksearch.Query) bool {
	return !q.Markdown && !q.Archived && q.ListID == "" && len(q.CustomFields)+len(q.SpaceIDs)+len(q.FolderIDs)+len(q.ListIDs) == 0
}

// maxPages lifts the usual cap for a mirror, whose pages cost no request.
func maxPages(ctx context.Context, mirrored bool) int {
	if mirrored {
		return cmp.Or(tool.MaxPages(ctx), math.MaxInt32)
	}
	return tool.MaxPages(ctx)
}

// noteMirror says that an answer comes from the mirror, and each way in which it may fall short.
func (c *call) noteMirror(ctx context.Context, lacksSpaces bool, more ...string) {
	m := c.mirror
	parts := []string{"From the mirror, checked against ClickUp " + c.ago(ctx, m.Checked) + "."}
	if m.Stale != "" {
		parts = append(parts, fmt.Sprintf("It is stale: %s.%s", m.Stale, when(!m.Offline, " Call again, or run "+syncCommand+".")))
	}
	if m.Partial {
		parts = append(parts, "It is partial: older tasks are missing until a sync has ended ("+syncCommand+").")
	} else {
		parts = append(parts, "Tasks that others have deleted or archived since its last full pass, "+c.ago(ctx, m.FullPass)+", may still show.")
	}
	if lacksSpaces {
		parts = append(parts, "It is partial: it covers only "+strings.Join(m.Spaces, ", ")+".")
	}
	tool.Notef(ctx, "%s", strings.Join(strings.Fields(strings.Join(append(parts, more...), " ")), " "))
}

func (c *call) ago(ctx context.Context, moment time.Time) string {
	return lengths.Ago(moment, c.now(ctx))
}

// now needs no look-up, unlike the time in the user's zone.
func (c *call) now(ctx context.Context) time.Time { return c.names.Offline().Now(ctx) }

// unknownFields names the changes of fields that a report of changes cannot know.
func (c *call) unknownFields(ctx context.Context, mirrored bool, since time.Time) string {
	switch {
	case c.mirror == nil:
		return "which fields changed (a mirror records that: " + syncCommand + ")"
	case !mirrored:
		return "which fields changed"
	}
	known := c.mirror.HistoryFrom
	return when(since.Before(known), "which fields changed before "+c.clockTime(ctx, known)+", where the mirror's record begins")
}

func fieldChangeJSON(change report.FieldChange) json.RawMessage {
	text, _ := json.Marshal(change) // it holds only text
	return text
}
