package importer

import (
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// kind is a sort of name that a file has.
type kind string

const (
	columnKind   kind = "column"
	personKind   kind = "person"
	statusKind   kind = "status"
	priorityKind kind = "priority"
	typeKind     kind = "type"
)

// rename is one item of [Options.Map].
type rename struct {
	written  string
	kind     kind // "" for any
	from, to string
	used     bool
}

type renames []*rename

func parseRenames(items []string) (all renames, _ error) {
	for _, item := range items {
		cut := strings.LastIndex(item, "=")
		if cut < 0 || strings.TrimSpace(item[:cut]) == "" {
			return nil, taskqueue.Invalidf(`--map %s is not FROM=TO: write it as "Headline=title", "Jo=Sam Chen" or "QA=Review"`, quote(item))
		}
		r := &rename{written: item, from: match.Fold(item[:cut]), to: strings.TrimSpace(item[cut+1:])}
		prefix, rest, cutOff := strings.Cut(r.from, ":")
		if cutOff && slices.Contains([]kind{columnKind, personKind, statusKind, priorityKind, typeKind}, kind(prefix)) {
			r.kind, r.from = kind(prefix), strings.TrimSpace(rest)
		}
		if slices.ContainsFunc(all, func(other *rename) bool { return other.kind == r.kind && other.from == r.from }) {
			return nil, taskqueue.Invalidf("--map is given %s twice: give it once", quote(item[:cut]))
		}
		all = append(all, r)
	}
	return all, nil
}

// find returns the renaming of a name, or nil. One that says its kind comes first.
func (all renames) find(k kind, name string) *rename {
	if len(all) == 0 {
		return nil
	}
	name = match.Fold(name)
	for _, want := range []kind{k, ""} {
		if i := slices.IndexFunc(all, func(r *rename) bool { return r.kind == want && r.from == name }); i >= 0 {
			return all[i]
		}
	}
	return nil
}

// ofColumn returns the renaming of a header, or nil. If it does not lead to a field, it may be meant for a value with the same name.
func (all renames) ofColumn(header string, target func(string) (column, bool)) *rename {
	if r := all.find(columnKind, header); r != nil {
		if _, isField := target(r.to); isField {
			return r
		}
	}
	return nil
}

// checkUsed refuses a renaming that did nothing, which is most likely a slip.
func (all renames) checkUsed() error {
	var errs []error
	for _, r := range all {
		if !r.used && r.from != "*" {
			errs = append(errs, taskqueue.Invalidf("--map %s fits nothing in the file. Before the = goes a header, person, status, priority or type. "+
				"After a header goes title, description, status, priority, assignee, placeholder, type, due, start, estimate, tags, id, parent, blocked by, "+
				"or a custom field of the list", quote(r.written)))
		}
	}
	return errors.Join(errs...)
}
