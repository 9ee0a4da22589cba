package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"syscall"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/clip"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// The exit codes up to 5 are clickup-cli's.
const (
	exitFailed      = 1
	exitDenied      = 2
	exitNotFound    = 3
	exitRateLimited = 4
	exitServer      = 5
	exitInterrupted = 130
)

func exitCode(ctx context.Context, err error) int {
	miss, named := errors.AsType[*match.Error](err)
	sprintMiss, isSprint := errors.AsType[*sprint.Error](err)
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, clickup.ErrUnauthorized), errors.Is(err, clickup.ErrForbidden):
		return exitDenied
	case errors.Is(err, clickup.ErrNotFound), errors.Is(err, taskqueue.ErrNotFound), named && miss.Unknown(), isSprint && !sprintMiss.Ambiguous:
		return exitNotFound
	case errors.Is(err, clickup.ErrRateLimited), errors.Is(err, taskqueue.ErrBusy):
		return exitRateLimited
	case errors.Is(err, clickup.ErrServer):
		return exitServer
	}
	return exitFailed
}

// report writes an error to stderr, with any long argument in it shortened, and returns the exit code.
func report(ctx context.Context, a *app.App, args []string, err error) int {
	if err == nil || readerLeft(err) {
		return 0
	}
	code, message, hint := exitCode(ctx, err), clip.Input(err.Error(), args), tool.Hint(err)
	if a.Flags.Format == compact.JSON {
		reply := struct {
			Error    bool    `json:"error"`
			ExitCode int     `json:"exit_code"`
			Hint     *string `json:"hint"`
			Message  string  `json:"message"`
		}{Error: true, ExitCode: code, Message: message}
		if hint != "" {
			reply.Hint = &hint
		}
		text, _ := json.MarshalIndent(reply, "", "  ") // strings and numbers always can be
		a.Notef("%s", text)
		return code
	}
	a.Notef("Error: %s", message)
	if refusal, ok := errors.AsType[*clickup.Error](err); ok {
		a.Notef("  Status: %d", refusal.Status)
	}
	if hint != "" {
		a.Notef("  Hint: %s", hint)
	}
	return code
}

// readerLeft is true after `| head`, but not for a connection to ClickUp that broke.
func readerLeft(err error) bool {
	output, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(output, syscall.EPIPE)
}
