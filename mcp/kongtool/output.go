package kongtool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/itchyny/gojq"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Output is the flags that say how to print a result. Embed it in a kong grammar.
type Output struct {
	Format   compact.Format `name:"output" placeholder:"FORMAT" help:"table (the default), json, json-compact, csv or dense."`
	Fields   []string       `placeholder:"KEY" help:"Columns to show. A dotted path reaches nested values, and KEY? is left out when empty."`
	NoHeader bool           `help:"Leave out the header of a table or CSV."`
	Quiet    bool           `short:"q" help:"Print only ids."`
	JQ       string         `name:"jq" placeholder:"FILTER" help:"Pass the JSON output through a jq filter. Strings print bare."`
	// Width is what a table must fit. Zero never cuts.
	Width int `kong:"-"`
}

// Validate finds a mistake in the flags before a command has changed anything. Kong calls it.
func (o Output) Validate() error {
	switch o.Format {
	case "", compact.JSON, compact.JSONCompact:
	case compact.Table, compact.CSV, compact.Dense:
		if o.JQ != "" {
			return fmt.Errorf("--jq reads JSON, not %s: leave out --output", o.Format)
		}
	default:
		return fmt.Errorf("the output %q is not one of: table, json, json-compact, csv, dense", o.Format)
	}
	if o.JQ == "" {
		return nil
	}
	if o.Quiet {
		return errors.New("--jq and --quiet cannot be given together: choose one")
	}
	_, err := o.filter()
	return err
}

func (o Output) filter() (*gojq.Code, error) {
	query, err := gojq.Parse(o.JQ)
	var code *gojq.Code
	if err == nil {
		code, err = gojq.Compile(query)
	}
	if err != nil {
		return nil, fmt.Errorf("--jq %q: %w", o.JQ, err)
	}
	return code, nil
}

// Print writes a result as the flags say.
func (o Output) Print(ctx context.Context, w io.Writer, result tool.Result) error {
	opts := compact.Options{Format: cmp.Or(o.Format, compact.Table), Fields: o.Fields, NoHeader: o.NoHeader, Width: o.Width}
	if o.Quiet {
		opts.Format = compact.IDs
	}
	if o.JQ == "" {
		return result.Print(ctx, w, opts)
	}
	if opts.Format != compact.JSONCompact || result.Rows == nil {
		opts.Format = compact.JSON
	}
	var whole bytes.Buffer
	if err := result.Print(ctx, &whole, opts); err != nil || whole.Len() == 0 { // a command may have printed its rows itself
		return err
	}
	return o.printFiltered(ctx, w, &whole)
}

func (o Output) printFiltered(ctx context.Context, w io.Writer, whole io.Reader) error {
	var input any
	decoder := json.NewDecoder(whole)
	decoder.UseNumber() // long ids do not survive a float
	code, err := o.filter()
	if err = cmp.Or(err, decoder.Decode(&input)); err != nil {
		return err
	}
	for results := code.RunWithContext(ctx, input); ; {
		value, more := results.Next()
		if !more {
			return nil
		}
		switch value := value.(type) {
		case error:
			return fmt.Errorf("the command ran, but --jq failed on its output: %w", value)
		case string:
			_, err = fmt.Fprintln(w, compact.Printable(value))
		default:
			encoded, _ := gojq.Marshal(value) // fails only for types that jq cannot produce
			_, err = fmt.Fprintln(w, compact.Printable(string(encoded)))
		}
		if err != nil {
			return err
		}
	}
}
