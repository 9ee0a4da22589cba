package kongtool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// arguments reads what kong parsed into the struct of structType. Each is a string or a slice of them.
func (c Commands) arguments(ctx context.Context, params []tool.Param, parsed reflect.Value) (map[string]any, error) {
	typed := make([][]string, len(params))
	for i := range params {
		switch held := parsed.Field(i).Interface().(type) {
		case []string:
			typed[i] = held
		case repeated:
			typed[i] = held
		case single:
			typed[i] = held.given
		case toggle:
			typed[i] = held.given
		}
	}
	arguments := map[string]any{}
	for i, p := range params {
		values, err := c.complete(ctx, p, typed[i], rivalGiven(params, typed, p))
		switch {
		case err != nil:
			return nil, err
		case slices.ContainsFunc(values, func(v string) bool { return !utf8.ValidString(v) }):
			return nil, fmt.Errorf("the %s is not UTF-8 text: save or convert it as UTF-8", p.Name)
		case len(values) == 0:
		case p.Type == "array" && p.File && len(values) == 1:
			if err := checkArray(values[0]); err != nil {
				return nil, fmt.Errorf("the %s are not a JSON array: %w", p.Name, err)
			}
			arguments[p.Name] = values[0] // a file may hold the whole array
		case p.Type == "array":
			arguments[p.Name] = values
		default:
			arguments[p.Name] = values[0]
		}
	}
	return arguments, nil
}

// checkArray says on which line a text that begins as a JSON array goes wrong.
func checkArray(text string) error {
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		return nil
	}
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	return err
}

func rivalGiven(params []tool.Param, typed [][]string, p tool.Param) bool {
	for i, other := range params {
		if p.Xor != "" && other.Xor == p.Xor && len(typed[i]) > 0 {
			return true
		}
	}
	return false
}

func (c Commands) complete(ctx context.Context, p tool.Param, values []string, rivalGiven bool) ([]string, error) {
	switch {
	case len(values) == 0 && p.Fallback != "" && c.Fallback != nil && !rivalGiven:
		value, err := c.Fallback(ctx, p.Fallback)
		if value == "" {
			return nil, err
		}
		return []string{value}, err
	case len(values) == 1 && p.File && c.ReadFile != nil:
		text, err := c.expand(values[0])
		return []string{text}, err
	case p.Stdin && c.ReadFile != nil && slices.Contains(values, "-"):
		text, err := c.expand("@-")
		words, at := strings.Fields(text), slices.Index(values, "-")
		if err == nil && len(words) == 0 {
			err = errors.New("- reads ids from stdin, and there were none: nothing was changed")
		}
		return slices.Concat(values[:at], words, values[at+1:]), err
	}
	return values, nil
}

func (c Commands) expand(value string) (string, error) {
	path, isFile := strings.CutPrefix(value, "@")
	if !isFile || strings.HasPrefix(path, "@") {
		return path, nil
	}
	data, err := c.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%w; a value that starts with @ names a file, so for text that starts with @ write @@", err)
	}
	if slices.Contains(data, 0) {
		return "", errors.New(value + " is not UTF-8 text: save or convert it as UTF-8")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\ufeff"))
	return strings.TrimSuffix(text, "\n"), nil
}
