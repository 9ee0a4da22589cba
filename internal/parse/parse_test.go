package parse

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/match"
)

func reads[T any](t *testing.T, read func(string) (T, error), good map[string]T, bad ...string) {
	t.Helper()
	for text, want := range good {
		got, err := read(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range bad {
		_, err := read(text)
		assert.Error(t, err, text)
	}
}

func TestValues(t *testing.T) {
	reads(t, Priority, map[string]int{" Urgent": 1, "MEDIUM": 3, "normal": 3, "4": 4, "none": 0}, "", "5", "asap")
	reads(t, Checkbox, map[string]bool{"Yes": true, "on": true, "checked": true, "0": false, "off": false}, "", "maybe")
	reads(t, Number, map[string]json.Number{" 9007199254740993": "9007199254740993", "+.5": "0.5", "1e3": "1e3"}, "", "NaN", "1e999", "0x1p2", "1,5")

	set := match.Strings("option", []string{"API", "Web", "Sales, EU"})
	reads(t, func(text string) ([]string, error) { return Options(set, text, set.Find) }, map[string][]string{
		"api, web,API,": {"API", "Web"}, `["Web","Sales, EU"]`: {"Web", "Sales, EU"}, "sales, eu": {"Sales, EU"}, "[]": nil,
	}, "API, Phone", ",,")
}
