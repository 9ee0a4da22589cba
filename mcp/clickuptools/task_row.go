package clickuptools

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
	lengths "github.com/clickcrew/clickcrew/internal/duration"
)

const (
	taskCommandColumns = "id,name,status,priority,assignees,due_date"
	taskColumns        = taskCommandColumns + ",custom_id?"
)

// taskRow returns the row function of every listing of tasks. Beside ClickUp's own keys, a caller
// can ask for estimate, tracked, due_time, start_time, custom_fields by name, and one of them as custom_fields.NAME.
func (c *call) taskRow(ctx context.Context) func(clickup.Task) compact.Row {
	userZone := sync.OnceValue(func() *time.Location {
		zone, _ := c.names.UserZone(ctx) // a zone to show dates in, even after a failure
		return zone
	})
	return func(t clickup.Task) compact.Row {
		cells := slices.Concat(c.dateCells(ctx, "start", t.StartDate, userZone), c.dateCells(ctx, "due", t.DueDate, userZone))
		var set []string
		for _, field := range t.CustomFields {
			value := c.names.FieldText(ctx, field)
			cells = append(cells, compact.Cell{Key: "custom_fields." + field.Name, Text: value})
			if value != "" {
				set = append(set, field.Name+": "+value)
			}
		}
		cells = append(cells, linesCell("custom_fields", set), lengthCell("estimate", t.TimeEstimate), lengthCell("tracked", t.TimeSpent))
		if len(t.GroupAssignees) > 0 {
			cells = append(cells, compact.Cell{Key: "assignees", Text: strings.Join(t.AssigneeNames(), ", ")})
		}
		return compact.Row{JSON: t.JSON(), Computed: cells}
	}
}

// dateCells shows a whole day as that day in any zone, and an instant with a cell for its time of day.
func (c *call) dateCells(ctx context.Context, which string, stored clickup.Time, userZone func() *time.Location) []compact.Cell {
	day, clock := compact.Cell{Key: which + "_date"}, compact.Cell{Key: which + "_time"}
	if !stored.IsZero() {
		d := resolve.StoredDate(stored.Time, userZone())
		if d.HasTime {
			d = d.In(c.names.Zone(ctx))
			clock.Text = d.Time.Format("15:04")
		}
		day.Text = d.Time.Format(time.DateOnly)
	}
	return []compact.Cell{day, clock}
}

// linesCell keeps apart items that may hold commas of their own.
func linesCell(key string, lines []string) compact.Cell {
	return compact.Cell{Key: key, Text: strings.Join(lines, "\n")}
}

func lengthCell(key string, length clickup.Duration) compact.Cell {
	if length == 0 {
		return compact.Cell{Key: key}
	}
	return compact.Cell{Key: key, Text: lengths.Format(time.Duration(length))}
}
