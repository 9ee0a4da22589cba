package tool

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type commandsKey struct{}

// WithCommands says which tools a shell has as commands, so that [Name], notes and errors spell them as such.
func WithCommands(ctx context.Context, tools []Tool) context.Context {
	return context.WithValue(ctx, commandsKey{}, tools)
}

// Name spells a tool for the caller: clickup_task_get for a model, and `task get` in a shell.
func Name(ctx context.Context, name string) string {
	tools := commandsOf(ctx)
	if i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return "`" + tools[i].Command + "`"
	}
	return name
}

// Arg spells an argument for the caller: list_id for a model, and --list in a shell.
func Arg(ctx context.Context, name string) string {
	if !IsCommand(ctx) {
		return name
	}
	params := formOf(ctx).parameters()
	if i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return params[i].label()
	}
	return "--" + strings.ReplaceAll(name, "_", "-")
}

// ArgWith spells an argument with its value, which is a bool, a number or a string:
// `all: true` and `state: "In review"` for a model, `--all` and `--state "In review"` in a shell.
func ArgWith(ctx context.Context, name string, value any) string {
	text := fmt.Sprint(value)
	if _, isText := value.(string); isText && (!IsCommand(ctx) || !isPlainWord(text)) {
		text = strconv.Quote(text)
	}
	switch {
	case !IsCommand(ctx):
		return name + ": " + text
	case value == true:
		return Arg(ctx, name)
	case value == false:
		return Arg(ctx, name) + "=false"
	}
	return Arg(ctx, name) + " " + text
}

// isPlainWord reports whether a shell takes the text as it stands.
func isPlainWord(text string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,:/@+="
	return text != "" && strings.Trim(text, plain) == ""
}

// ForShell respells the tools that a text names as their commands: "use task_get" becomes
// "use `task get`". A tool's name may lack its first word. Quoted text is someone's own, and stays.
func ForShell(text string, tools []Tool) string {
	return respell(text, func(word string) string {
		for _, t := range tools {
			if _, short, _ := strings.Cut(t.Name, "_"); t.Name == word || short == word && strings.HasPrefix(short, strings.ReplaceAll(t.Group, "-", "_")+"_") {
				return "`" + t.Command + "`"
			}
		}
		return word
	})
}

// HelpInShell is the argument's help with the other arguments that it names spelled as flags.
func (p Param) HelpInShell(others []Param) string {
	return respell(p.Help, func(word string) string {
		if i := indexOf(others, word); i >= 0 {
			return others[i].label()
		}
		return word
	})
}

// respell passes each unquoted word that has an underscore through spell.
func respell(text string, spell func(word string) string) string {
	if !strings.Contains(text, "_") {
		return text
	}
	var out strings.Builder
	quoted := false
	for piece := range strings.SplitAfterSeq(text, " ") {
		if word := strings.Trim(piece, " \n().,;:?"); !quoted && strings.Contains(word, "_") {
			piece = strings.Replace(piece, word, spell(word), 1)
		}
		if quotes := strings.Count(piece, `"`) - strings.Count(piece, `\"`); quotes%2 == 1 {
			quoted = !quoted
		}
		out.WriteString(piece)
	}
	return out.String()
}

// notingForCaller returns a context whose notes are respelled, if the call comes from a shell.
func notingForCaller(ctx context.Context) context.Context {
	host, tools := hostOf(ctx), commandsOf(ctx)
	note := host.Note
	if tools == nil || note == nil {
		return ctx
	}
	host.Note = func(message string) { note(ForShell(message, tools)) }
	return WithHost(ctx, host)
}

// errorForCaller respells an error and its hint, if the call comes from a shell.
func errorForCaller(ctx context.Context, err error) error {
	tools := commandsOf(ctx)
	if err == nil || tools == nil {
		return err
	}
	text, hint := ForShell(err.Error(), tools), ForShell(Hint(err), tools)
	if text == err.Error() && hint == Hint(err) {
		return err
	}
	return respelledError{rewordedError{text, err}, hint}
}

type respelledError struct {
	rewordedError
	hint string
}

func (e respelledError) Hint() string { return e.hint }

// commandsOf returns nil unless a command is being called. A command may serve tools to a model, under its own context.
func commandsOf(ctx context.Context) []Tool {
	if !IsCommand(ctx) {
		return nil
	}
	tools, _ := ctx.Value(commandsKey{}).([]Tool)
	return tools
}
