package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
)

// ErrNoToken is a command that needs ClickUp when no token is set.
var ErrNoToken = errors.New("no ClickUp token is set: run `clickup-cli setup`, or set CLICKUP_TOKEN. " +
	"With no account, add --demo for a sample workspace, or run `clickup-cli board init` for a task board of your own")

// ClientConfig is how to reach ClickUp with a token.
func (a *App) ClientConfig(token string) clickup.Config {
	cfg := clickup.Config{Token: token, BaseURL: a.Settings.APIURL}
	if a.Flags.Timeout != nil {
		cfg.Timeout = time.Duration(*a.Flags.Timeout) * time.Second
	}
	if a.Flags.Demo {
		cfg.Transport = a.demo().Transport()
	}
	return cfg
}

// Session is the user's own ClickUp session. It is a [tool.Provider].
func (a *App) Session(context.Context) (clickuptools.Session, error) { return a.session() }

func (a *App) openSession() (clickuptools.Session, error) {
	s := a.Settings
	if s.Token == "" {
		return clickuptools.Session{}, ErrNoToken
	}
	session, err := a.clientSession(s.Token)
	if err != nil {
		return clickuptools.Session{}, err
	}
	names := resolve.Config{Workspace: s.Workspace, Zone: s.Zone, SprintFolder: a.Config.Defaults.SprintFolder.String()}
	if a.Paths.Cache != "" {
		names.Cache = resolve.FileCache(filepath.Join(a.Paths.Cache, "names"), s.APIURL+" "+s.Token)
	}
	return clickuptools.Session{
		Client: session.Client,
		Mirror: session.Mirror,
		Names:  resolve.New(session.Client, names),
		Open:   func(path string) (io.ReadCloser, error) { return os.Open(a.Path(path)) },
		Save:   func(file clickup.Download, to string) (string, error) { return file.Save(a.Path(cmp.Or(to, "."))) },
		Ledger: a.Ledger,

		LedgerExists: a.hasDatabase,
	}, nil
}

func newDemo() *clickuptest.Server {
	demo := clickuptest.New(clickuptest.WithSprints())
	demo.SetRateLimit(10_000) // that of the sample's plan, Enterprise
	return demo
}

// demoEnv hides the variables that name the user's real account or data.
func demoEnv(getenv func(string) string) func(string) string {
	return func(name string) string {
		switch name {
		case "CLICKUP_TOKEN":
			return clickuptest.Token
		case "CLICKUP_API_URL":
			return "http://localhost/api" // never dialled: the demo's transport answers
		case "CLICKUP_TIMEZONE":
			return getenv(name)
		}
		return ""
	}
}
