// Package config reads and writes clickup-cli's TOML files.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Config is what the files say. It has no API URL and no database on purpose:
// a cloned repository's file could then collect its readers' tokens.
type Config struct {
	Auth struct {
		Token Text `toml:"token"`
	} `toml:"auth"`
	Defaults struct {
		WorkspaceID  Text `toml:"workspace_id"`
		Output       Text `toml:"output"`
		Timezone     Text `toml:"timezone"`
		Backend      Text `toml:"backend"`
		SprintFolder Text `toml:"sprint_folder"`
	} `toml:"defaults"`
	Git struct {
		Enabled *bool `toml:"enabled"`
		Verbose *bool `toml:"verbose"`
	} `toml:"git"`
	Queue Queue `toml:"queue"`
	// Lists are keyed by name or id.
	Lists map[string]Statuses `toml:"lists"`
	// OwnLists are the Lists from before a project's file. Only the board can tell whether that file skips a review, so it gets both.
	OwnLists map[string]Statuses `toml:"-"`

	// Files are those that were read, the winning one last.
	Files []string `toml:"-"`
	// Warnings name the keys that mean nothing.
	Warnings []string `toml:"-"`
}

// Queue is how tasks are handed out.
type Queue struct {
	TrustedCreators Texts `toml:"trusted_creators"`
	AITeammates     Texts `toml:"ai_teammates"`
	Wikis           Texts `toml:"wikis"`
	Lease           Text  `toml:"lease"`
	Backoff         Text  `toml:"backoff"`
	Parents         Text  `toml:"parents"`
	Takeover        *bool `toml:"takeover"`
	MaxAttempts     int   `toml:"max_attempts"`
}

// Statuses says what a ClickUp list's statuses mean to the queue.
type Statuses struct {
	Backlog    Texts `toml:"backlog"`
	Todo       Texts `toml:"todo"`
	InProgress Texts `toml:"in_progress"`
	Done       Texts `toml:"done"`
	CompleteTo Text  `toml:"complete_to"`
}

// Text is a string or a bare number, less stray spaces. An empty one does not override an earlier file's.
type Text struct{ value string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Text) UnmarshalText(text []byte) error {
	t.value = cmp.Or(strings.TrimSpace(string(text)), t.value)
	return nil
}

func (t Text) String() string { return t.value }

// LacksUnit reports whether the text is a bare number other than zero. As a length of time, it could be seconds or hours.
func (t Text) LacksUnit() bool {
	number, err := strconv.ParseFloat(t.value, 64)
	return err == nil && number != 0
}

// Texts is an array of [Text], or a lone one.
type Texts []Text

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Texts) UnmarshalText(text []byte) error {
	*t = Texts{{strings.TrimSpace(string(text))}}
	return nil
}

// Strings returns the texts.
func (t Texts) Strings() []string {
	var values []string
	for _, text := range t {
		values = append(values, text.value)
	}
	return values
}

// Load merges the files that exist, key by key. A later one wins, but a [ProjectFile] cannot loosen a guard.
func Load(paths ...string) (Config, error) {
	var c Config
	for _, path := range paths {
		text, err := readText(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		own := c.guards()
		if err == nil {
			err = c.decode(path, text)
		}
		if err != nil {
			return Config{}, err
		}
		if filepath.Base(path) == ProjectFile {
			c.keep(own, path)
		}
		c.Files = append(c.Files, path)
	}
	return c, nil
}

func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the config: %w", err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

func (c *Config) decode(path string, text []byte) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s line %d: %s is not a setting, and has no effect", path, line, hideSecrets(strings.Join(e.Key(), "."))))
		}
		return nil
	}
	if err == nil {
		return nil
	}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		path += fmt.Sprintf(" line %d", line)
	}
	// The error is not wrapped, since the original quotes the file.
	switch message := err.Error(); {
	case strings.HasSuffix(message, "of type int"):
		return fmt.Errorf("%s: write a whole number, without quotes", path)
	case strings.HasSuffix(message, "bool"):
		return fmt.Errorf("%s: write true or false, without quotes", path)
	}
	return fmt.Errorf(`%s: %s; write each setting once, as name = "value" with straight quotes, under its [table]`,
		path, hideSecrets(strings.TrimPrefix(err.Error(), "toml: ")))
}

// hideSecrets blanks every word that could be part of a token.
func hideSecrets(message string) string {
	return regexp.MustCompile(`pk_\w*|\w*\d\w{4,}|\w{4,}\d\w*`).ReplaceAllString(message, "…")
}
