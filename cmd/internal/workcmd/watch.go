package workcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

const (
	clearScreen = "\x1b[H\x1b[2J"
	// listsOnClickUp is how many lists' queues are watched there, since each costs requests.
	listsOnClickUp = 8
	// requestsAMinute is what a watch of all lists takes of ClickUp's rate limit.
	requestsAMinute = 10
)

type watchArgs struct {
	List     string  `json:"list" help:"Only this list, by name, key or id"`
	Interval float64 `json:"interval" min:"0.05" help:"Seconds between looks (1 on the board, 5 on ClickUp)"`
	Once     bool    `json:"once" help:"Look once, and end"`
}

var watch = app.Command[watchArgs]{
	Name: "watch", Group: "work", Class: tool.Read,
	Description: "Show what needs a person, what runs and what is next, in every list, live, until Ctrl-C.",
	Run: func(ctx context.Context, a *app.App, args watchArgs) (tool.Result, error) {
		session, desk, err := openDesk(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		w := watcher{a: a, desk: desk, zone: session.Zone, interval: time.Second}
		if a.Settings.Backend == app.ClickUp {
			w.interval, w.query.MaxLists = 5*time.Second, listsOnClickUp
		}
		if args.Interval > 0 {
			w.interval = time.Duration(min(args.Interval, 24*time.Hour.Seconds()) * float64(time.Second))
		}
		if args.List != "" {
			_, list, err := openList(ctx, a, args.List)
			if err != nil {
				return tool.Result{}, err
			}
			w.query.ListID = list.ID
		}
		if !args.Once {
			return tool.Result{}, w.watch(ctx)
		}
		frame, err := w.look(ctx)
		if err == nil {
			_, err = io.WriteString(a.Stdout, frame.text)
		}
		return tool.Result{}, err
	},
}

type watcher struct {
	a        *app.App
	desk     crew.Desk
	query    crew.OverviewQuery
	zone     *time.Location
	interval time.Duration
}

// frame is what one look shows.
type frame struct {
	text string
	news string // the same without the clocks, which change though nothing has happened
}

// watch redraws a terminal, and to anything else writes a frame whenever something has happened.
func (w watcher) watch(ctx context.Context) error {
	redraws := forPeople(w.a) && app.TerminalWidth(w.a.Stdout) > 0
	var shown frame
	for first := true; ; first = false {
		latest, err := w.look(ctx)
		if first && w.query.ListID == "" {
			// The first look reads all that it needs. From then on the rate limit belongs to the agents.
			ctx = taskqueue.WithRation(ctx, rate.NewLimiter(rate.Every(time.Minute/requestsAMinute), requestsAMinute).Allow)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && (first && !errors.Is(err, taskqueue.ErrBusy) || errors.Is(err, taskqueue.ErrNotFound)):
			return err
		case err != nil:
			w.a.Notef("Not up to date: %v", err)
			shown = frame{}
		case latest.news != shown.news || redraws && latest.text != shown.text:
			shown = latest
			if redraws {
				latest.text = clearScreen + latest.text
			}
			if _, err := io.WriteString(w.a.Stdout, latest.text); err != nil {
				return err
			}
		}
		if sleep.For(ctx, w.interval) != nil {
			return nil //nolint:nilerr // Ctrl-C is the one way to end a watch
		}
	}
}

func (w watcher) look(ctx context.Context) (frame, error) {
	asRows := !forPeople(w.a) || w.a.Flags.Fields != nil || w.a.Flags.NoHeader
	if asRows && w.query.ListID != "" {
		text, err := w.queueStatus(ctx)
		return frame{text, text}, err
	}
	overview, err := w.desk.Overview(ctx, w.query)
	if err != nil {
		return frame{}, err
	}
	view := overviewView{Overview: overview, zone: w.zone, width: w.a.Flags.Width, oneList: w.query.ListID != ""}
	if asRows {
		text, err := w.printRows(ctx, view)
		return frame{text, text}, err
	}
	news := view.text()
	view.clocks = true
	return frame{view.text(), news}, nil
}

func (w watcher) printRows(ctx context.Context, view overviewView) (string, error) {
	result, err := tool.RowsOf(slices.Concat(view.needs(), view.running(), view.next())...)
	if err != nil {
		return "", err
	}
	result.Columns = strings.Split("key,list,section,title,need?,text?,holder?,worker?,since?,action?", ",")
	return w.print(ctx, result)
}

// queueStatus is what `work queue-status` prints.
func (w watcher) queueStatus(ctx context.Context) (string, error) {
	tools := worktools.Tools(w.a.Board)
	status := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "queue_status" })].InShell()
	arguments, err := json.Marshal(map[string]string{"list": w.query.ListID})
	if err != nil {
		return "", err
	}
	ctx = tool.WithHost(ctx, tool.Host{}) // its note would be repeated at every look
	result, err := status.Call(ctx, arguments)
	if err != nil {
		return "", err
	}
	return w.print(ctx, result)
}

func (w watcher) print(ctx context.Context, result tool.Result) (string, error) {
	var text bytes.Buffer
	err := w.a.Flags.Print(ctx, &text, result)
	return text.String(), err
}
