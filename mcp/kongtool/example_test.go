package kongtool_test

import (
	"context"
	"log"
	"os"

	"github.com/alecthomas/kong"

	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func Example() {
	type findArgs struct {
		Shelf string `json:"shelf_id" required:"" help:"Where to look"`
	}
	type item struct {
		Name  string `json:"name"`
		Shelf string `json:"shelf"`
	}
	find := tool.Def[struct{}, findArgs]{
		Name: "stock_find", Group: "stock", Class: tool.Read, Columns: "name,shelf",
		Run: func(_ context.Context, _ struct{}, args findArgs) (tool.Result, error) {
			return tool.RowsOf(item{"pens", args.Shelf}, item{"paper, A4", args.Shelf})
		},
	}.Bind(tool.Constant(struct{}{}))

	args := []string{"stock", "find", "--shelf", "B2", "--output", "csv"}
	commands := kongtool.Commands{Tools: []tool.Tool{find}}
	var flags struct{ kongtool.Output }
	parsed, err := kong.Must(&flags, commands.Options(args)...).Parse(args)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	result, err := commands.Call(ctx, parsed)
	if err == nil {
		err = flags.Print(ctx, os.Stdout, result)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// name,shelf
	// pens,B2
	// "paper, A4",B2
}
