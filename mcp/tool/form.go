package tool

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/invopop/jsonschema"
)

// form is a tool as one kind of caller sees it: a model, or a shell.
type form struct {
	args        reflect.Type
	columns     string
	shell       bool
	takesFields bool
	writes      bool
	// run is given the problems that decoding found in rows. It is nil for a Def without a handler.
	run func(ctx context.Context, args any, rows *Problems) (Result, error)

	// Reflection waits for first use, since one command must not pay for all the others.
	once     sync.Once
	params   []Param
	schema   *jsonschema.Schema
	fault    error
	untagged error
}

func (f *form) parameters() []Param {
	f.inspect()
	return f.params
}

func (f *form) inspect() {
	f.once.Do(func() {
		if f.args.Kind() != reflect.Struct {
			f.fault = fmt.Errorf("its arguments must be a struct, not a %s", f.args)
			return
		}
		var in inspection
		f.params, f.schema = in.object(f.args, f.shell)
		if f.fault, f.untagged = errors.Join(in.faults...), errors.Join(in.untagged...); f.fault != nil {
			return
		}
		if f.takesFields && indexOf(f.params, "fields") < 0 {
			f.add(addedParam("fields", "Columns", nil))
		}
		if p, wanted := clearParam(f.params, f.shell); wanted && f.writes {
			f.add(p)
		}
	})
}

func (f *form) add(p Param) {
	f.params = append(f.params, p)
	f.schema.Properties.Set(p.Name, p.schema)
}

// Validate finds the mistakes in a tool's definition, such as a missing class, a field
// without a json tag, or an argument whose schema some hosts refuse. Its error names the tool.
func (t Tool) Validate() error {
	var err error
	switch {
	case t.form == nil:
		err = errors.New("it has no definition: make it with tool.Def and Bind")
	case t.Name == "":
		err = fmt.Errorf("it has no Name; its arguments are %s", t.form.args)
	case !slices.Contains([]Class{Read, Write, Destructive}, t.Class):
		err = fmt.Errorf("its Class is %q: choose tool.Read, tool.Write or tool.Destructive", t.Class)
	case t.form.run == nil:
		err = errors.New("it has no Run")
	case t.prewritten == "": // WriteSchemas has checked the arguments of any other
		t.form.inspect()
		err = errors.Join(t.form.fault, t.form.untagged)
	}
	if err != nil {
		return fmt.Errorf("tool %q: %w", t.Name, err)
	}
	return nil
}
