// Package jsonscan steps through JSON without building it in memory. It lets
// the client and the flattener read a page of tasks in one pass, copying nothing.
package jsonscan

import (
	"encoding/json"
	"iter"
	"strings"
)

// Scanner is a place in a text that [json.Valid] has accepted.
// On any other text it still ends without a panic, but its results mean nothing.
type Scanner struct {
	text string
	at   int
}

// New starts at the beginning of text.
func New(text string) *Scanner { return &Scanner{text: text} }

// Peek returns the first byte of the next value: one of {, [, ", t, f, n, - or a digit.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	return 0
}

// Mark notes where the next value starts, for [Scanner.Since].
func (s *Scanner) Mark() int {
	s.Peek()
	return s.at
}

// Since returns the text that was read after a mark.
func (s *Scanner) Since(mark int) string { return s.text[mark:s.at] }

// Value reads the next value and returns it as it is written.
func (s *Scanner) Value() string {
	mark := s.Mark()
	switch s.Peek() {
	case '"':
		s.at = stringEnd(s.text, s.at)
	case '{', '[':
		s.at = nestedEnd(s.text, s.at)
	default:
		s.at = wordEnd(s.text, s.at)
	}
	return s.Since(mark)
}

// Keys reads an object, yielding each key with the scanner at its value.
// A value that the loop leaves unread is skipped.
func (s *Scanner) Keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for s.enter(); s.more(); {
			key := Text(s.Value())
			mark := s.Mark()
			if !yield(key) {
				return
			}
			s.skipUnread(mark)
		}
	}
}

// Elements reads an array, yielding each index with the scanner at that element.
// An element that the loop leaves unread is skipped.
func (s *Scanner) Elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		s.enter()
		for i := 0; s.more(); i++ {
			mark := s.Mark()
			if !yield(i) {
				return
			}
			s.skipUnread(mark)
		}
	}
}

// Find moves to the value of key in the object that comes next, and reports whether it has one.
func (s *Scanner) Find(key string) bool {
	if s.Peek() == '{' {
		for k := range s.Keys() {
			if k == key {
				return true
			}
		}
	}
	return false
}

// Text returns a string value without its quotes and escapes, and any other value as it is.
func Text(value string) string {
	if len(value) < 2 || value[0] != '"' {
		return value
	}
	if strings.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(value), &text) // valid JSON cannot fail
	return text
}

func (s *Scanner) enter() { s.at = min(s.Mark()+1, len(s.text)) }

func (s *Scanner) more() bool {
	c := s.Peek()
	if c == '}' || c == ']' {
		s.at++
		return false
	}
	return c != 0
}

func (s *Scanner) skipUnread(mark int) {
	if s.Mark() == mark {
		s.Value()
	}
}

func stringEnd(text string, at int) int {
	for at++; at < len(text); at++ {
		switch text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return len(text)
}

func nestedEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

func wordEnd(text string, at int) int {
	for at++; at < len(text); at++ {
		if c := text[at]; c <= ' ' || c == ',' || c == '}' || c == ']' {
			return at
		}
	}
	return len(text)
}
