package cli

import (
	"context"
	"os/exec"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
)

// defaultTask serves the fallback tags: "task" is CLICKUP_TASK_ID and then the git branch,
// and "task-env" is only the variable, for commands too harmful to run on a guess.
func defaultTask(a *app.App) func(context.Context, string) (string, error) {
	return func(ctx context.Context, source string) (string, error) {
		if id := a.Getenv("CLICKUP_TASK_ID"); id != "" || source != "task" {
			return id, nil
		}
		git, detect := a.Config.Git, strings.ToLower(a.Getenv("CLICKUP_GIT_DETECT"))
		if detect == "0" || detect == "false" || git.Enabled != nil && !*git.Enabled {
			return "", nil
		}
		branch := currentBranch(ctx, a.Process)
		id := taskInBranch(branch)
		forPeople := !a.Flags.Quiet && (a.Flags.Format == "" || a.Flags.Format == compact.Table)
		if id != "" && forPeople && (git.Verbose == nil || *git.Verbose) {
			a.Notef("resolved task %s from branch %s", id, branch)
		}
		return id, nil
	}
}

// currentBranch is empty outside a repository, on a detached HEAD, and without git.
func currentBranch(ctx context.Context, p app.Process) string {
	git := exec.CommandContext(ctx, "git", "symbolic-ref", "--quiet", "--short", "HEAD")
	git.Dir, git.Env = p.Dir, p.Environ
	name, _ := git.Output()
	return strings.TrimSpace(string(name))
}

func taskInBranch(branch string) string {
	if found := regexp.MustCompile(`(?i)(?:^|[^a-z0-9])CU-([a-z0-9]+)`).FindStringSubmatch(branch); found != nil {
		return found[1]
	}
	for _, found := range regexp.MustCompile(`(?:^|[^A-Za-z0-9])([A-Z][A-Z0-9]+-\d+)`).FindAllStringSubmatch(branch, -1) {
		if resolve.IsCustomTaskID(found[1]) {
			return found[1]
		}
	}
	return ""
}
