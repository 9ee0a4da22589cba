package clickuptools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// response is any of the client's replies, which keep the JSON that they came from.
type response interface{ JSON() json.RawMessage }

// The functions that make results take a client call's two results as they are:
// return one(c.Spaces.Get(ctx, id)).

func one[T response](value T, err error) (tool.Result, error) { return many([]T{value}, err) }

func many[T response](values []T, err error) (tool.Result, error) {
	return rowsBy(row[T], values...), err
}

// raw is for the few tools that answer with ClickUp's own JSON. A shell shows it as a row.
func raw[T response](value T, err error) (tool.Result, error) {
	result, err := one(value, err)
	result.Object = value.JSON()
	return result, err
}

// done confirms a write that has nothing to show.
func done(err error, format string, args ...any) (tool.Result, error) {
	return tool.Messagef(format, args...), err
}

// confirmed gives a model a message, and a shell the row that was written.
func confirmed(row compact.Row, format string, args ...any) tool.Result {
	result := tool.Messagef(format, args...)
	result.Rows = tool.Rows(row).Rows
	return result
}

func paged[T response](ctx context.Context, pager pagination.Pager[T], walk tool.Walk) (tool.Result, error) {
	return tool.Paged(ctx, pager, walk, row[T]), nil
}

func row[T response](value T) compact.Row { return compact.Row{JSON: value.JSON()} }

// rowsBy is for rows with computed cells.
func rowsBy[T any](row func(T) compact.Row, values ...T) tool.Result {
	rows := make([]compact.Row, len(values))
	for i, value := range values {
		rows[i] = row(value)
	}
	return tool.Rows(rows...)
}

// withKey adds a key to one of ClickUp's objects, so that JSON output has what a computed cell shows.
func withKey[V string | []json.RawMessage](object json.RawMessage, key string, value V) json.RawMessage {
	encoded, _ := json.Marshal(value) // text and what was decoded always can be
	return fmt.Appendf(nil, "%s,%q:%s}", bytes.TrimSuffix(bytes.TrimSpace(object), []byte("}")), key, encoded)
}

// clockTime writes an instant with its time of day, as the rows of comments and time entries have it.
func (c *call) clockTime(ctx context.Context, at time.Time) string {
	return at.In(c.names.Zone(ctx)).Format(dateLayout("date"))
}

// dateLayout goes by a field's name, not its value, so that an id of 13 digits stays an id.
func dateLayout(key string) string {
	switch key {
	case "due_date", "start_date", "date_created", "date_updated", "date_closed", "date_done", "date_edited", "date_joined", "date_invited":
		return time.DateOnly
	case "date", "start", "end", "at", "last_active", "created_at", "updated_at", "latest_comment_at", "eventTime", "createdAt":
		return "2006-01-02 15:04"
	}
	return ""
}
