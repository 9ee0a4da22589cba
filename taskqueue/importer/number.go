package importer

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"
)

var (
	// One mark before three digits is a decimal mark in some countries, and parts the thousands in others.
	eitherMark    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`) })
	commaGrouping = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?[1-9]\d{0,2}([, '’]\d{2,3})*[, '’]\d{3}(\.\d+)?$`)
	})
	decimalComma = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^-?(\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?( ?[a-z]+)?$`)
	})
)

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
	// Spreadsheets put semicolons between cells where the comma is the decimal mark.
	switch either := eitherMark().MatchString(text); {
	case either && (v.sheet.delimiter == ';' || strings.Contains(text, ",") && v.sheet.delimiter != ','):
		v.fault(fmt.Errorf("%s: %s is ambiguous, since its mark may be a decimal one: write %s or %s0", cell.header, quote(cell.text), without(".,"), text))
		return ""
	case commaGrouping().MatchString(text):
		return without(", '’")
	case !either && decimalComma().MatchString(text):
		return strings.Replace(without(". '’"), ",", ".", 1)
	}
	return text
}
