package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/atomicfile"
)

// Setting is one key's new value.
type Setting struct{ Table, Key, Value string }

// Save changes settings in a file and keeps the rest of it, comments included.
// The file is written atomically, for its owner only, and never if it cannot be parsed.
func Save(path string, settings ...Setting) error {
	data, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := new(Config).decode(path, data); err != nil {
		return err
	}
	var lines []string
	for line := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	for _, s := range settings {
		lines = s.applyTo(lines)
	}
	text := []byte(strings.Join(lines, "\n") + "\n")
	if new(Config).decode(path, text) != nil {
		return fmt.Errorf("%s has dotted keys or inline tables, so it was left as it is: write them as [auth] and [defaults] tables and try again", path)
	}
	return atomicfile.Write(path, text, 0o600)
}

func (s Setting) applyTo(lines []string) []string {
	quoted, _ := json.Marshal(s.Value) // a JSON string is a TOML one
	assignment := s.Key + " = " + string(quoted)
	header := slices.IndexFunc(lines, regexp.MustCompile(`(?i)^\s*\[\s*`+s.Table+`\s*\]`).MatchString)
	if header < 0 {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		return append(lines, "["+s.Table+"]", assignment)
	}
	key := regexp.MustCompile(`(?i)^\s*["']?` + s.Key + `["']?\s*=[^#]*?(\s*#.*)?$`)
	for i := header + 1; i < len(lines) && !strings.HasPrefix(strings.TrimSpace(lines[i]), "["); i++ {
		if found := key.FindStringSubmatch(lines[i]); found != nil {
			lines[i] = assignment + found[1]
			return lines
		}
	}
	return slices.Insert(lines, header+1, assignment)
}
