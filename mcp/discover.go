package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

const toolsFound = 5

type findArgs struct {
	Query string `json:"query" required:"" help:"What you want to do, such as: add a comment to a task. Or a tool's name"`
}

// dispatchArgs advertises its arguments as a string, since some hosts
// refuse or empty an object that has no properties. An object works too.
type dispatchArgs struct {
	Tool      string     `json:"tool" required:"" help:"A name from find_tools"`
	Arguments tool.Value `json:"arguments" help:"Its arguments, as a JSON object"`
}

// discovery stands in front of the offers that one client may use.
type discovery struct {
	offers []*offer
	index  func() *index
}

// discover returns the offers that are listed in place of real ones.
func (s *Server) discover(offers []*offer) []*offer {
	if len(offers) == 0 {
		return nil
	}
	var tools []tool.Tool
	var groups []string
	for _, o := range offers {
		if tools = append(tools, o.tool); o.tool.Group != "" && !slices.Contains(groups, o.tool.Group) {
			groups = append(groups, o.tool.Group)
		}
	}
	d := &discovery{offers, sync.OnceValue(func() *index { return newIndex(tools) })}
	listed := []*offer{s.newOffer(tool.Def[*discovery, findArgs]{
		Name: "find_tools", Class: tool.Read, Run: findTools,
		Description: fmt.Sprintf("Start here. Searches %d tools and returns the best few, each with its schema and the call_ tool that runs it. They cover: %s.",
			len(offers), strings.Join(groups, ", ")),
	}.Bind(tool.Constant(d)))}
	for _, wrapper := range []struct {
		class tool.Class
		does  string
	}{{tool.Read, "only reads"}, {tool.Write, "creates or changes something"}, {tool.Destructive, "deletes or removes something"}} {
		if slices.ContainsFunc(tools, func(t tool.Tool) bool { return t.Class == wrapper.class }) {
			listed = append(listed, d.dispatcher(wrapper.class, "Run a tool from find_tools that "+wrapper.does+"."))
		}
	}
	return listed
}

func dispatcherName(class tool.Class) string { return "call_" + string(class) }

// foundTool is one answer of find_tools.
type foundTool struct {
	Name        string             `json:"name"`
	CallWith    string             `json:"call_with"`
	Description string             `json:"description,omitempty"`
	InputSchema *jsonschema.Schema `json:"inputSchema"`
}

func findTools(ctx context.Context, d *discovery, args findArgs) (tool.Result, error) {
	found := each.Of(d.index().search(args.Query, toolsFound), func(i int) foundTool {
		t := d.offers[i].tool
		return foundTool{t.Name, dispatcherName(t.Class), t.Description, t.Schema()}
	})
	if len(found) == 0 {
		tool.Notef(ctx, "No tool matches. Ask again with an action and one of the kinds of thing that the description of find_tools names.")
	}
	return tool.Result{Object: found}, nil
}

// dispatcher runs outside the hook and the log, so that they see one call: that of the real tool.
func (d *discovery) dispatcher(class tool.Class, description string) *offer {
	t := tool.Def[*discovery, dispatchArgs]{
		Name: dispatcherName(class), Class: class, Description: description, Run: dispatch,
		Overwrites: slices.ContainsFunc(d.offers, func(o *offer) bool { return o.tool.Class == class && o.tool.Overwrites }),
	}.Bind(tool.Constant(d))
	return &offer{
		tool: t,
		run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			result, err := t.Call(ctx, arguments)
			return result.Message, err
		},
		listing: sync.OnceValue(func() []byte { return listingOf(t) }),
	}
}

// dispatch returns the real tool's finished text as its message.
func dispatch(ctx context.Context, d *discovery, args dispatchArgs) (tool.Result, error) {
	target, err := d.offer(strings.TrimSpace(args.Tool))
	if err != nil {
		return tool.Result{}, err
	}
	if t := target.tool; t.Class != tool.ClassOf(ctx) {
		return tool.Result{}, fmt.Errorf("%s is a %s tool: run it with %s", t.Name, t.Class, dispatcherName(t.Class))
	}
	arguments := json.RawMessage(cmp.Or(strings.TrimSpace(args.Arguments.String()), "{}"))
	if !json.Valid(arguments) {
		return tool.Result{}, fmt.Errorf(`arguments: want a JSON object, such as {"name": "value"}, not %.60q`, arguments)
	}
	text, err := target.run(ctx, arguments)
	return tool.Result{Message: text}, err
}

func (d *discovery) offer(name string) (*offer, error) {
	names := make([]string, len(d.offers))
	for i, o := range d.offers {
		if names[i] = o.tool.Name; names[i] == name {
			return o, nil
		}
	}
	name = fmt.Sprintf("%.100s", name)
	if nearest, ok := match.Closest(name, names); ok {
		return nil, fmt.Errorf("%q is not among the tools that you may use; the nearest name is %q, and find_tools searches them all", name, nearest)
	}
	return nil, fmt.Errorf("%q is not among the tools that you may use; find_tools searches them all", name)
}
