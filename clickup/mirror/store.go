package mirror

import (
	"cmp"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/words"
)

// origin is how a task came to be read.
type origin int

const (
	fromPass    origin = iota // a listing of all tasks
	fromPoll                  // a listing of those that changed
	fromReading               // asked for by its id, or the reply to a write
)

// putTasks stores tasks, and returns those that were new to the mirror or had been updated.
func (c *change) putTasks(tasks []clickup.Task, from origin) (news []clickup.Task) {
	placed := map[string]bool{}
	for _, t := range tasks {
		if t.ID == "" || len(c.Spaces) > 0 && !slices.Contains(c.Spaces, t.Space.ID) {
			c.dropTasks(t.ID)
			continue
		}
		if c.putTask(t, from) {
			news = append(news, t)
		}
		if !placed[t.List.ID] {
			placed[t.List.ID] = true
			c.putPlacesOf(t)
		}
	}
	return news
}

func (c *change) putTask(t clickup.Task, from origin) (news bool) {
	var (
		number, storedAt int64
		stored, customID string
	)
	reply, updated := string(t.JSON()), millis(t.DateUpdated.Time)
	known := c.find(`SELECT number, updated, custom_id, json FROM tasks JOIN replies ON task = number WHERE id = ?`,
		t.ID, &number, &storedAt, &customID, &stored)
	gainsID := customID == "" && t.CustomID != "" // ClickUp gives a new task its custom id late, and moves no date
	switch {
	// Listings lag. Tags and fields can change under one date_updated, and a poll may be showing them as they were.
	case known && (stored == reply || updated < storedAt && c.mayLag(storedAt, from) || updated == storedAt && from == fromPoll && !gainsID):
		c.exec(`UPDATE tasks SET pass = ?1 WHERE number = ?2 AND pass != ?1`, c.Pass, number)
		return false
	case !known && from != fromReading && c.wasDropped(t):
		if from == fromPass { // it may have been restored
			c.addErrand(readTask, t.ID)
		}
		return false
	case known:
		replaced := updated
		if updated == storedAt {
			replaced = c.now.UnixMilli()
		}
		c.exec(`INSERT INTO versions VALUES (?, ?, ?)`, t.ID, replaced, stored)
		c.dropEntries(t.ID, search.Task)
	}
	news = !known || updated != storedAt
	c.writeTask(t, reply)
	if news && known {
		c.exec(`DELETE FROM errands WHERE kind = ? AND id = ?`, string(readMoved), movedID(t.ID, t.List.ID))
		c.exec(`UPDATE tasks SET comments = ? WHERE number = ?`, commentsUnread, number) // a comment moves date_updated
	}
	if news && from == fromPoll && c.Comments {
		c.addErrand(readComments, t.ID)
	}
	return news
}

// mayLag reports whether ClickUp may yet have to show the version that is stored. If not, that
// version was dated in the future, and one that is dated before it is the later of the two.
func (c *change) mayLag(storedAt int64, from origin) bool {
	stored := time.UnixMilli(storedAt)
	return stored.Before(c.now.Add(longestLag)) && (from != fromPass || stored.After(c.PassBegan.Add(-longestLag)))
}

func (c *change) wasDropped(t clickup.Task) bool {
	var updated int64
	return c.find(`SELECT updated FROM dropped WHERE id = ?`, t.ID, &updated) && millis(t.DateUpdated.Time) <= updated
}

func (c *change) writeTask(t clickup.Task, reply string) {
	userID := func(u clickup.User) int64 { return u.ID }
	const columns = `custom_id, list, other_lists, parent, status, status_type, priority, type, assignees, watchers, tags,
		waits, archived, created, updated, due, done, pass`
	const values = `?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19`
	c.exec(`INSERT INTO tasks (id, `+columns+`, comments) VALUES (?1, `+values+`, ?20) ON CONFLICT (id) DO UPDATE SET (`+columns+`) = (`+values+`)`,
		t.ID, t.CustomID, listKey(t.List.ID), toJSON(each.Of(t.Locations, func(l clickup.Container) string { return listKey(l.ID) })),
		t.Parent, t.Status.Name, string(t.Status.Type), int(t.Priority), t.TypeID, toJSON(each.Of(t.Assignees, userID)), toJSON(each.Of(t.Watchers, userID)),
		toJSON(each.Of(t.Tags, func(tag clickup.Tag) string { return match.Fold(tag.Name) })), len(t.WaitsOn()) > 0, t.Archived,
		millis(t.DateCreated.Time), millis(t.DateUpdated.Time), millis(t.DueDate.Time), millis(t.DateDone.Time), c.Pass, commentsUnread)
	c.exec(`REPLACE INTO replies VALUES ((SELECT number FROM tasks WHERE id = ?), ?)`, t.ID, reply)
	c.putEntry(entry{kind: search.Task, owner: t.ID, id: t.ID, updated: t.DateUpdated, Text: words.Text{
		Key: t.ID + " " + t.CustomID, Title: t.Name, Body: cmp.Or(t.Description, t.TextContent),
	}})
}

// dropTasks removes tasks with all that is known of them.
func (c *change) dropTasks(ids ...string) {
	for _, id := range ids {
		c.exec(`REPLACE INTO dropped SELECT id, updated, ? FROM tasks WHERE id = ?`, c.now.UnixMilli(), id)
		c.exec(`DELETE FROM replies WHERE task = (SELECT number FROM tasks WHERE id = ?)`, id)
		c.exec(`DELETE FROM tasks WHERE id = ?`, id)
		c.exec(`DELETE FROM versions WHERE task = ?`, id)
		c.dropEntries(id, search.Task)
		c.dropEntries(id, search.Comment)
	}
}

// family returns a task's id, and those of all the tasks below it.
func (c *change) family(id string) []string {
	return c.ids(`WITH RECURSIVE family (id) AS (
			SELECT ? UNION SELECT tasks.id FROM tasks JOIN family ON parent = family.id AND parent != ''
		) SELECT id FROM family`, id)
}

// entry is something that can be a hit.
type entry struct {
	kind      search.Kind
	owner, id string
	updated   clickup.Time
	words.Text
	// context is found as the title is, but not shown: a page's Doc.
	context string
}

func (c *change) putEntry(e entry) {
	number := c.insert(`INSERT INTO entries (kind, owner, id, updated, title, body) VALUES (?, ?, ?, ?, ?, ?)`,
		string(e.kind), e.owner, e.id, millis(e.updated.Time), e.Title, e.Body)
	c.exec(`INSERT INTO words (rowid, key, title, body) VALUES (?, ?, ?, ?)`,
		number, words.Spaced(e.Key), words.Spaced(e.context+" "+e.Title), words.Spaced(e.Body))
}

func (c *change) dropEntries(owner string, kind search.Kind) {
	c.exec(`DELETE FROM words WHERE rowid IN (SELECT number FROM entries WHERE owner = ? AND kind = ?)`, owner, string(kind))
	c.exec(`DELETE FROM entries WHERE owner = ? AND kind = ?`, owner, string(kind))
}
