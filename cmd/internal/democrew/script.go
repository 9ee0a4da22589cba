package democrew

import (
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// part is a task of the plan, with what the scripted agent does about it.
type part struct {
	plan.Row
	file     string
	pace     time.Duration // between two actions
	summary  string
	question taskqueue.AskRequest // asked until it is answered
	failure  string               // of every attempt, until a person requeues the task
	review   bool                 // it waits for a person, where the others go straight to done
}

const (
	quick = 200 * time.Millisecond // so that the first look already finds something to answer
	slow  = 3 * time.Second
)

func script() []part {
	row := func(ref, priority, title, description string, blockedBy ...string) plan.Row {
		return plan.Row{Ref: ref, Task: plan.Task{Title: title, Priority: priority, Description: description, BlockedBy: blockedBy}}
	}
	under := func(parent string, r plan.Row) plan.Row {
		r.Parent = parent
		return r
	}
	approval := row("approve", "", "Approve the new palette", "Every pair of text and background has a contrast of **4.5:1** or more. May we ship it?", "colours")
	approval.Type = "Approval"
	return []part{{
		Row:  row("colours", "urgent", "Move the colours into variables", "Replace each literal colour in `web/styles` with a variable.\n\n- Change no pixel.\n- Name them by use, not by hue."),
		file: "web/styles/colours.css", pace: quick, summary: "Replaced 214 literal colours with 19 variables.",
	}, {
		Row:  row("setting", "urgent", "Store each person's theme", "Add a `theme` setting: light, dark or system."),
		file: "settings/theme.go", pace: quick, summary: "Added the setting and its migration.",
		question: taskqueue.AskRequest{
			Question: "Which theme should **existing** accounts get? Following the system would turn some screens dark overnight.",
			Options:  []string{"Follow the system", "Stay light"},
		},
	}, {
		Row:  row("charts", "urgent", "Give the charts a dark palette", "The series must stay apart for colour-blind readers."),
		file: "web/charts/palette.ts", pace: quick, review: true,
		summary: "Added six series colours for dark backgrounds, and a test of their contrast. Please look at the stacked bars.",
	}, {
		Row:  row("emails", "high", "Theme the emails", "Use `prefers-color-scheme` in the templates."),
		file: "mail/layout.html", pace: quick, summary: "The emails follow the reader's theme.",
		failure: "The preview service answers 401: MAIL_PREVIEW_KEY is not set here.",
	}, {
		Row: approval,
	}, {
		Row:  row("pages", "normal", "Theme the pages", "Each page uses only the variables.", "colours"),
		file: "web/pages/index.ts", pace: slow, summary: "Checked every page in both themes.",
	}, {
		Row:  under("pages", row("dashboard", "normal", "Theme the dashboard", "")),
		file: "web/pages/dashboard.ts", pace: slow, summary: "The dashboard follows the theme.",
	}, {
		Row:  under("pages", row("editor", "normal", "Theme the editor", "")),
		file: "web/pages/editor.ts", pace: 2 * slow, summary: "The editor and its code blocks follow the theme.",
	}, {
		Row:  row("switch", "high", "Add the switch to the menu", "", "setting"),
		file: "web/menu.ts", pace: slow, review: true, summary: "The menu has a three-way switch, which works by keyboard.",
	}, {
		Row:  row("release", "high", "Release dark mode", "Remove the feature flag.", "approve", "switch", "charts", "pages"),
		file: "flags/flags.go", pace: slow, summary: "Dark mode is on for everyone.",
	}}
}

func planRows() []plan.Row { return each.Of(script(), func(p part) plan.Row { return p.Row }) }

// partFor also makes one up for a chore, or for a task that a person has added.
func partFor(task taskqueue.Task) part {
	parts := script()
	if i := slices.IndexFunc(parts, func(p part) bool { return p.Title == task.Title }); i >= 0 {
		return parts[i]
	}
	uneven := time.Duration(len(task.Title)%7) * quick // so that the workers do not keep in step
	return part{file: "web/app.ts", pace: slow + uneven, summary: "Done, as far as a script can: no file was really changed."}
}

func chore(n int) plan.Task {
	jobs := []string{"Check the contrast of %s", "Add a screenshot test for %s", "Fix the focus ring in %s", "Drop the unused styles of %s"}
	places := []string{"the sidebar", "the search box", "the sign-in page", "the date picker", "the tables", "the dialogs", "the tooltips"}
	return plan.Task{Title: fmt.Sprintf(jobs[n%len(jobs)], places[n%len(places)]), Priority: "low"}
}
