package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// logTail is how many bytes of the latest attempt's output a task's page shows.
const logTail = 16 << 10

// taskView is what the template "task" shows.
type taskView struct {
	taskqueue.Task
	List     taskqueue.ListDetail
	Text     []field // the title and the description
	Fields   []field
	Needs    []needView
	Timeline timeline
	Latest   *journal.Attempt // nil if no runner has tried the task
	Log      string
	LogIsCut bool
	CanTrash bool
}

func taskPage(ctx context.Context, v *visit) (page, error) {
	task, list, err := readTask(ctx, v.reads, v.request.PathValue("task"))
	if err != nil {
		return page{}, err
	}
	view := taskView{Task: task, List: list, Text: textFields(task), Fields: otherFields(task, list, v.Zone), CanTrash: v.Admin != nil}
	attempts, err := v.desk(v.reads).Attempts(ctx, v.request.PathValue("task"))
	if err != nil {
		return page{}, err
	}
	if view.Timeline, err = v.timeline(ctx, task, attempts); err != nil {
		return page{}, err
	}
	slices.Reverse(attempts)
	if len(attempts) > 0 {
		if err := view.readLog(ctx, v, attempts[0]); err != nil {
			return page{}, err
		}
	}
	inbox, err := v.inbox(ctx)
	for _, need := range inbox.Needs {
		if need.Task.ID == task.ID {
			view.Needs = append(view.Needs, viewNeed(need, attempts))
		}
	}
	return page{Title: keyOf(task.Ref()) + " " + task.Title, Section: "board", Template: "task", Data: view}, err
}

// readTask also returns the task's list, which has the choices for its fields.
func readTask(ctx context.Context, board taskqueue.Board, name string) (taskqueue.Task, taskqueue.ListDetail, error) {
	task, err := board.Task(ctx, name)
	if err != nil {
		return task, taskqueue.ListDetail{}, err
	}
	list, err := board.List(ctx, task.ListID)
	return task, list, err
}

func (view *taskView) readLog(ctx context.Context, v *visit, latest journal.Attempt) error {
	output, err := v.console.Journal.Output(ctx, latest.ID, max(latest.OutputBytes-logTail, 0))
	view.Latest, view.Log, view.LogIsCut = &latest, output.Text, output.From > 0
	if _, wholeLines, found := strings.Cut(view.Log, "\n"); view.LogIsCut && found && wholeLines != "" {
		view.Log = wholeLines
	}
	return err
}

// serveLog sends all that the journal keeps of one attempt's output, as plain text.
func (c *console) serveLog(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	v, err := c.begin(ctx, r)
	var text string
	if err == nil {
		text, err = v.wholeLog(ctx, r.PathValue("task"), r.PathValue("attempt"))
	}
	if err != nil {
		c.showFailure(w, r, v, err)
		return
	}
	writeCompressed(w, r, "text/plain; charset=utf-8", []byte(text))
}

func (v *visit) wholeLog(ctx context.Context, task, attemptID string) (string, error) {
	attempts, err := v.desk(v.reads).Attempts(ctx, task)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(attempts, func(a journal.Attempt) bool { return a.ID == attemptID })
	if i < 0 {
		return "", fmt.Errorf("%w: that attempt's log, which is kept for 30 days", taskqueue.ErrNotFound)
	}
	output, err := v.console.Journal.Output(ctx, attemptID, 0)
	if output.From > 0 {
		output.Text = fmt.Sprintf("[The first %d bytes are only in %s on %s.]\n%s", output.From, attempts[i].LogFile, attempts[i].Host, output.Text)
	}
	return output.Text, err
}
