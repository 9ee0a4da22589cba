package clickuptools

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type taskType struct {
	said
	ID int64
}

func (taskType) Help() string { return "Task type, such as Bug" }

func (t *taskType) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, t.said, &t.ID, c.names.TaskType)
}

// storedDate is a date that ClickUp keeps, or compares with one that it keeps.
type storedDate struct{ date }

func (d *storedDate) Resolve(ctx context.Context, c *call) error {
	return d.read(ctx, c.names.DateToStore)
}

// dueDate is a storedDate that is a deadline, so a week stands for its last day.
type dueDate struct{ storedDate }

func (d *dueDate) Resolve(ctx context.Context, c *call) error {
	return d.read(ctx, atEnd(c.names.DateToStore))
}

func (d storedDate) start(ctx context.Context, c *call) time.Time {
	if d.Time.IsZero() || d.HasTime {
		return d.Time
	}
	return d.Boundary(c.names.Zone(ctx))
}

// update is what an update sends for a date that may have been left out, and whether it has a time of day.
func (d *storedDate) update() (clickup.Optional[clickup.Time], bool) {
	if d == nil {
		return clickup.Optional[clickup.Time]{}, false
	}
	return d.change(), d.HasTime
}

// bound is one end of a range of past instants. A whole day stands for its start.
type bound struct {
	said
	Time time.Time
}

func (b *bound) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, b.said, &b.Time, func(ctx context.Context, text string) (time.Time, error) {
		d, err := c.names.PastDate(ctx, text)
		return d.Start(), err
	})
}

// fieldCondition is a filter on a custom field.
type fieldCondition struct {
	Field    string     `json:"field_id" required:"" help:"Name or id"`
	Operator string     `json:"operator" help:"Comparison sign, RANGE ANY ALL, IS [NOT] NULL"`
	Value    tool.Value `json:"value" help:"Options by name"`
}

// UnmarshalText reads "Severity=High", "Cost >= 5" or "Owner IS NULL". Operators that
// are words must be in capitals, so that a name or a value can hold the same words.
func (f *fieldCondition) UnmarshalText(text []byte) error {
	parts := regexp.MustCompile(`(?s)^(.+?)(!==|==|!=|<=|>=|=|<|>| (?:IS (?:NOT )?NULL|RANGE|(?:NOT )?(?:ANY|ALL))\b)(.*)$`).FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("%.60q is not a condition: write NAME=VALUE, NAME>=VALUE, NAME ANY A,B or NAME IS NULL", text)
	}
	*f = fieldCondition{Field: strings.TrimSpace(parts[1]), Operator: strings.TrimSpace(parts[2])}
	if value := strings.TrimSpace(parts[3]); value != "" {
		f.Value = tool.ParseValue(value)
	}
	return nil
}

// tryEach is each for a conversion that can fail.
func tryEach[T, U any](items []T, convert func(T) (U, error)) ([]U, error) {
	var converted []U
	for _, item := range items {
		next, err := convert(item)
		if err != nil {
			return nil, err
		}
		converted = append(converted, next)
	}
	return converted, nil
}
