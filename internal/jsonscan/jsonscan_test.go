package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func build(s *Scanner) any {
	switch s.Peek() {
	case '{':
		object := map[string]any{}
		for key := range s.Keys() {
			object[key] = build(s)
		}
		return object
	case '[':
		array := []any{}
		for range s.Elements() {
			array = append(array, build(s))
		}
		return array
	case '"':
		return Text(s.Value())
	case 't', 'f':
		return s.Value() == "true"
	case 'n':
		s.Value()
		return nil
	}
	return json.Number(s.Value())
}

func FuzzScannerAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"}\"\\"},null],"\u00e9" : -1.5e3 }`, ` [ [], {}, true ] `, `"x"`, `{"a`, `[`, `{"a"}`, ``} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := build(New(text))
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) {
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&want))
		require.Equal(t, want, got)
		require.Equal(t, strings.TrimSpace(text), New(text).Value())
	})
}

func TestFindSkipsNestedKeysOfTheSameName(t *testing.T) {
	s := New(`{"list": {"id": 1}, "id": 2}`)
	require.True(t, s.Find("id"))
	require.Equal(t, "2", s.Value())
	require.False(t, New(`["id"]`).Find("id"))
}
