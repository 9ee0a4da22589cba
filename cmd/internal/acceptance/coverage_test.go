package acceptance

import (
	"flag"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/worktools"
)

// exercised is each tool and command line that has succeeded in some test.
var exercised coverage

type coverage struct{ tools, commands sync.Map }

func (c *coverage) tool(name string) { c.tools.Store(name, true) }

func (c *coverage) command(args []string) { c.commands.Store(" "+strings.Join(args, " ")+" ", true) }

func (c *coverage) missing() (names []string) {
	a := app.New(app.Process{})
	for _, t := range slices.Concat(clickuptools.Tools(a.Session), worktools.Tools(a.Board)) {
		if _, called := c.tools.Load(t.Name); !called {
			names = append(names, "the tool "+t.Name)
		}
	}
	for _, t := range cli.Commands(a) {
		ran := false
		for line := range c.commands.Range {
			ran = ran || strings.Contains(line.(string), " "+t.Command+" ") && !strings.Contains(line.(string), "help ")
		}
		if !ran {
			names = append(names, "the command "+t.Command)
		}
	}
	return names
}

func ranEveryTest() bool {
	return !testing.Short() && !slices.ContainsFunc([]string{"test.run", "test.skip", "test.list"}, func(name string) bool {
		return flag.Lookup(name).Value.String() != ""
	})
}
