package app

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Process is all that a run takes from outside. Tests supply their own.
type Process struct {
	Name           string // what the binary is called
	Program        string // the path that it was started by, which may be a link of another name
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Environ        []string
	Dir            string
}

// LookupEnv is [os.LookupEnv] over Environ.
func (p Process) LookupEnv(name string) (string, bool) {
	for _, entry := range slices.Backward(p.Environ) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Getenv returns a variable less stray spaces, or "" if it is unset.
func (p Process) Getenv(name string) string {
	value, _ := p.LookupEnv(name)
	return strings.TrimSpace(value)
}

// Path returns where a path that the user gave leads.
func (p Process) Path(path string) string {
	// MCP hosts start a server with no shell to expand the tilde.
	if rest, ok := strings.CutPrefix(path, "~/"); ok && p.Getenv("HOME") != "" {
		return filepath.Join(p.Getenv("HOME"), rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// ReadFile reads a file that the user named, or stdin for "-".
func (p Process) ReadFile(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(p.Stdin)
	}
	return os.ReadFile(p.Path(path))
}

// TerminalWidth returns the width of the terminal behind a stream, or 0 if it is not one.
func TerminalWidth(stream any) int {
	file, ok := stream.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0 for anything else
	return width
}
