package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
)

// Class is the most that a tool may do.
type Class string

// The classes, from the safest.
const (
	Read        Class = "read"
	Write       Class = "write"
	Destructive Class = "destructive"
)

// Provider gives each call what it acts with, such as the caller's own client.
type Provider[E any] func(context.Context) (E, error)

// Constant gives every call the same env.
func Constant[E any](env E) Provider[E] {
	return func(context.Context) (E, error) { return env, nil }
}

// Def declares a tool that takes the args struct A and acts with an E.
type Def[E, A any] struct {
	Name        string
	Group       string
	Class       Class
	Description string
	// Columns are the fields of a result's rows: "id,name,custom_id?", where ? leaves out an
	// empty one. A reading tool that has columns also takes a "fields" argument.
	Columns string
	// Admin marks a tool that changes who has access, which a server keeps from API tokens.
	Admin bool
	// Overwrites marks a Write tool that can replace what exists, so that hosts are told that it is
	// destructive. Its class for filters stays.
	Overwrites bool
	// KeepsToLists says that the tool reaches only the lists of the caller's grant.
	// A token that is confined to lists can call no other tool.
	KeepsToLists bool
	// Synonyms help find_tools. Each line has a word that tools use, then others for it: "task: ticket issue".
	Synonyms string

	Run func(ctx context.Context, env E, args A) (Result, error)
	// Prepare, if set, sees the arguments before they are resolved, and may adjust env to them.
	Prepare func(ctx context.Context, env E, args A) error
	// Context, if set, adds to each call's context before anything else runs.
	Context func(context.Context) context.Context

	// Command is the tool's name in a shell. By default it is the group
	// and the rest of the name: "task add-tag" for clickup_task_add_tag.
	Command string
	// CommandColumns, if set, replace Columns in a shell.
	CommandColumns string
	// CommandArgs, if set, give the command a shape of its own. See [ConvertFrom].
	CommandArgs Conversion[A]
}

// Conversion turns a command's own arguments into the tool's.
type Conversion[A any] struct{ conversion }

type conversion struct {
	from    reflect.Type
	convert func(ctx context.Context, args any) (any, error)
}

// ConvertFrom is the Conversion from the args struct C.
func ConvertFrom[C, A any](convert func(context.Context, C) (A, error)) Conversion[A] {
	return Conversion[A]{conversion{reflect.TypeFor[C](), func(ctx context.Context, args any) (any, error) {
		converted, err := convert(ctx, *args.(*C))
		return &converted, err
	}}}
}

// Definition is a [Def] with any args struct.
type Definition[E any] interface {
	Bind(Provider[E]) Tool
}

// Bind makes tools of definitions.
func Bind[E any](provide Provider[E], defs ...Definition[E]) []Tool {
	tools := make([]Tool, len(defs))
	for i, def := range defs {
		tools[i] = def.Bind(provide)
	}
	return tools
}

// Bind makes a tool whose calls get their env from provide.
func (d Def[E, A]) Bind(provide Provider[E]) Tool {
	var handle func(context.Context, E, any) (Result, error)
	if run := d.Run; run != nil {
		handle = func(ctx context.Context, env E, args any) (Result, error) { return run(ctx, env, *args.(*A)) }
	}
	var prepare func(context.Context, E, any) error
	if own := d.Prepare; own != nil {
		prepare = func(ctx context.Context, env E, args any) error { return own(ctx, env, *args.(*A)) }
	}
	return declaration[E]{
		tool: Tool{
			Name: d.Name, Group: d.Group, Class: d.Class, Description: d.Description, Command: d.Command,
			Admin: d.Admin, Overwrites: d.Overwrites, KeepsToLists: d.KeepsToLists, Synonyms: d.Synonyms,
		},
		columns: d.Columns, commandColumns: d.CommandColumns, context: d.Context, args: reflect.TypeFor[A](), commandArgs: d.CommandArgs.conversion,
		prepare: prepare, handle: handle,
	}.bind(provide)
}

// declaration is a Def without its args type. Whatever is generic in that type is
// compiled again for every tool, which shows in a binary's size and memory.
type declaration[E any] struct {
	tool                    Tool
	columns, commandColumns string
	context                 func(context.Context) context.Context
	args                    reflect.Type
	commandArgs             conversion
	prepare                 func(ctx context.Context, env E, args any) error
	handle                  func(ctx context.Context, env E, args any) (Result, error)
}

