package tool

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type commandsKey struct{}

// WithCommands tells [Name] which tools a shell has as commands.
func WithCommands(ctx context.Context, tools []Tool) context.Context {
	return context.WithValue(ctx, commandsKey{}, tools)
}

// Name spells a tool for the caller: clickup_task_get for a model, and `task get` in a shell.
func Name(ctx context.Context, name string) string {
	tools, _ := ctx.Value(commandsKey{}).([]Tool)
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
