package bound

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// node is a part of a result: a text that can be cut, a group of parts, or something that is written as it is.
type node struct {
	before, after string // written around it. With neither text nor items, they are all of it.

	text   string
	length int                 // of text, in characters
	escape func(string) string // nil unless it is a text

	items     []*node
	separator string
	list      string // the name of a group whose last items may be left out

	ref     string // how a later call finds this text or list
	skipped int    // characters or items that an earlier call returned
	passed  string // the leads of those items
}

// leads returns the first value of each item, which as a rule is its id.
func leads(items []*node) string {
	var text strings.Builder
	for _, n := range items {
		for ; len(n.items) > 0; n = n.items[0] {
			text.WriteString(n.before)
		}
		text.WriteString(n.before + n.text + "\n")
	}
	return text.String()
}

// markOf stands for the items of a list that a caller has, so that a list which has shifted since is not read on by count.
func markOf(leads string) string { return refOf(leads)[:4] }

// refOf is short because a model must copy it.
func refOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// A text is found again by its content, so that the rest is never that of a text that has changed.
func newText(text string, escape func(string) string) *node {
	return &node{text: text, length: utf8.RuneCountInString(text), escape: escape, ref: refOf(text)}
}

// parse reads a result, which is JSON or dense rows.
func parse(result string) *node {
	if json.Valid([]byte(result)) {
		return parseJSON(jsonscan.New(result), "", "")
	}
	return parseDense(result)
}

func parseJSON(s *jsonscan.Scanner, path, key string) *node {
	switch s.Peek() {
	case '{':
		object := &node{before: "{", separator: ",", after: "}"}
		for key := range s.Keys() {
			member := &node{before: quote(key) + ":", items: []*node{parseJSON(s, path+"."+key, key)}}
			object.items = append(object.items, member)
		}
		return object
	case '[':
		// A list is found again by its place, since a row may hold a value that is never the same twice.
		array := &node{before: "[", separator: ",", after: "]", list: "The list" + strings.TrimRight(" "+key, " "), ref: refOf("list " + path)}
		for i := range s.Elements() {
			array.items = append(array.items, parseJSON(s, path+"."+strconv.Itoa(i), key))
		}
		return array
	}
	value := s.Value()
	if value[0] != '"' || len(value) <= shortestText || isID(key, value) {
		return &node{before: value}
	}
	return newText(jsonscan.Text(value), quote)
}

// isID reports whether a value is of no use unless it is whole.
func isID(key, value string) bool {
	const longestID = 2000
	named := key == "id" || key == "key" || key == "resume" || strings.HasSuffix(key, "_id") || strings.HasSuffix(key, "cursor") || strings.HasSuffix(key, "url")
	return named && len(value) <= longestID
}

func parseDense(result string) *node {
	const paging = "\npagination: "
	rows, trailer, paged := strings.Cut(result, paging)
	lines := &node{separator: "\n", list: "The table", ref: refOf("lines")}
	for line := range strings.SplitSeq(rows, "\n") {
		cells := &node{separator: "\t"}
		for cell := range strings.SplitSeq(line, "\t") {
			part := &node{before: cell}
			if len(cell) > shortestText {
				part = newText(unescapeCell(cell), escapeCell)
			}
			cells.items = append(cells.items, part)
		}
		lines.items = append(lines.items, cells)
	}
	if paged {
		lines.after = paging + trailer
	}
	return lines
}

// A dense cell has the escapes of a JSON string, but for the quotation mark.
func escapeCell(text string) string {
	quoted := quote(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func unescapeCell(cell string) string {
	return jsonscan.Text(`"` + strings.ReplaceAll(cell, `"`, `\"`) + `"`)
}

// quote leaves <, > and & as they are, since their escapes cost a model tokens.
func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always can be
	return strings.TrimSuffix(out.String(), "\n")
}

// find returns the text or list with that ref, or nil.
func (n *node) find(ref string) *node {
	if n.ref == ref {
		return n
	}
	for _, item := range n.items {
		if found := item.find(ref); found != nil {
			return found
		}
	}
	return nil
}

// split returns the first count characters of text, and the others.
func split(text string, count int) (first, rest string) {
	for i := range text {
		if count == 0 {
			return text[:i], text[i:]
		}
		count--
	}
	return text, ""
}
