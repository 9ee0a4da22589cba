package cli

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// namesFor returns the values that an argument of a command may take. Those that
// come from ClickUp are what the name cache holds, so there may be none.
func namesFor(a *app.App, command string, p tool.Param, words []string) (names []string) {
	known := func() resolve.Known { return knownNames(a, command, words) }
	switch name := strings.TrimSuffix(p.Name, "s"); {
	case p.Enum != nil:
		return p.Enum
	case name == "priority":
		return []string{"urgent", "high", "normal", "low", "none"}
	case slices.Contains([]string{"list", "list_id", "move_to"}, name):
		names = known().Lists
	case slices.Contains([]string{"status", "statuses", "state"}, p.Name) && !strings.HasPrefix(command, "list "): // a list's status is a colour
		names = known().Statuses
	case strings.HasSuffix(name, "assignee"), slices.Contains([]string{"watcher", "creator", "user_id", "owner_id", "member_id", "add_member", "rem_member", "add_owner", "rem_owner"}, name):
		names = append(known().People, "me")
	}
	// A tab or a line break would pass for another candidate, and an escape would reach the terminal.
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.ContainsFunc(name, unicode.IsControl) })
}

// knownNames returns nothing where there is no name cache, or the settings cannot be read: a shell has no place for an error.
func knownNames(a *app.App, command string, words []string) resolve.Known {
	a.Flags.Token, a.Flags.Workspace, a.Flags.Backend = typedValue(words, "token"), typedValue(words, "workspace"), typedValue(words, "backend")
	if slices.Contains(words, "--demo") || strings.HasPrefix(command, "board ") || a.Load() != nil {
		return resolve.Known{}
	}
	ctx := context.Background() // nothing here waits
	session, err := a.Session(ctx)
	if err != nil || strings.HasPrefix(command, "work ") && a.Settings.Backend == app.Board {
		return resolve.Known{}
	}
	return session.Names.Known(ctx, typedValue(words, "list"))
}

// typedValue returns what words give a flag.
func typedValue(words []string, flag string) string {
	for i, word := range words {
		if value, joined := strings.CutPrefix(word, "--"+flag+"="); joined {
			return unquoted(value)
		}
		if word == "--"+flag && i+1 < len(words) {
			return unquoted(words[i+1])
		}
	}
	return ""
}

// unquoted undoes the usual ways to type a name with a space, since shells pass words as they stand on the line.
func unquoted(word string) string {
	if word != "" && (word[0] == '"' || word[0] == '\'') {
		return strings.TrimSuffix(word[1:], word[:1])
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word)
}
