// Package app is what every command shares: the settings, gathered from flags, the
// environment and config files, and the client and database, each opened when first needed.
package app

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zone files

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Flags are the global flags.
type Flags struct {
	Token     string `placeholder:"TOKEN" help:"ClickUp token (CLICKUP_TOKEN)."`
	Workspace string `placeholder:"NAME" help:"Workspace name or id (CLICKUP_WORKSPACE)."`
	kongtool.Output
	MaxPages int      `placeholder:"N" help:"The most pages that --all reads (100)."`
	Timeout  *int     `placeholder:"SECONDS" help:"How long a request may take (30)."`
	Timezone string   `placeholder:"ZONE" help:"Zone for dates, such as Europe/Paris (CLICKUP_TIMEZONE)."`
	Demo     bool     `help:"Use a built-in sample workspace: no account, and nothing is kept."`
	Backend  string   `placeholder:"NAME" help:"Where the work tools' tasks live: clickup or board (CLICKUP_BACKEND)."`
	DB       string   `name:"db" placeholder:"PATH" help:"SQLite file or postgres:// URL for the board, claims and tokens (CLICKUP_DB)."`
	As       string   `placeholder:"MEMBER" help:"The board member to act as, if not the owner."`
	Lists    []string `placeholder:"LIST" help:"Confine the work tools to these lists, and keep them from writing wikis."`
}

// The backends.
const (
	ClickUp = "clickup"
	Board   = "board"
)

// Settings are the flags, else the environment, else the config files.
type Settings struct {
	Token, Workspace string
	APIURL           string
	Backend          string
	DB               string
	Zone             *time.Location // nil unless one was chosen
}

// App is one run of the program.
type App struct {
	Process
	Flags    Flags
	Paths    config.Paths
	Config   config.Config
	Settings Settings

	session func() (clickuptools.Session, error)
	demo    func() *clickuptest.Server
	db      database
	board   ownBoard
	mirrors mirrorSets

	outputFlagsGiven bool

	mu      sync.Mutex
	closers []func() error
}

// Command declares a command that no MCP server offers.
type Command[A any] = tool.Def[*App, A]

// Commands makes tools of commands.
func (a *App) Commands(defs ...tool.Definition[*App]) []tool.Tool {
	return tool.Bind(tool.Constant(a), defs...)
}

// New returns an App whose Flags are still to be parsed, and then [App.Load]ed.
func New(p Process) *App {
	a := &App{Process: p}
	a.session = sync.OnceValues(a.openSession)
	a.demo = sync.OnceValue(newDemo)
	return a
}

// Load gathers the settings. A demo takes nothing from the user's files, nor their credentials.
func (a *App) Load() error {
	f := &a.Flags
	if f.MaxPages < 0 || f.Timeout != nil && *f.Timeout <= 0 {
		return errors.New("--max-pages and --timeout take a number above zero")
	}
	if f.Lists != nil && len(f.Lists) == 0 {
		return errors.New("--lists is empty: name at least one list, or leave it out")
	}
	getenv := a.Getenv
	if f.Demo {
		if f.Token != "" || f.DB != "" {
			return errors.New("--demo has its own token and database: leave out --token and --db")
		}
		getenv = demoEnv(a.Getenv)
		a.Notef("Demo: this is a sample workspace, and writes are not kept.")
	} else if err := a.loadConfig(); err != nil {
		return err
	}
	first := func(flag, variable string, file config.Text) string {
		return cmp.Or(strings.TrimSpace(flag), getenv(variable), file.String())
	}
	defaults := a.Config.Defaults
	a.Settings = Settings{
		Token:     first(f.Token, "CLICKUP_TOKEN", a.Config.Auth.Token),
		Workspace: first(f.Workspace, "CLICKUP_WORKSPACE", defaults.WorkspaceID),
		APIURL:    getenv("CLICKUP_API_URL"),
		Backend:   strings.ToLower(cmp.Or(first(f.Backend, "CLICKUP_BACKEND", defaults.Backend), ClickUp)),
		DB:        first(f.DB, "CLICKUP_DB", config.Text{}),
	}
	if a.Settings.Backend != ClickUp && a.Settings.Backend != Board {
		return fmt.Errorf("the backend %q is not one of: clickup, board", a.Settings.Backend)
	}
	if name := first(f.Timezone, "CLICKUP_TIMEZONE", defaults.Timezone); name != "" {
		var err error
		if a.Settings.Zone, err = time.LoadLocation(name); err != nil {
			return fmt.Errorf("%q is not a time zone: give a name such as Europe/Paris, America/New_York or UTC", name)
		}
	}
	a.outputFlagsGiven = f.Format != "" && f.Format != compact.JSON || f.JQ != "" || f.Fields != nil || f.Quiet || f.NoHeader
	if f.Format == "" && f.JQ == "" {
		f.Format = compact.Format(strings.ToLower(defaults.Output.String()))
		if err := f.Validate(); err != nil {
			return fmt.Errorf("defaults.output in the config: %w", err)
		}
	}
	f.Width = TerminalWidth(a.Stdout)
	return nil
}

func (a *App) loadConfig() (err error) {
	a.Paths = config.UserPaths(runtime.GOOS, a.Getenv)
	a.Config, err = config.Load(append(slices.Clone(a.Paths.Global), config.Project(a.Dir))...)
	for _, warning := range a.Config.Warnings {
		a.Notef("Warning: %s", warning)
	}
	return err
}

// SaveConfig changes settings in the user's global file, and returns its path.
func (a *App) SaveConfig(settings ...config.Setting) (string, error) {
	switch {
	case a.Flags.Demo:
		return "", errors.New("--demo never writes your config: leave it out to save settings")
	case len(a.Paths.Global) == 0:
		return "", errors.New("there is nowhere to save the config: set HOME or XDG_CONFIG_HOME")
	}
	path := a.Paths.Global[len(a.Paths.Global)-1]
	return path, config.Save(path, settings...)
}

// RefuseOutputFlags is for a command that streams JSON to stdout by itself, and so would ignore them.
func (a *App) RefuseOutputFlags() error {
	if a.outputFlagsGiven {
		return errors.New("this command's output has one form: leave out --output, --fields, --no-header, --jq and -q")
	}
	return nil
}

// Notef writes a line to stderr, made safe for a terminal.
func (a *App) Notef(format string, args ...any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	fmt.Fprintln(a.Stderr, compact.Printable(fmt.Sprintf(format, args...)))
}

func (a *App) onClose(closer func() error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closers = append(a.closers, closer)
}

// Close releases what was opened.
func (a *App) Close() (err error) {
	for _, closer := range slices.Backward(a.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// Version is the module's version as the build recorded it.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "(devel)"
}
