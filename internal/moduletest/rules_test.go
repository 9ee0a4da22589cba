package moduletest

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/clickcrew/clickcrew/"

// pkg is a package as go list describes it.
type pkg struct {
	Path                               string `json:"ImportPath"`
	Dir                                string
	Imports, Deps                      []string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

// packages lists ours, with the module's path left out of Path.
func packages(t *testing.T) []pkg {
	all := list(t, nil)
	for i := range all {
		all[i].Path = strings.TrimPrefix(all[i].Path, module)
	}
	return all
}

func list(t *testing.T, env []string, flags ...string) (all []pkg) {
	cmd := exec.Command("go", slices.Concat([]string{"list", "-json"}, flags, []string{module + "..."})...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	require.NoError(t, err)
	for listed := json.NewDecoder(bytes.NewReader(out)); listed.More(); {
		var p pkg
		require.NoError(t, listed.Decode(&p))
		all = append(all, p)
	}
	require.NotEmpty(t, all)
	return all
}

func (p pkg) under(dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(p.Path+"/", dir+"/") })
}

func (p pkg) isPublic() bool {
	return !p.under("cmd", "examples") && !strings.Contains(p.Path, "internal/")
}

func (p pkg) parse(t *testing.T, fset *token.FileSet, names ...[]string) (files []*ast.File) {
	for _, name := range slices.Concat(names...) {
		file, err := parser.ParseFile(fset, filepath.Join(p.Dir, name), nil, parser.ParseComments)
		require.NoError(t, err)
		files = append(files, file)
	}
	return files
}

func TestImportsRunOneWay(t *testing.T) {
	layers := [][]string{
		{"pagination", "compact", "mcp/token"},
		{"clickup", "clickup/resolve", "clickup/richtext", "clickup/search", "clickup/mirror", "clickup/tasksearch", "clickup/report", "clickup/clickuptest", "taskqueue", "taskqueue/plan", "taskqueue/importer", "taskqueue/crew/journal"},
		{"taskqueue/clickupbatch", "taskqueue/clickupboard", "taskqueue/sqlboard", "taskqueue/sqlite", "taskqueue/postgres", "taskqueue/queuetest"},
		{"taskqueue/crew", "taskqueue/crew/agents"},
		{"mcp", "mcp/tool", "mcp/kongtool", "mcp/clickuptools", "mcp/worktools", "mcp/crewtools"},
		{"taskqueue/console"}, // last, so that no other package can import it
	}
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, strings.TrimPrefix(path, module)) })
	}
	for _, p := range packages(t) {
		if !p.isPublic() {
			continue
		}
		require.NotEqual(t, -1, layerOf(p.Path), "give %s a layer", p.Path)
		for _, dep := range p.Deps {
			assert.LessOrEqual(t, layerOf(dep), layerOf(p.Path), "%s links %s", p.Path, dep)
		}
	}
}

func TestAPackageLinksOnlyWhatItsUsersNeed(t *testing.T) {
	const thirdParty, sdk, kong, pgx, sqlite, resty = ".", "modelcontextprotocol", "alecthomas/kong", "jackc/", "modernc.org", "go-resty"
	forbidden := map[string][]string{
		"pagination":             {thirdParty},
		"taskqueue":              {thirdParty},
		"mcp/token":              {thirdParty},
		"clickup":                {sdk, kong, pgx, sqlite},
		"clickup/clickuptest":    {sdk, kong, pgx, sqlite},
		"taskqueue/clickupboard": {sdk, kong, pgx, sqlite},
		"clickup/mirror":         {sdk, kong, pgx},
		"taskqueue/sqlite":       {sdk, kong, pgx, resty},
		"taskqueue/postgres":     {sdk, kong, sqlite, resty},
		"mcp":                    {resty, kong, pgx, sqlite},
		"taskqueue/console":      {sdk, kong, pgx, sqlite, resty},
		"mcp/worktools":          {sdk, kong, pgx, sqlite},
		"mcp/clickuptools":       {sdk, kong, pgx, sqlite},
		"cmd/clickup-cli":        {"testify", "libopenapi", "tiktoken"},
	}
	for _, p := range packages(t) {
		for _, dep := range p.Deps {
			host, _, _ := strings.Cut(dep, "/")
			if strings.HasPrefix(dep, module) || !strings.Contains(host, ".") {
				continue
			}
			for _, part := range forbidden[p.Path] {
				assert.NotContains(t, dep, part, "%s links it", p.Path)
			}
		}
		delete(forbidden, p.Path)
	}
	require.Empty(t, forbidden, "no such packages")
}

func TestLibrariesLeaveTheProcessAlone(t *testing.T) {
	outside := strings.Fields(`os.Getenv os.LookupEnv os.Environ os.Args os.Stdin os.Stdout os.Stderr os.Exit os.UserHomeDir
		fmt.Print fmt.Printf fmt.Println log.Print log.Printf log.Println log.Fatal slog.Default slog.Info slog.Warn slog.Error`)
	for _, p := range packages(t) {
		if p.under("cmd", "examples", "internal/reftest", "taskqueue/internal/storetest") {
			continue
		}
		for _, file := range p.parse(t, token.NewFileSet(), p.GoFiles) {
			for node := range ast.Preorder(file) {
				if selector, ok := node.(*ast.SelectorExpr); ok {
					if from, ok := selector.X.(*ast.Ident); ok {
						assert.NotContains(t, outside, from.Name+"."+selector.Sel.Name, p.Path)
					}
				}
			}
		}
	}
}

func TestEveryPublicPackageHasAnExampleWithCheckedOutput(t *testing.T) {
	for _, p := range packages(t) {
		examples := doc.Examples(p.parse(t, token.NewFileSet(), p.TestGoFiles, p.XTestGoFiles)...)
		if p.Path == "taskqueue/postgres" { // its example needs a server
			assert.NotEmpty(t, examples)
		} else if p.isPublic() {
			assert.True(t, slices.ContainsFunc(examples, func(e *doc.Example) bool { return e.Output != "" }), p.Path)
		}
	}
}

func TestEachExampleProgramIsShortAndTested(t *testing.T) {
	for _, p := range packages(t) {
		if p.under("examples") {
			require.Equal(t, []string{"main.go"}, p.GoFiles, p.Path)
			source, err := os.ReadFile(filepath.Join(p.Dir, "main.go"))
			require.NoError(t, err)
			assert.Less(t, bytes.Count(source, []byte("\n")), 100, p.Path)
			assert.NotEmpty(t, p.TestGoFiles, p.Path)
		}
	}
}
