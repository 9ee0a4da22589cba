package workcmd

import (
	"os"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
)

// childEnv is the environment without the token and the database, under whatever names.
func childEnv(a *app.App) []string {
	names := []string{"CLICKUP_TOKEN", "CLICKUP_DB"}
	secrets := []string{a.Settings.Token, a.Getenv("CLICKUP_TOKEN"), a.Config.Auth.Token.String()}
	if app.IsPostgres(a.Settings.DB) {
		names, secrets = append(names, "PGPASSWORD"), append(secrets, a.Settings.DB)
	}
	return slices.DeleteFunc(slices.Clone(a.Environ), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		const shortestSecret = 8 // anything shorter is part of too many innocent values
		return slices.Contains(names, strings.ToUpper(name)) ||
			slices.ContainsFunc(secrets, func(secret string) bool { return len(secret) >= shortestSecret && strings.Contains(value, secret) })
	})
}

// stateDir is where a run keeps its logs and worktrees. A demo, or a user without a home to write in, gets a temporary one.
func stateDir(a *app.App) (string, error) {
	if dir := a.Paths.State; dir != "" && os.MkdirAll(dir, 0o700) == nil {
		return dir, nil
	}
	return os.MkdirTemp("", "clickup-cli-run-")
}
