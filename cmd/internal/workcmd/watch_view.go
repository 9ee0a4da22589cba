package workcmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/clip"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// needRunes is how much of a question or a summary a person's table shows.
const needRunes = 160

// overviewView lays an overview out.
type overviewView struct {
	crew.Overview
	zone    *time.Location
	width   int
	oneList bool
	clocks  bool // whether to show elapsed times
}

// watchRow is a task in one of the sections.
type watchRow struct {
	Section string `json:"section"`
	List    string `json:"list"`
	Key     string `json:"key"`
	Title   string `json:"title"`
	Since   string `json:"since,omitzero"`
	Elapsed string `json:"elapsed,omitzero"`

	Need string `json:"need,omitzero"`
	Text string `json:"text,omitzero"`

	Holder  string `json:"holder,omitzero"`
	Agent   string `json:"agent,omitzero"`
	Attempt int    `json:"attempt,omitzero"`
	Worker  string `json:"worker,omitzero"`
	Step    string `json:"step,omitzero"`
	Cost    string `json:"cost,omitzero"`
	Action  string `json:"action,omitzero"`
	Note    string `json:"note,omitzero"`
}

func (v overviewView) row(section, listID string, task taskqueue.TaskRef, since time.Time) watchRow {
	row := watchRow{Section: section, List: listID, Key: cmp.Or(task.Key, task.ID), Title: task.Title}
	if i := slices.IndexFunc(v.Lists, func(list crew.ListOverview) bool { return list.ID == listID }); i >= 0 {
		row.List = v.Lists[i].Name
	}
	if !since.IsZero() {
		row.Since = since.In(v.zone).Format(time.RFC3339)
		if v.clocks {
			row.Elapsed = roughly(v.Time.Sub(since))
		}
	}
	return row
}

func (v overviewView) needs() []watchRow {
	return each.Of(v.Needs.Needs, func(need taskqueue.Need) watchRow {
		row := v.row("needs", need.ListID, need.Task, need.Since)
		row.Need, row.Text = string(need.Kind), need.Text
		return row
	})
}

func (v overviewView) running() []watchRow {
	return each.Of(v.Running, func(work crew.Work) watchRow {
		hold := work.Hold
		row := v.row("running", work.ListID, hold.Task, hold.Since)
		row.Holder, row.Agent, row.Attempt, row.Note = hold.Holder.Name, hold.Agent, hold.Attempt, hold.Note
		if attempt := work.Attempt; attempt != nil {
			row.Worker, row.Cost, row.Action = attempt.Worker(), dollars(attempt.CostUSD), attempt.Action
			if attempt.Step != journal.CommandStep {
				row.Step = string(attempt.Step)
			}
			if attempt.RunnerGone {
				row.Note = "its runner gives no sign of life"
			}
		}
		return row
	})
}

func (v overviewView) next() (rows []watchRow) {
	for _, list := range v.Lists {
		for _, task := range list.Next {
			rows = append(rows, v.row("next", list.ID, task.Ref(), time.Time{}))
		}
	}
	return rows
}

// text is for a person: a line for each list, and then each section that has something in it.
func (v overviewView) text() string {
	lines := v.headings()
	section := func(title string, rows []watchRow, columns string) {
		if len(rows) > 0 {
			lines = append(lines, "", title, table(rows, v.width, columns))
		}
	}
	needs := v.needs()
	for i := range needs {
		needs[i].Text = clip.To(oneLine(needs[i].Text), needRunes)
	}
	section("Needs you", needs, "key,title,need,elapsed?,text?")
	if v.Needs.More {
		lines = append(lines, "There may be more: `work inbox` lists them.")
	}
	section("Running", v.running(), "key,title,holder,agent?,attempt,worker?,elapsed?,step?,cost?,action?,note?")
	section("Next", v.next(), "key,title,list")
	return compact.Printable(strings.Join(lines, "\n")) + "\n\n"
}

// headings leave out the lists in which nothing goes on.
func (v overviewView) headings() (lines []string) {
	for _, list := range v.Lists {
		status := list.Status
		quiet := status.Ready == 0 && status.Reviews == 0 && status.Waiting == taskqueue.Waiting{} && len(list.Runners)+len(list.Pauses) == 0
		switch {
		case errors.Is(list.Problem, taskqueue.ErrBusy):
			lines = append(lines, list.Name+": not read yet")
		case list.Problem != nil:
			lines = append(lines, fmt.Sprintf("%s: cannot be read as a queue; `work watch --list %s` says why", list.Name, list.ID))
		case v.oneList || !quiet:
			lines = append(lines, fmt.Sprintf("%s: %s", list.Name, status))
		}
		for _, runner := range list.Runners {
			line := fmt.Sprintf("  A runner on %s: %s, %d at a time", runner.Host, runner.Agent, runner.Parallel)
			if runner.BudgetUSD > 0 {
				line += fmt.Sprintf(", $%.2f spent of $%.2f", runner.SpentUSD, runner.BudgetUSD)
			}
			lines = append(lines, line)
		}
		for _, pause := range list.Pauses {
			lines = append(lines, "  "+describePause(pause.Reason, pause.Until, v.zone))
		}
	}
	if len(lines) == 0 {
		lines = append(lines, "Nothing is waiting.")
	}
	if v.UnreadLists > 0 {
		lines = append(lines, fmt.Sprintf("%d quieter lists are not counted, to spare the rate limit: --list shows one.", v.UnreadLists))
	}
	if spent := dollars(v.Spent.CostUSD); spent != "" {
		lines = append(lines, "Spent in 24 hours: "+spent)
	}
	return lines
}