func (d declaration[E]) bind(provide Provider[E]) Tool {
	run := func(ctx context.Context, args any, rows *Problems) (Result, error) {
		if d.context != nil {
			ctx = d.context(ctx)
		}
		env, err := provide(ctx)
		if err == nil && d.prepare != nil {
			err = d.prepare(ctx, env, args)
		}
		if err != nil {
			return Result{}, cmp.Or(rows.Err(), err)
		}
		if err := resolveAll(ctx, env, reflect.ValueOf(args).Elem(), rows); err != nil {
			return Result{}, err
		}
		return d.handle(ctx, env, args)
	}
	if d.handle == nil {
		run = nil
	}
	t := d.tool
	t.Command = cmp.Or(t.Command, commandName(t.Name, t.Group))
	t.form = &form{args: d.args, columns: d.columns, takesFields: t.Class == Read && d.columns != "", writes: t.Class != Read, run: run}
	t.command = &form{args: d.args, columns: cmp.Or(d.commandColumns, d.columns), shell: true, writes: t.Class != Read, run: run}
	if own := d.commandArgs; own.from != nil {
		t.command.args = own.from
		t.command.run = func(ctx context.Context, args any, rows *Problems) (Result, error) {
			if err := rows.Err(); err != nil {
				return Result{}, err
			}
			converted, err := own.convert(ctx, args)
			if err != nil {
				return Result{}, err
			}
			return run(ctx, converted, rows)
		}
	}
	return t
}

func commandName(name, group string) string {
	name = strings.ReplaceAll(name, "_", "-")
	if _, rest, found := strings.Cut(name, group+"-"); found {
		name = rest
	}
	return strings.TrimSpace(group + " " + name)
}

// Tool is a definition that is ready to be listed and called. It is safe for concurrent use.
type Tool struct {
	Name         string
	Group        string
	Class        Class
	Description  string
	Command      string
	Admin        bool
	Overwrites   bool
	KeepsToLists bool
	Synonyms     string

	form    *form
	command *form
	relay   *Relay // a pointer, so that tools stay comparable

	prewritten string // its schema, if UseSchemas gave it one
}

// InShell returns the tool as a command, with the command's arguments and columns.
func (t Tool) InShell() Tool {
	t.form, t.prewritten = t.command, ""
	return t
}

// Params returns the tool's arguments, in the order in which they were declared.
func (t Tool) Params() []Param { return slices.Clone(t.form.parameters()) }

// Columns returns the fields that the tool's rows have unless others are asked for.
func (t Tool) Columns() []string { return splitFields(t.form.columns) }

// Call decodes a JSON object of arguments, resolves them and runs the handler. A listing
// is fetched only as its result is written, so ctx must last until then.
func (t Tool) Call(ctx context.Context, arguments json.RawMessage) (Result, error) {
	ctx = notingForCaller(context.WithValue(ctx, formKey{}, t.form))
	params := t.form.parameters()
	if t.form.fault != nil {
		return Result{}, fmt.Errorf("tool %q: %w", t.Name, t.form.fault)
	}
	args, d := reflect.New(t.form.args), decoder{shell: t.form.shell, writes: t.form.writes}
	d.decode(params, arguments, args.Elem())
	if !d.problems.onlyInRows() { // bad rows wait, to be reported with the rows that do not resolve
		return Result{}, errorForCaller(ctx, d.problems.Err())
	}
	if t.relay != nil {
		result, err := (*t.relay)(context.WithValue(ctx, formKey{}, t.form), t.Name, arguments)
		result.fields = splitFields(d.fields...)
		return result, err
	}
	noteKept(ctx, params, d.kept)
	ctx = notingNames(ctx, t.Class)
	result, err := t.form.run(context.WithValue(ctx, classKey{}, t.Class), args.Interface(), &d.problems)
	if !result.OtherRows {
		result.Columns = append(t.Columns(), result.Columns...)
	}
	result.fields = splitFields(d.fields...)
	return result, errorForCaller(ctx, err)
}

// notingNames makes a call say what it took a phrase to mean. A write also says the full name wherever it was given only a part of one.
func notingNames(ctx context.Context, class Class) context.Context {
	tell := func(note string) { Notef(ctx, "%s", note) }
	if class == Read {
		return match.OnPhrase(ctx, tell)
	}
	return match.OnPartial(ctx, tell)
}

func splitFields(lists ...string) []string {
	var fields []string
	for field := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if field = strings.TrimSpace(field); field != "" {
			fields = append(fields, field)
		}
	}
	return fields
}
