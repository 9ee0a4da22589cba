package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/each"
)

// fieldChanges compares two versions of a task. A field with no value is "".
func fieldChanges(ctx context.Context, names *resolve.Resolver, before, after clickup.Task) (changes []FieldChange) {
	add := func(field, from, to string) {
		if from != to {
			changes = append(changes, FieldChange{field, from, to})
		}
	}
	add("name", before.Name, after.Name)
	add("status", before.Status.Name, after.Status.Name)
	add("priority", priorityText(before.Priority), priorityText(after.Priority))
	add("assignees", setText(before.AssigneeNames()), setText(after.AssigneeNames()))
	add("tags", tagsText(before.Tags), tagsText(after.Tags))
	add("start_date", dateText(ctx, names, before.StartDate), dateText(ctx, names, after.StartDate))
	add("due_date", dateText(ctx, names, before.DueDate), dateText(ctx, names, after.DueDate))
	add("estimate", lengthText(before.TimeEstimate), lengthText(after.TimeEstimate))
	add("time_spent", lengthText(before.TimeSpent), lengthText(after.TimeSpent))
	add("points", pointsText(before.Points), pointsText(after.Points))
	add("parent", before.Parent, after.Parent)
	add("waits_on", setText(before.WaitsOn()), setText(after.WaitsOn()))
	if before.List.ID != after.List.ID { // a list that was renamed is no change to its tasks
		changes = append(changes, FieldChange{"list", before.List.Name, after.List.Name})
	}
	if before.TypeID != after.TypeID {
		add("type", typeText(ctx, names, before.TypeID), typeText(ctx, names, after.TypeID))
	}
	if from, to := strings.TrimSpace(before.Description), strings.TrimSpace(after.Description); from != to {
		start := sharedWords(from, to)
		changes = append(changes, FieldChange{"description", excerpt(from, start), excerpt(to, start)})
	}
	for _, field := range after.CustomFields {
		from := ""
		if i := slices.IndexFunc(before.CustomFields, func(f clickup.Field) bool { return f.ID == field.ID }); i >= 0 {
			from = names.FieldText(ctx, before.CustomFields[i])
		}
		add(field.Name, from, names.FieldText(ctx, field))
	}
	return changes
}

func setText(items []string) string { return strings.Join(slices.Sorted(slices.Values(items)), ", ") }

func tagsText(tags []clickup.Tag) string {
	return setText(each.Of(tags, func(t clickup.Tag) string { return t.Name }))
}

func priorityText(p clickup.Priority) string {
	if p == clickup.PriorityNone {
		return ""
	}
	return p.String()
}

func lengthText(length clickup.Duration) string {
	if length == 0 {
		return ""
	}
	return duration.Format(time.Duration(length))
}

func pointsText(points float64) string {
	if points == 0 {
		return ""
	}
	return strconv.FormatFloat(points, 'f', -1, 64)
}

func dateText(ctx context.Context, names *resolve.Resolver, stored clickup.Time) string {
	if stored.IsZero() {
		return ""
	}
	userZone, _ := names.UserZone(ctx) // a zone to show dates in, even after a failure
	date := resolve.StoredDate(stored.Time, userZone)
	if date.HasTime {
		return date.Time.In(names.Zone(ctx)).Format("2006-01-02 15:04")
	}
	return date.Time.Format(time.DateOnly)
}

func typeText(ctx context.Context, names *resolve.Resolver, id int64) string {
	types, _ := names.TaskTypes(ctx) // without them, the id stands for the name
	for _, t := range types {
		if t.ID == id {
			return t.Name
		}
	}
	return cmp.Or(map[int64]string{0: "Task", 1: "Milestone"}[id], strconv.FormatInt(id, 10))
}

// longestExcerpt is how many characters of a description a change shows.
const longestExcerpt = 80

// sharedWords returns how many bytes of whole words two long texts begin with, which an excerpt can pass over.
func sharedWords(a, b string) int {
	if max(len(a), len(b)) <= longestExcerpt {
		return 0
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return strings.LastIndexAny(a[:same], " \n") + 1
}

// excerpt returns text from start on, with an ellipsis for what it leaves out at either end.
func excerpt(text string, start int) string {
	shown := text[start:]
	if runes := []rune(shown); len(runes) > longestExcerpt {
		shown = string(runes[:longestExcerpt]) + "…"
	}
	if start > 0 {
		return "…" + shown
	}
	return shown
}
