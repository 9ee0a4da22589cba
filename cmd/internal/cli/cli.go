// Package cli parses a command line, runs its command and turns the outcome into an exit code.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/clickcrew/clickcrew/cmd/internal/agentcmd"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Main runs the program as the process that it is in, and exits.
func Main(name string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// A closed pipe becomes an error, so that claims are released and files closed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	dir, _ := os.Getwd() // without one, relative paths fail when they are opened
	os.Exit(Run(ctx, app.Process{Name: name, Program: os.Args[0], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ(), Dir: dir}, os.Args[1:]))
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, process app.Process, args []string) int {
	a := app.New(process)
	err := run(ctx, a, append([]string{}, args...))
	return report(ctx, a, args, cmp.Or(err, a.Close()))
}

func run(ctx context.Context, a *app.App, args []string) error {
	commands := newCommands(a)
	if len(args) > 1 && args[0] == agentcmd.CompleteCommand {
		return complete(a, commands, strings.TrimPrefix(args[1], ":"), args[2:])
	}
	parsed, err := parse(a, commands, args)
	if parsed == nil {
		return err
	}
	if err := a.Load(); err != nil {
		return err
	}
	selected, _ := commands.Selected(parsed)
	if err := a.CheckInRun(selected, args); err != nil {
		return err
	}
	if strings.HasPrefix(selected.Name, "clickup_") && (strings.EqualFold(a.Flags.Backend, app.Board) || a.Flags.As != "") {
		return errors.New("this command works only on ClickUp, so it takes no --backend board or --as: the board has `work` and `board` commands")
	}
	if strings.HasPrefix(selected.Name, "clickup_") && a.Flags.Lists != nil {
		return errors.New("--lists confines only the work tools: leave it out, or use --list")
	}

	if err := refuseEmptyFlags(parsed); err != nil {
		return err
	}

	progress := newProgress(a)
	defer progress.clear()
	ctx = tool.WithHost(ctx, tool.Host{
		MaxPages: a.Flags.MaxPages,
		Progress: progress.show,
		Count:    progress.count,
		Note: func(note string) {
			progress.clear()
			a.Notef("%s", note)
		},
	})
	result, err := commands.Call(ctx, parsed)
	if err != nil {
		return err
	}
	return a.Flags.Print(ctx, progress.clearedBefore(a.Stdout), result)
}

func newParser(a *app.App, commands kongtool.Commands, args []string, exit func(int)) (*kong.Kong, error) {
	version := &struct {
		Version kong.VersionFlag `short:"V" help:"Print the version."`
	}{}
	return kong.New(&a.Flags, append(commands.Options(args),
		kong.Name(a.Name),
		kong.Description("Work in ClickUp from a shell or an AI agent. To try it with no account: "+a.Name+` --demo task list --list "Sprint 12"`),
		kong.Embed(version),
		kong.Vars{"version": "clickup-cli " + app.Version()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.Help(printHelp),
		kong.Writers(a.Stdout, a.Stderr),
		kong.Exit(exit),
	)...)
}

// parse returns no context when there is nothing to run: after an error, or after --help or --version.
func parse(a *app.App, commands kongtool.Commands, args []string) (*kong.Context, error) {
	answered := false
	parser, err := newParser(a, commands, args, func(int) { answered = true })
	if err != nil {
		return nil, err
	}
	args, command := rearrange(parser.Model.Node, args)
	parsed, err := parser.Parse(args)
	switch {
	case answered:
		return nil, nil
	case err != nil:
		return nil, usageError{err, strings.TrimSpace(a.Name + " " + command)}
	}
	return parsed, nil
}

type usageError struct {
	error
	command string
}

func (e usageError) Hint() string { return "Run `" + e.command + " --help` for its usage." }

func (e usageError) Unwrap() error { return e.error }

// printHelp names the global flags in a line, so that they do not bury a command's own.
func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if parsed.Selected() == nil {
		return kong.DefaultHelpPrinter(options, parsed)
	}
	for _, flag := range parsed.Model.Flags {
		flag.Hidden = true
	}
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
		return err
	}
	_, err := fmt.Fprintf(parsed.Stdout, "\nGlobal flags, such as --output, --fields and -q: %s --help\n", parsed.Model.Name)
	return err
}
