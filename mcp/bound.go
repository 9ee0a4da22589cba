package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/mcp/internal/bound"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// smallestMaxResult leaves room for some of a result beside the notes about its cuts.
const smallestMaxResult = 500

// fieldsArgument also carries read_rest, as the item "read_rest VALUE". Some hosts let a model send
// only the arguments that a schema lists, and to list read_rest in every schema would cost each model 900 tokens.
const fieldsArgument = "fields"

// sizedCall is a call as its tool gets it, with what it says about the size of its result.
type sizedCall struct {
	arguments    json.RawMessage
	askedForRows bool   // it gave all or limit
	rest         string // the part of the result that it wants, if not the beginning
}

// runBounded calls a tool, and writes its result within the server's bounds.
func (s *Server) runBounded(ctx context.Context, call Call) (string, error) {
	sized, err := s.size(ctx, call)
	if err != nil {
		return "", err
	}
	result, err := call.Tool.Call(ctx, sized.arguments)
	if err != nil {
		return "", err
	}
	text, err := result.Text(ctx, s.config.Dense)
	if err != nil || s.config.MaxResult == NoBound {
		return text, err
	}
	text, hadData := s.inline.LeaveOut(tool.CallerOf(ctx).ID, text)
	if hadData {
		tool.Notef(ctx, "Inline data was omitted. Keep its placeholder in an edit to keep the data.")
	}
	aside := asidesOf(ctx)
	limit := bound.Limit{Characters: s.config.MaxResult - aside.size(), Repeatable: call.Tool.Class == tool.Read, Plain: result.Plain != ""}
	limit.InFields = takes(call.Tool, fieldsArgument) && !takes(call.Tool, bound.RestArgument)
	var notes []string
	switch {
	case sized.rest != "":
		text, notes, err = limit.Rest(text, sized.rest)
	case !sized.askedForRows:
		text, notes = limit.Fit(text)
	}
	aside.add(notes...)
	return text, err
}

// size reads the arguments that concern the server. It leaves any that are malformed for the tool to refuse.
func (s *Server) size(ctx context.Context, call Call) (sizedCall, error) {
	if call.Tool.Class != tool.Read {
		arguments, err := s.inline.PutBack(tool.CallerOf(ctx).ID, string(call.Arguments), s.config.MaxMessageBytes)
		return sizedCall{arguments: json.RawMessage(arguments)}, err
	}
	sized := sizedCall{arguments: call.Arguments}
	object := strings.TrimSpace(jsonscan.Text(string(call.Arguments))) // some hosts send it inside a string
	if !strings.HasPrefix(object, "{") || !json.Valid([]byte(object)) {
		return sized, nil
	}
	var members []string
	scanner := jsonscan.New(object)
	for name := range scanner.Keys() {
		value := scanner.Value()
		word := strings.TrimSpace(jsonscan.Text(value))
		switch name {
		case bound.RestArgument:
			if value != "null" {
				sized.rest = cmp.Or(word, sized.rest)
			}
			continue
		case fieldsArgument:
			if !takes(call.Tool, fieldsArgument) {
				break
			}
			if value = sized.takeRest(value); value == "" {
				continue
			}
		case "all":
			all, _ := strconv.ParseBool(word)
			sized.askedForRows = sized.askedForRows || all
		case "limit":
			rows, _ := strconv.ParseFloat(word, 64)
			sized.askedForRows = sized.askedForRows || rows > 0
			if rows > float64(s.config.MaxRows) {
				value = strconv.Itoa(s.config.MaxRows)
				tool.Notef(ctx, "One call returns at most %s rows. If there are more, the result has a cursor to go on from.", value)
			}
		}
		key, _ := json.Marshal(name) // a string always can be
		members = append(members, fmt.Sprintf("%s:%s", key, value))
	}
	sized.arguments = json.RawMessage("{" + strings.Join(members, ",") + "}")
	return sized, nil
}

// takeRest takes the item that carries read_rest out of the value of fields. It returns "" if that was the only one.
func (c *sizedCall) takeRest(fields string) (others string) {
	var items []string
	if text := jsonscan.Text(fields); json.Unmarshal([]byte(text), &items) != nil { // some hosts send an array inside a string
		items = strings.Split(text, ",")
	}
	for i, item := range items {
		place, carries := strings.CutPrefix(strings.TrimSpace(item), bound.RestArgument)
		if !carries {
			continue
		}
		c.rest = strings.TrimLeft(place, " :=")
		if len(items) == 1 {
			return ""
		}
		encoded, _ := json.Marshal(slices.Delete(items, i, i+1)) // strings always can be
		return string(encoded)
	}
	return fields
}

func takes(t tool.Tool, argument string) bool {
	return slices.ContainsFunc(t.Params(), func(p tool.Param) bool { return p.Name == argument })
}
