package synccmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// statusView is a mirror's status as JSON.
type statusView struct {
	Exists         bool      `json:"exists"`
	Path           string    `json:"path"`
	Bytes          int64     `json:"bytes"`
	Partial        bool      `json:"partial"`
	Stale          string    `json:"stale,omitempty"`
	Spaces         []string  `json:"spaces,omitempty"`
	Tasks          int       `json:"tasks"`
	Changed        *int      `json:"changed,omitempty"`
	Docs           int       `json:"docs"`
	Pages          int       `json:"pages"`
	KeepsComments  bool      `json:"keeps_comments"`
	Comments       int       `json:"comments"`
	UnreadComments int       `json:"tasks_with_unread_comments,omitempty"`
	Checked        time.Time `json:"checked,omitzero"`
	DocsChecked    time.Time `json:"docs_checked,omitzero"`
	FullPass       time.Time `json:"full_pass,omitzero"`
}

func showStatus(ctx context.Context, a *app.App, own *mirror.Mirror) (tool.Result, error) {
	status, err := own.Status(ctx)
	if errors.Is(err, search.ErrNoMirror) {
		message := fmt.Sprintf("There is no mirror of this workspace for this token. `%s sync` builds one.", a.Name)
		return tool.Result{Object: statusView{Path: own.Path()}, Message: message}, nil
	} else if err != nil {
		return tool.Result{}, err
	}
	return describe(ctx, a, status, nil), nil
}

func describe(ctx context.Context, a *app.App, s mirror.Status, changed *int) tool.Result {
	noteRebuilt(ctx, s)
	ago := func(moment time.Time) string { return duration.Ago(moment, time.Now()) }
	covers, comments := "the whole workspace", "not kept; --comments adds them"
	if len(s.Spaces) > 0 {
		covers = "only " + strings.Join(s.Spaces, ", ") + "; --all-spaces widens it"
	}
	if s.Comments {
		comments = fmt.Sprint(s.CommentCount)
	}
	if s.TasksWithUnreadComments > 0 {
		comments += fmt.Sprintf(", and %d tasks' not read yet", s.TasksWithUnreadComments)
	}
	tasks := fmt.Sprint(s.Tasks)
	if changed != nil {
		tasks += fmt.Sprintf(" (%d new or changed)", *changed)
	}
	lines := []string{
		"Covers:    " + covers,
		"Tasks:     " + tasks + ", checked " + ago(s.Checked),
		fmt.Sprintf("Docs:      %d (pages: %d), checked %s", s.Docs, s.Pages, ago(s.DocsChecked)),
		"Comments:  " + comments,
		"Full pass: " + ago(s.FullPass),
		fmt.Sprintf("File:      %s (%.1f MB)", s.Path, float64(s.Bytes)/1e6),
	}
	partial := s.Partial || s.DocsChecked.IsZero() || s.TasksWithUnreadComments > 0
	if partial {
		lines = append(lines, fmt.Sprintf("It is partial. `%s sync` goes on from here.", a.Name))
	}
	if s.Stale != "" {
		lines = append(lines, "It is stale: "+s.Stale+".")
	}
	return tool.Result{Message: strings.Join(lines, "\n"), Object: statusView{
		Exists: true, Path: s.Path, Bytes: s.Bytes, Partial: partial, Stale: s.Stale, Spaces: s.Spaces, Tasks: s.Tasks, Changed: changed,
		Docs: s.Docs, Pages: s.Pages, KeepsComments: s.Comments, Comments: s.CommentCount, UnreadComments: s.TasksWithUnreadComments,
		Checked: s.Checked, DocsChecked: s.DocsChecked, FullPass: s.FullPass,
	}}
}

func contents(s mirror.Status) string {
	return fmt.Sprintf("%d tasks, %d comments and %d Doc pages", s.Tasks, s.CommentCount, s.Pages)
}

func noteRebuilt(ctx context.Context, s mirror.Status) {
	if s.Rebuilt != "" {
		tool.Notef(ctx, "The mirror is rebuilt from the start, since %s. Give --space or --comments again, if it had them.", s.Rebuilt)
	}
}

// showProgress draws a bar at a terminal. Elsewhere, as in a log, it writes a line now and then.
func showProgress(ctx context.Context, a *app.App) func(mirror.Progress) {
	const drawsEvery, linesEvery = 100 * time.Millisecond, 10 * time.Second
	terminal, last := app.TerminalWidth(a.Stderr) > 0, time.Now()
	return func(p mirror.Progress) {
		switch since := time.Since(last); {
		case terminal && (since >= drawsEvery || p.Done == 0 || p.Waiting > 0):
			last = time.Now()
			tool.Progressf(ctx, "%s", progressLine(p))
		case !terminal && since >= linesEvery && !a.Flags.Quiet:
			last = time.Now()
			a.Notef("%s", progressLine(p))
		}
	}
}

func progressLine(p mirror.Progress) string {
	const width = 16
	line := "Reading " + string(cmp.Or(p.Stage, "changes"))
	if p.Total > 0 {
		filled := width * min(p.Done, p.Total) / p.Total
		line += fmt.Sprintf(" [%s%s] %d/%d", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), p.Done, p.Total)
	}
	if p.Left > 0 {
		line += ", " + duration.Roughly(p.Left) + " left"
	}
	if p.Waiting > 0 {
		line += ", pausing " + duration.Roughly(p.Waiting)
	}
	return line
}
