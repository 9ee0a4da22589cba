// Package parse reads priorities, checkboxes, numbers and options as people type them.
// Its errors have no kind, so that each caller can give them its own.
package parse

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Priority reads a priority by its word or its number: 1 for urgent down to 4 for low, and 0 for none.
func Priority(text string) (int, error) {
	switch match.Fold(text) {
	case "0", "none":
		return 0, nil
	case "1", "urgent":
		return 1, nil
	case "2", "high":
		return 2, nil
	case "3", "normal", "medium":
		return 3, nil
	case "4", "low":
		return 4, nil
	}
	return 0, fmt.Errorf("%.200q is not a priority: use urgent (1), high (2), normal (3), low (4) or none", text)
}

// Checkbox reads whether a box is ticked.
func Checkbox(text string) (bool, error) {
	switch match.Fold(text) {
	case "true", "yes", "on", "1", "checked":
		return true, nil
	case "false", "no", "off", "0", "unchecked":
		return false, nil
	}
	return false, fmt.Errorf("%.200q is not true or false", text)
}

// Number reads a finite decimal number, and keeps all its digits.
func Number(text string) (json.Number, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0) || strings.ContainsAny(text, "xX_"):
		return "", fmt.Errorf("%.200q is not a number: write it as 1234.5", text)
	case json.Valid([]byte(text)):
		return json.Number(text), nil
	}
	return json.Number(strconv.FormatFloat(number, 'f', -1, 64)), nil
}

// Options reads a JSON array of options, one option, or several with commas between. It
// returns what find makes of each, without repeats. A whole name in set may hold a comma.
func Options[T any](set match.Set[T], text string, find func(name string) (string, error)) ([]string, error) {
	var array []json.RawMessage
	names := []string{text}
	switch {
	case set.Has(text):
	case json.Unmarshal([]byte(text), &array) == nil:
		names = each.Of(array, func(item json.RawMessage) string { return jsonscan.Text(string(item)) })
	default:
		names = slices.DeleteFunc(strings.Split(text, ","), func(name string) bool { return strings.TrimSpace(name) == "" })
	}
	if len(names) == 0 && array == nil {
		names = []string{text} // only commas, which must not pass for "none"
	}
	var chosen []string
	for _, name := range names {
		option, err := find(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, option) {
			chosen = append(chosen, option)
		}
	}
	return chosen, nil
}
