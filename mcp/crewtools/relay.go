package crewtools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// relayPath, after the MCP endpoint, takes calls whose results are rendered by the caller.
// MCP will not do for a command line, since its results are text for a model.
const relayPath = "/relay"

var errAccessEnded = fmt.Errorf("%w: this command's access to the board ended with its claim", taskqueue.ErrClaimLost)

type relayedCall struct {
	Tool      string          `json:"tool"`
	AsCommand bool            `json:"as_command"`
	Arguments json.RawMessage `json:"arguments"`
	Zone      string          `json:"zone,omitzero"`
}

// relayedResult is a [tool.Result] with its rows fetched.
type relayedResult struct {
	Object  json.RawMessage `json:"object,omitzero"`
	Message string          `json:"message,omitzero"`
	Columns []string        `json:"columns,omitzero"`
	Notes   []string        `json:"notes,omitzero"`
	Rows    *relayedRows    `json:"rows,omitzero"`
	Error   *relayedError   `json:"error,omitzero"`
}

type relayedRows struct {
	Rows    []relayedRow       `json:"rows"`
	Summary pagination.Summary `json:"summary"`
	Notes   []string           `json:"notes,omitzero"` // said only if the rows are what is shown
	Error   *relayedError      `json:"error,omitzero"`
}

type relayedRow struct {
	JSON  json.RawMessage `json:"json,omitzero"`
	Cells []relayedCell   `json:"cells,omitzero"`
}

type relayedCell struct {
	Key  string          `json:"key"`
	Text string          `json:"text,omitzero"`
	JSON json.RawMessage `json:"json,omitzero"`
}

// relayedError keeps what callers of a board test for, and so a command's exit code.
type relayedError struct {
	Message string   `json:"message"`
	Advice  string   `json:"hint,omitzero"`
	Kinds   []string `json:"kinds,omitzero"`
}

func errorKinds() []error {
	return []error{taskqueue.ErrNotFound, taskqueue.ErrInvalid, taskqueue.ErrClaimLost, taskqueue.ErrBusy, taskqueue.ErrEmpty}
}

func relayError(err error) *relayedError {
	if err == nil {
		return nil
	}
	relayed := &relayedError{Message: err.Error(), Advice: tool.Hint(err)}
	for _, kind := range errorKinds() {
		if errors.Is(err, kind) {
			relayed.Kinds = append(relayed.Kinds, kind.Error())
		}
	}
	if miss, ok := errors.AsType[*match.Error](err); ok && miss.NotFound {
		relayed.Kinds = append(relayed.Kinds, taskqueue.ErrNotFound.Error())
	}
	return relayed
}

func (e *relayedError) Error() string { return e.Message }

func (e *relayedError) Hint() string { return e.Advice }

func (e *relayedError) Unwrap() []error {
	return slices.DeleteFunc(errorKinds(), func(kind error) bool { return !slices.Contains(e.Kinds, kind.Error()) })
}

type zoneKey struct{}

func (s *Server) serveRelayed(w http.ResponseWriter, r *http.Request) {
	caller, err := s.authenticate(r)
	if errors.Is(err, mcp.ErrUnauthorized) {
		http.Error(w, errAccessEnded.Error(), http.StatusUnauthorized)
		return
	}
	var call relayedCall
	if err == nil {
		err = json.NewDecoder(http.MaxBytesReader(w, r.Body, mcp.DefaultMaxMessageBytes)).Decode(&call)
	}
	var result relayedResult
	if err == nil {
		bearer, _ := caller.Value.(token.Bearer)
		err = s.call(tool.WithCaller(r.Context(), tool.Caller{ID: caller.ID, Grant: &bearer.Grant}), call, &result)
	}
	result.Error = relayError(err)
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(result) // it fails only if the command has gone
}

func (s *Server) call(ctx context.Context, call relayedCall, relayed *relayedResult) error {
	i := slices.IndexFunc(s.tools, func(t tool.Tool) bool { return t.Name == call.Tool })
	if i < 0 {
		return taskqueue.Invalidf("a run is confined to its list, so its commands do not have %s", call.Tool)
	}
	t := s.tools[i]
	if call.AsCommand {
		t, ctx = t.InShell(), tool.WithCommands(ctx, s.tools)
	}
	if call.Zone != "" {
		zone, err := time.LoadLocation(call.Zone)
		if err != nil {
			return err
		}
		ctx = context.WithValue(ctx, zoneKey{}, zone)
	}
	notes := &relayed.Notes
	result, err := t.Call(tool.WithHost(ctx, tool.Host{Note: func(note string) { *notes = append(*notes, note) }}), call.Arguments)
	if err != nil {
		return err
	}
	relayed.Message, relayed.Columns = result.Message, result.Columns
	if relayed.Object, err = result.JSON(); err != nil {
		return err
	}
	if result.Rows != nil {
		rows := new(relayedRows)
		relayed.Rows, notes = rows, &rows.Notes
		rows.Summary, err = result.Rows(func(row compact.Row) error {
			sent := relayedRow{JSON: row.JSON}
			for _, cell := range row.Computed {
				sent.Cells = append(sent.Cells, relayedCell(cell))
			}
			rows.Rows = append(rows.Rows, sent)
			return nil
		})
		rows.Error = relayError(err)
	}
	return nil
}
