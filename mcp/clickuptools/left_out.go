package clickuptools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// ClickUp's listings leave things out by default. Each tool names them, in the words of this file,
// so that a listing never looks complete when it is not.

// leavingOut adds to a result the note that names what it left out. Empty parts are skipped.
func leavingOut(result tool.Result, parts ...string) tool.Result {
	result.Footnotes = func([]string) []string { return []string{leftOutNote(parts...)} }
	return result
}

func leftOutNote(parts ...string) string {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(parts, "; ") + "."
}

// unless names things beside the switch that includes them.
func unless(ctx context.Context, things, argument string) string {
	return fmt.Sprintf("%s (%s)", things, tool.ArgWith(ctx, argument, true))
}

// archivedOnes is for the listings that hold archived things or live ones, but never both.
func archivedOnes(ctx context.Context, things string) string {
	return fmt.Sprintf("archived %s (%s lists those instead)", things, tool.ArgWith(ctx, "archived", true))
}

// when returns text, or nothing.
func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// lackingNote warns of the fields that were asked for, but that ClickUp sends empty in a listing of tasks.
func lackingNote(ctx context.Context, fields []string, lacking ...string) string {
	lacking = slices.DeleteFunc(lacking, func(name string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool {
			root, _, _ := strings.Cut(strings.TrimSuffix(field, "?"), ".")
			return root == name
		})
	})
	return when(len(lacking) > 0, fmt.Sprintf("ClickUp leaves %s out of this listing, even where a task has them: use %s.",
		strings.Join(lacking, " and "), tool.Name(ctx, "clickup_task_get")))
}

// count writes "1 task" or "2 tasks".
func count(n int, thing string) string { return fmt.Sprintf("%d %s%s", n, thing, when(n != 1, "s")) }
