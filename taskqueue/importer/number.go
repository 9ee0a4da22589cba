package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/clickcrew/clickcrew/taskqueue"
)

var (
	// One mark before three digits is a decimal mark in some countries, and parts the thousands in others.
	eitherMark    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`) })
	commaGrouping = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?[1-9]\d{0,2}([, '’]\d{2,3})*[, '’]\d{3}(\.\d+)?$`)
	})
	exponent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d([.,]\d+)?[eE][+-]?\d\d?$`) })
	// A number such as 1,5 or 1.234,56 shows that the comma is the decimal mark.
	sureDecimalComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d,\d\d?($|[^\d,.])`) })
	decimalComma     = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?( ?[a-z]+)?$`)
	})
)

// hasDecimalCommas reports whether a sheet may come from a country where the comma is the decimal mark.
// There Excel puts semicolons between cells, but other spreadsheets keep commas or tabs.
func (s sheet) hasDecimalCommas(columns []column) bool {
	shows := func(c cell) bool {
		col := columns[c.column]
		return (col.field == estimate || col.field == custom && col.custom.Kind == taskqueue.NumberField) && sureDecimalComma().MatchString(c.text)
	}
	return s.delimiter == ';' || slices.ContainsFunc(s.rows, func(r row) bool { return slices.ContainsFunc(r.cells, shows) })
}

// number respells a number as a spreadsheet shows it, such as "1.234,5" or "$1,200.50". Other text is left for its reader to refuse.
func (v values) number(cell value) string {
	if v.format == JSON {
		return cell.text
	}
	text := strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Sc, r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		case r == '−':
			return '-'
		}
		return r
	}, width.Fold.String(cell.text)))
	without := func(marks string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(marks, r) {
				return -1
			}
			return r
		}, text)
	}
	// Only a file with commas between its cells is taken to part thousands with them, and no task takes a thousand hours.
	commaInDoubt := v.sheet.delimiter != ',' || cell.field == estimate && cell.unit%time.Hour == 0
	switch either := eitherMark().MatchString(text); {
	case either && (v.decimalCommas || strings.Contains(text, ",") && commaInDoubt):
		v.fault(fmt.Errorf("%s: %s is ambiguous, since its mark may be a decimal one: write %s or %s0", cell.header, quote(cell.text), without(".,"), text))
		return ""
	case commaGrouping().MatchString(text):
		return without(", '’")
	case exponent().MatchString(text):
		n, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // the pattern admits only numbers
		return strconv.FormatFloat(n, 'f', -1, 64)
	case !either && strings.ContainsAny(text, ",.'’") && decimalComma().MatchString(text):
		return strings.Replace(without(". '’"), ",", ".", 1)
	}
	return text
}
