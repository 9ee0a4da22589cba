package moduletest

import (
	"go/token"
	"go/types"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// checked holds the packages that are type-checked so far, by import path.
type checked map[string]*types.Package

func (c checked) Import(path string) (*types.Package, error) {
	if found := c[path]; found != nil {
		return found, nil
	}
	if vendored := c["vendor/"+path]; vendored != nil { // by the standard library
		return vendored, nil
	}
	return nil, os.ErrNotExist
}

// This finds what a cross-compile would, in seconds and not minutes.
func TestTheModuleTypeChecksForOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every dependency")
	}
	for system, arch := range map[string]string{"darwin": "arm64", "windows": "amd64"} {
		t.Run(system, func(t *testing.T) {
			t.Parallel()
			done, fset, sizes := checked{"unsafe": types.Unsafe}, token.NewFileSet(), types.SizesFor("gc", arch)
			for _, p := range list(t, []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}, "-deps") {
				if done[p.Path] != nil {
					continue
				}
				config := types.Config{Importer: done, Sizes: sizes, IgnoreFuncBodies: !strings.HasPrefix(p.Path, module)}
				var err error
				done[p.Path], err = config.Check(p.Path, fset, p.parse(t, fset, p.GoFiles), nil)
				require.NoError(t, err)
			}
		})
	}
}
