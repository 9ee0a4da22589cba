package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clickcrew/clickcrew/internal/clip"
)

// asides is what a call says beside its result: progress while it runs, and images and notes, which become further content blocks.
type asides struct {
	request *sdk.CallToolRequest
	room    int // the characters that a tool's notes may take

	mu       sync.Mutex
	notes    []string
	images   []sdk.Content
	steps    int
	finished bool
}

type asidesKey struct{}

func asidesOf(ctx context.Context) *asides {
	if a, ok := ctx.Value(asidesKey{}).(*asides); ok {
		return a
	}
	return &asides{} // a hook ran the call in a context of its own
}

// note shortens a tool's note to the room that is left. With none left, it says once that there were more.
func (a *asides) note(message string) {
	const more, shortest = "More notes were left out.", 50
	message = a.withoutLongInput(message)
	a.mu.Lock()
	defer a.mu.Unlock()
	switch left := a.room - characters(a.notes) - len(more); {
	case left >= min(shortest, len(message)):
		a.notes = append(a.notes, clip.To(message, left))
	case !slices.Contains(a.notes, more):
		a.notes = append(a.notes, more)
	}
}

// add is for the server's own notes, for which it has kept room.
func (a *asides) add(notes ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notes = append(a.notes, notes...)
}

func (a *asides) image(mimeType string, data []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.images = append(a.images, &sdk.ImageContent{MIMEType: mimeType, Data: data})
}

func (a *asides) size() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return characters(a.notes)
}

func characters(texts []string) (count int) {
	for _, text := range texts {
		count += utf8.RuneCountInString(text)
	}
	return count
}

// progress sends under the lock, since the numbers must rise in the order in which they arrive.
func (a *asides) progress(ctx context.Context, message string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.finished || ctx.Err() != nil {
		return
	}
	a.steps++
	_ = a.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
		ProgressToken: a.request.Params.GetProgressToken(), Progress: float64(a.steps), Message: message,
	})
}

func (a *asides) finish() (images []sdk.Content, notes []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finished = true
	return a.images, a.notes
}

func (a *asides) withoutLongInput(message string) string {
	if len(message) <= clip.Longest {
		return message
	}
	return clip.Input(message, inputsOf(string(a.request.Params.Arguments)))
}

// inputsOf returns every name and value in a call's arguments, also inside JSON that was sent as a string.
func inputsOf(arguments string) []string {
	var inputs []string
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token := token.(type) {
		case string:
			inputs = append(inputs, token)
			if strings.HasPrefix(token, "{") || strings.HasPrefix(token, "[") {
				inputs = append(inputs, inputsOf(token)...)
			}
		case json.Number:
			inputs = append(inputs, token.String())
		}
	}
	return inputs
}
