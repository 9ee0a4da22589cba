package app

import (
	"io"
	"os"
)

// OpenInput opens a file that was named on the command line. "-" is stdin.
func (a *App) OpenInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(a.Stdin), nil
	}
	return os.Open(a.Path(name))
}
