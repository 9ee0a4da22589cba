package config

import (
	"cmp"
	"os"
	"path/filepath"
)

const (
	appDir = "clickup-cli"
	// ProjectFile is the name of a project's own config file.
	ProjectFile = ".clickup.toml"
)

// Paths are where a user's files live. Each is empty when there is no home directory to put it in.
type Paths struct {
	// Global are the user's config files. The last one wins, and is the one that is written.
	Global []string
	State  string // a directory, for the database
	Cache  string // a directory, for names
}

// UserPaths follows the conventions of goos.
func UserPaths(goos string, getenv func(string) string) Paths {
	under := func(base string, parts ...string) string {
		if !filepath.IsAbs(base) { // a relative one would differ with the working directory
			return ""
		}
		return filepath.Join(append([]string{base}, parts...)...)
	}
	home := getenv("HOME")
	configDirs := []string{cmp.Or(under(getenv("XDG_CONFIG_HOME")), under(home, ".config"))}
	state, cache := under(home, ".local", "state"), under(home, ".cache")
	switch goos {
	case "darwin":
		state, cache = under(home, "Library", "Application Support"), under(home, "Library", "Caches")
		configDirs = append(configDirs, state)
	case "windows":
		state, cache = getenv("LOCALAPPDATA"), getenv("LOCALAPPDATA")
		configDirs = []string{getenv("APPDATA")}
	}
	paths := Paths{
		State: cmp.Or(under(getenv("XDG_STATE_HOME"), appDir), under(state, appDir)),
		Cache: cmp.Or(under(getenv("XDG_CACHE_HOME"), appDir), under(cache, appDir)),
	}
	for _, dir := range configDirs {
		if file := under(dir, appDir, "config.toml"); file != "" {
			paths.Global = append(paths.Global, file)
		}
	}
	return paths
}

// Project returns the nearest project file in dir or above it, or "".
func Project(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, ProjectFile)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
