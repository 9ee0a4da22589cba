package tool

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/invopop/jsonschema"
)

// checkValue holds one value, as text, to the keywords of its schema.
func (p Param) checkValue(text string) error {
	s := itemSchema(p.schema)
	if s.Type == "integer" || s.Type == "number" {
		return checkNumber(s, strings.TrimSpace(text))
	}
	if s.MinLength != nil || s.MaxLength != nil {
		if err := checkCount(utf8.RuneCountInString(text), s.MinLength, s.MaxLength, "characters"); err != nil {
			return err
		}
	}
	if p.pattern != nil && !p.pattern.MatchString(text) {
		return fmt.Errorf("%.60q does not match %s", text, p.pattern)
	}
	return nil
}

func checkNumber(s *jsonschema.Schema, word string) error {
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return nil //nolint:nilerr // The argument's type says what is wrong with a word, or reads it.
	}
	for _, rule := range []struct {
		limit json.Number
		words string
		holds func(limit float64) bool
	}{
		{s.Minimum, "at least", func(limit float64) bool { return number >= limit }},
		{s.Maximum, "at most", func(limit float64) bool { return number <= limit }},
		{s.ExclusiveMinimum, "more than", func(limit float64) bool { return number > limit }},
		{s.ExclusiveMaximum, "less than", func(limit float64) bool { return number < limit }},
		// 0.3 is not quite a multiple of 0.1 in binary.
		{s.MultipleOf, "a multiple of", func(step float64) bool { return math.Abs(math.Remainder(number, step)) <= step*1e-9 }},
	} {
		if limit, err := rule.limit.Float64(); err == nil && !math.IsNaN(number) && !rule.holds(limit) {
			return fmt.Errorf("must be %s %s, not %.60s", rule.words, rule.limit, word)
		}
	}
	return nil
}

func checkCount(count int, least, most *uint64, unit string) error {
	switch {
	case least != nil && uint64(count) < *least:
		return fmt.Errorf("must have at least %d %s, not %d", *least, unit, count)
	case most != nil && uint64(count) > *most:
		return fmt.Errorf("must have at most %d %s, not %d", *most, unit, count)
	}
	return nil
}

// checkUnique compares decoded items, so that 1 and "1" are the same number.
func checkUnique(items reflect.Value) error {
	seen := map[string]int{}
	for i := range items.Len() {
		item := reflect.Indirect(items.Index(i)).Interface()
		encoded, err := json.Marshal(item)
		key := string(encoded)
		if err != nil || key == "{}" { // its fields are not exported
			key = fmt.Sprintf("%#v", item)
		}
		if first, repeated := seen[key]; repeated {
			return fmt.Errorf("items %d and %d are the same: give each once", first+1, i+1)
		}
		seen[key] = i
	}
	return nil
}
