package boardcmd

import (
	"context"
	"io"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/internal/atomicfile"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

type ownerArgs struct {
	Owner string `json:"owner" help:"The owner's name"`
	Email string `json:"email" help:"The owner's email"`
}

type initArgs struct {
	Name string `json:"name" help:"The workspace's name"`
	ownerArgs
}

var initBoard = app.Command[initArgs]{
	Name: "init", Class: tool.Write,
	Description: `Make a workspace with a list "Agent queue" and a wiki. Safe to repeat.`,
	Run: func(ctx context.Context, a *app.App, args initArgs) (tool.Result, error) {
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		w, created, err := store.Init(ctx, sqlboard.NewWorkspace{Name: args.Name, OwnerName: args.Owner, OwnerEmail: args.Email})
		if err != nil {
			return tool.Result{}, err
		}
		result := tool.Messagef(`Created the workspace %q, with the list "Agent queue" (AQ) and a wiki.`, w.Name)
		if !created {
			result = tool.Messagef("The board already has the workspace %q, so nothing was created.", w.Name)
			if args != (initArgs{}) {
				tool.Notef(ctx, "--name, --owner and --email apply only to an empty board. For another workspace, use `board workspace add`.")
			}
		}
		return result.With("id", w.ID).With("created", created), makeDefault(ctx, a)
	},
}

// makeDefault leaves a user who has ClickUp on ClickUp.
func makeDefault(ctx context.Context, a *app.App) error {
	if a.Settings.DB != "" {
		tool.Notef(ctx, "The database is not saved in the config: keep giving --db, or set CLICKUP_DB.")
	}
	switch {
	case a.Config.Defaults.Backend.String() == app.Board:
		return nil
	case a.Settings.Token != "" || len(a.Paths.Global) == 0:
		tool.Notef(ctx, "To use the board with the work tools, add --backend board.")
		return nil
	}
	path, err := a.SaveConfig(config.Setting{Table: "defaults", Key: "backend", Value: app.Board})
	if err == nil {
		tool.Notef(ctx, "The work tools now use the board, as saved in %s.", path)
	}
	return err
}

type exportArgs struct {
	File string `json:"file" help:"Write to this file, whole or not at all, in place of stdout"`
}

var export = app.Command[exportArgs]{
	Name: "export", Class: tool.Read,
	Description: "Write the whole board as JSON.",
	Run: func(ctx context.Context, a *app.App, args exportArgs) (tool.Result, error) {
		if args.File == "" {
			if err := a.RefuseOutputFlags(); err != nil {
				return tool.Result{}, err
			}
		}
		store, err := a.Store(ctx)
		switch {
		case err != nil:
			return tool.Result{}, err
		case args.File == "":
			return tool.Result{}, store.Export(ctx, a.Stdout)
		}
		err = atomicfile.Stream(a.Path(args.File), 0o600, func(w io.Writer) error { return store.Export(ctx, w) })
		return done(err, "Exported to %s", args.File)
	},
}

func workspaceRow(w sqlboard.Workspace) named { return named{w.ID, w.Name} }

var workspaceList = app.Command[noArgs]{
	Name: "workspace list", Class: tool.Read, Columns: "id,name",
	Description: "List the workspaces. The first is used unless --workspace names another.",
	Run: func(ctx context.Context, a *app.App, _ noArgs) (tool.Result, error) {
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		workspaces, err := store.Workspaces(ctx)
		return rows(workspaces, err, workspaceRow)
	},
}

type nameArgs struct {
	Name string `json:"name" required:"" cli:"<NAME>" help:"Its name"`
}

type workspaceAddArgs struct {
	nameArgs
	ownerArgs
}

var workspaceAdd = app.Command[workspaceAddArgs]{
	Name: "workspace add", Class: tool.Write, Columns: "id,name",
	Description: "Add an empty workspace, which shares nothing with the others.",
	Run: func(ctx context.Context, a *app.App, args workspaceAddArgs) (tool.Result, error) {
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		w, err := store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: args.Name, OwnerName: args.Owner, OwnerEmail: args.Email})
		return one(w, err, workspaceRow)
	},
}
