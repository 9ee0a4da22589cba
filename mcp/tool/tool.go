// Package tool declares a tool once, as data, for an MCP server and a command line alike.
//
// A [Def] is an args struct, a handler, and a few facts. The JSON schema, the lenient
// decoding of arguments, the command with its flags, and the reference docs are all
// derived from it. Each field of the args struct is described by its tags:
//
//	json:"list_id"    the argument's name
//	help:"…"          its description; a type with a Help method supplies a default
//	required:""       it must be given, and not empty
//	enum:"a,b"        its values, matched in any case
//	min:"1"           its least value
//	xor:"scope"       at most one argument of that group; with required, exactly one
//	cli:"type,kind"   its flag and other spellings; by default --list for list_id
//	cli:"<ID>"        it is a positional argument, in field order
//	cli:"-", mcp:"-"  it is left out of the command, or out of the tool
//	file:""           on the command line, @path and @- read it from a file or stdin
//	verbatim:""       its items may be empty, as a program's arguments may
//	fallback:"task"   on the command line, where it comes from when it is left out
//
// A pointer tells "not given" from a zero value. Embedded structs share arguments.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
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
	Run   func(ctx context.Context, env E, args A) (Result, error)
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

// Resolver is an argument type that turns what a person said into what a handler needs,
// such as a name into an id. All of a call's arguments but nil pointers are resolved, in
// field order, before its handler runs, so a bad name changes nothing.
type Resolver[E any] interface {
	Resolve(ctx context.Context, env E) error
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
	handle := d.Run
	return declaration[E]{
		tool:    Tool{Name: d.Name, Group: d.Group, Class: d.Class, Description: d.Description, Command: d.Command, Admin: d.Admin},
		columns: d.Columns, commandColumns: d.CommandColumns, context: d.Context, args: reflect.TypeFor[A](), commandArgs: d.CommandArgs.conversion,
		handle: func(ctx context.Context, env E, args any) (Result, error) { return handle(ctx, env, *args.(*A)) },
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
	handle                  func(ctx context.Context, env E, args any) (Result, error)
}

func (d declaration[E]) bind(provide Provider[E]) Tool {
	run := func(ctx context.Context, args any) (Result, error) {
		if d.context != nil {
			ctx = d.context(ctx)
		}
		env, err := provide(ctx)
		if err == nil {
			err = resolveAll(ctx, env, reflect.ValueOf(args).Elem())
		}
		if err != nil {
			return Result{}, err
		}
		return d.handle(ctx, env, args)
	}
	t := d.tool
	t.Command = cmp.Or(t.Command, commandName(t.Name, t.Group))
	t.form = &form{args: d.args, columns: d.columns, takesFields: t.Class == Read && d.columns != "", run: run}
	t.command = &form{args: d.args, columns: cmp.Or(d.commandColumns, d.columns), shell: true, run: run}
	if own := d.commandArgs; own.from != nil {
		t.command.args = own.from
		t.command.run = func(ctx context.Context, args any) (Result, error) {
			converted, err := own.convert(ctx, args)
			if err != nil {
				return Result{}, err
			}
			return run(ctx, converted)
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

func resolveAll[E any](ctx context.Context, env E, v reflect.Value) error {
	if v = reflect.Indirect(v); !v.IsValid() {
		return nil
	}
	if v.CanInterface() {
		if resolver, ok := v.Addr().Interface().(Resolver[E]); ok {
			return resolver.Resolve(ctx, env)
		}
	}
	var err error
	switch v.Kind() {
	case reflect.Slice:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = resolveAll(ctx, env, v.Index(i))
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous {
				err = resolveAll(ctx, env, v.Field(i))
			}
		}
	}
	return err
}

// Tool is a definition that is ready to be listed and called. It is safe for concurrent use.
type Tool struct {
	Name        string
	Group       string
	Class       Class
	Description string
	Command     string
	Admin       bool

	form    *form
	command *form
}

// form is a tool as one kind of caller sees it: a model, or a shell.
type form struct {
	args        reflect.Type
	columns     string
	shell       bool
	takesFields bool
	run         func(ctx context.Context, args any) (Result, error)

	// Reflection waits for first use, since one command must not pay for all the others.
	once   sync.Once
	params []Param
}

// InShell returns the tool as a command, with the command's arguments and columns.
func (t Tool) InShell() Tool {
	t.form = t.command
	return t
}

// Params returns the tool's arguments, in the order in which they were declared.
func (t Tool) Params() []Param { return slices.Clone(t.form.parameters()) }

func (f *form) parameters() []Param {
	f.once.Do(func() {
		f.params = paramsOf(f.args, f.shell)
		if f.takesFields {
			f.params = append(f.params, fieldsParam())
		}
	})
	return f.params
}

// Columns returns the fields that the tool's rows have unless others are asked for.
func (t Tool) Columns() []string { return splitFields(t.form.columns) }

// Call decodes a JSON object of arguments, resolves them and runs the handler. A listing
// is fetched only as its result is written, so ctx must last until then.
func (t Tool) Call(ctx context.Context, arguments json.RawMessage) (Result, error) {
	args := reflect.New(t.form.args)
	fields, err := decodeArgs(t.Params(), arguments, args.Elem())
	if err != nil {
		return Result{}, err
	}
	ctx = context.WithValue(ctx, formKey{}, t.form)
	result, err := t.form.run(context.WithValue(ctx, classKey{}, t.Class), args.Interface())
	result.Columns = append(t.Columns(), result.Columns...)
	result.fields = splitFields(fields...)
	return result, err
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
