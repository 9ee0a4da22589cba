package crewtools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// Client calls the work tools of the runner that started this program.
type Client struct {
	// Access comes from the variables [crew.EnvURL] and [crew.EnvToken].
	crew.Access
	// Zone is where dates are read and shown. It is the runner's when nil.
	Zone *time.Location
}

// Call has the runner make a call of one of its tools. It suits [tool.Tool.Relayed].
func (c Client) Call(ctx context.Context, name string, arguments json.RawMessage) (tool.Result, error) {
	call := relayedCall{Tool: name, AsCommand: tool.IsCommand(ctx), Arguments: arguments}
	if c.Zone != nil {
		call.Zone = c.Zone.String()
	}
	relayed, err := c.send(ctx, call)
	if err != nil {
		return tool.Result{}, err
	}
	repeatNotes(ctx, relayed.Notes)
	if relayed.Error != nil {
		return tool.Result{}, relayed.Error
	}
	result := tool.Result{Message: relayed.Message, Columns: relayed.Columns}
	if relayed.Object != nil {
		result.Object = relayed.Object
	}
	if relayed.Rows != nil {
		result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) { return relayed.Rows.replay(ctx, emit) }
	}
	return result, nil
}

func (c Client) send(ctx context.Context, call relayedCall) (result relayedResult, _ error) {
	body, err := json.Marshal(call)
	if err != nil {
		return result, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+relayPath, bytes.NewReader(body))
	if err != nil {
		return result, fmt.Errorf("the runner's address: %w", err)
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	// A bare transport uses no proxy and follows no redirect, so the token goes nowhere else.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return result, fmt.Errorf("the runner that started this command does not answer: %w", err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		err = json.NewDecoder(response.Body).Decode(&result)
	case http.StatusUnauthorized:
		err = errAccessEnded
	default:
		err = fmt.Errorf("the runner that started this command answered %s", response.Status)
	}
	return result, err
}

func (r *relayedRows) replay(ctx context.Context, emit func(compact.Row) error) (pagination.Summary, error) {
	for _, sent := range r.Rows {
		row := compact.Row{JSON: sent.JSON}
		for _, cell := range sent.Cells {
			row.Computed = append(row.Computed, compact.Cell(cell))
		}
		if err := emit(row); err != nil {
			return pagination.Summary{}, err
		}
	}
	repeatNotes(ctx, r.Notes)
	if r.Error != nil {
		return r.Summary, r.Error
	}
	return r.Summary, nil
}

func repeatNotes(ctx context.Context, notes []string) {
	for _, note := range notes {
		tool.Notef(ctx, "%s", note)
	}
}
