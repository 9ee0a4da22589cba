package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clickcrew/clickcrew/internal/clip"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

var errPanic = errors.New("internal error: the server's log has the details. If this call was a write, check whether it took effect before repeating it")

// answer runs one request within the server's limits. A failure is a result, so that the model reads it.
func (s *Server) answer(ctx context.Context, o *offer, slots chan struct{}, request *sdk.CallToolRequest) *sdk.CallToolResult {
	room := s.config.MaxResult
	if room == NoBound {
		room = math.MaxInt
	}
	aside := &asides{request: request, room: room / 4}
	host := tool.Host{Note: aside.note, Image: aside.image, MaxPages: s.config.MaxPages, MaxRows: s.config.MaxRows}
	host.Hides = func(group string) bool { return s.hides(ctx, group) }
	if request.Params.GetProgressToken() != nil {
		host.Progress = func(message string) { aside.progress(ctx, message) }
	}
	limited, cancel := context.WithTimeout(tool.WithHost(context.WithValue(ctx, asidesKey{}, aside), host), s.config.CallTimeout)
	defer cancel()

	if slots != nil {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-limited.Done():
			return failure(fmt.Errorf("this call did not start, because the limit of %d calls at once was reached: call again when some have finished", cap(slots)))
		}
	}
	text, err := o.run(limited, request.Params.Arguments)
	if errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil {
		err = fmt.Errorf("the call reached its time limit of %s: %w", s.config.CallTimeout, err)
	}
	if err != nil {
		text = clip.To(aside.withoutLongInput(errorText(err)), room-aside.size())
	}
	result := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	images, notes := aside.finish()
	if err == nil {
		result.Content = append(result.Content, images...)
	}
	for _, note := range notes {
		result.Content = append(result.Content, &sdk.TextContent{Text: note})
	}
	return result
}

func failure(err error) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: errorText(err)}}}
}

func errorText(err error) string {
	text := "Error: " + err.Error()
	if hint := tool.Hint(err); hint != "" {
		text += "\nHint: " + hint
	}
	return text
}

// invoke runs a tool inside the hook, and logs it.
func (s *Server) invoke(ctx context.Context, call Call) (text string, err error) {
	defer func(start time.Time) { s.logCall(ctx, call.Tool.Name, outcomeOf(err), time.Since(start)) }(time.Now())
	defer s.recoverPanic(ctx, call.Tool.Name, &err)

	ran := false
	run := func(ctx context.Context) (err error) {
		defer s.recoverPanic(ctx, call.Tool.Name, &err) // so that the hook sees an error
		ran = true
		text, err = s.runBounded(ctx, call)
		return err
	}
	if s.config.Hook == nil {
		err = run(ctx)
		return text, err
	}
	var failed error
	err = s.config.Hook(ctx, call, func(ctx context.Context) error {
		failed = run(ctx)
		return failed
	})
	switch {
	case err != nil:
		return "", err
	case !ran:
		return "", errors.New("the server's hook did not run this call")
	}
	return text, failed
}

func (s *Server) recoverPanic(ctx context.Context, in string, err *error) {
	if value := recover(); value != nil {
		s.config.Logger.ErrorContext(ctx, "panic", "in", in, "value", fmt.Sprint(value), "stack", string(debug.Stack()))
		*err = errPanic
	}
}

// outcomeOf leaves out the error's text, which may quote arguments.
func outcomeOf(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, errPanic):
		return "panic"
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	}
	return "error"
}

func (s *Server) logCall(ctx context.Context, name, outcome string, took time.Duration) {
	var who slog.Attr
	if caller, ok := CallerOf(ctx); ok {
		who = slog.String("who", caller.Name)
	}
	s.config.Logger.LogAttrs(ctx, slog.LevelInfo, "call", who, slog.String("tool", name), slog.String("outcome", outcome), slog.Duration("duration", took))
}
