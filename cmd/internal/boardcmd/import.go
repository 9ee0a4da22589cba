package boardcmd

import (
	"cmp"
	"context"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type importArgs struct {
	Word string `json:"export" required:"" xor:"file" cli:"<FILE>" help:"What board export wrote, or - for stdin"`
	Flag string `json:"file" required:"" xor:"file" help:"The same as <FILE>"`
}

var importBoard = app.Command[importArgs]{
	Name: "import", Class: tool.Write,
	Description: "Restore a board export, whole, into an empty database.",
	Run: func(ctx context.Context, a *app.App, args importArgs) (tool.Result, error) {
		file, err := a.OpenInput(cmp.Or(args.Word, args.Flag))
		if err != nil {
			return tool.Result{}, err
		}
		defer file.Close()
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		n, err := store.Import(ctx, file)
		if err != nil {
			return tool.Result{}, err
		}
		tool.Notef(ctx, "An export has no tokens, and no logs of attempts. Create the tokens again with `token create`.")
		if n.Held > 0 {
			tool.Notef(ctx, "Held tasks: %d. Their claims have new ids, so complete each without its claim id, or `work requeue` it.", n.Held)
		}
		return tool.Messagef("Imported the board. Workspaces: %d, lists: %d, tasks: %d, wiki pages: %d.", n.Workspaces, n.Lists, n.Tasks, n.Pages).
			With("tasks", n.Tasks), nil
	},
}
