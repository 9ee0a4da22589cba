package clickuptools

import (
	"context"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	lengths "github.com/clickcrew/clickcrew/internal/duration"
)

const (
	taskCommandColumns = "id,name,status,priority,assignees,due_date"
	taskColumns        = taskCommandColumns + ",custom_id?"
)

// taskRow returns the row function of every listing of tasks. Beside ClickUp's own keys, a caller
// can ask for estimate, for custom_fields by name, and for one of them as custom_fields.NAME.
func (c *call) taskRow(ctx context.Context) func(clickup.Task) compact.Row {
	return func(t clickup.Task) compact.Row {
		cells := make([]compact.Cell, 0, len(t.CustomFields)+2)
		var set []string
		for _, field := range t.CustomFields {
			value := c.names.FieldText(ctx, field)
			cells = append(cells, compact.Cell{Key: "custom_fields." + field.Name, Text: value})
			if value != "" {
				set = append(set, field.Name+": "+value)
			}
		}
		cells = append(cells, linesCell("custom_fields", set), lengthCell("estimate", t.TimeEstimate))
		return compact.Row{JSON: t.JSON(), Computed: cells}
	}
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
