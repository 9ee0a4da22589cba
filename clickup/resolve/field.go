package resolve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Fields returns the custom fields of a list. Their options are shared with the cache: do not change them.
func (r *Resolver) Fields(ctx context.Context, listID string) ([]clickup.Field, error) {
	fields, err := r.fieldsOf(clickup.InList(listID)).load(ctx, r.begin())
	return slices.Clone(fields), err
}

func (r *Resolver) fieldsOf(in clickup.Location) source[[]clickup.Field] {
	return source[[]clickup.Field]{fmt.Sprint("fields/", in), func(ctx context.Context) (any, error) {
		return raws(r.client.Fields.List(ctx, in, clickup.FieldOptions{}))
	}}
}

// Field returns a custom field of a list, given by id or name.
// If the token may not read the list's fields, an id gives a field with nothing else.
func (r *Resolver) Field(ctx context.Context, listID, text string) (clickup.Field, error) {
	return r.FieldIn(ctx, InList(listID), text)
}

// FieldIn is [Resolver.Field] for a search. It finds the fields of the workspace and of the
// spaces in scope, and those of its folders and lists if there are at most 25 of each.
func (r *Resolver) FieldIn(ctx context.Context, scope Scope, text string) (clickup.Field, error) {
	return search(r, func(l *lookup) (clickup.Field, error) { return l.field(ctx, scope, text) })
}

// FieldAmong is [Resolver.Field] for fields at hand, such as those of a task. It makes no request.
func (r *Resolver) FieldAmong(fields []clickup.Field, text string) (clickup.Field, error) {
	return chooseField(context.Background(), fields, text, r.strict)
}

func chooseField(ctx context.Context, fields []clickup.Field, text string, whole bool) (clickup.Field, error) {
	return choose(ctx, match.Set[clickup.Field]{Kind: "custom field", Items: fields, Describe: func(f clickup.Field) match.Entry {
		return match.Entry{ID: f.ID, Name: f.Name}
	}}, text, whole)
}

func (l *lookup) field(ctx context.Context, scope Scope, text string) (clickup.Field, error) {
	nodes, complete, err := l.reach(ctx, scope)
	if err != nil {
		return clickup.Field{}, err
	}
	var fields []clickup.Field
	// The few wide places come first, and may spare a request for each narrow one.
	for _, k := range []kind{spaceKind, folderKind, listKind} {
		places := each.Of(only(k, nodes), node.location)
		if k == spaceKind && len(nodes) > len(scope.ListIDs) {
			workspace, err := l.workspaceID(ctx)
			if err != nil {
				return clickup.Field{}, err
			}
			places = append(places, clickup.InWorkspace(workspace))
		} else if len(places) > mostRequests {
			complete = false
			continue
		}
		more, readable, err := gather(ctx, l, each.Of(places, l.fieldsOf))
		if err != nil {
			return clickup.Field{}, err
		}
		fields, complete = distinct(append(fields, more...), func(f clickup.Field) string { return f.ID }), complete && readable
		if field, err := chooseField(ctx, fields, text, true); !errors.Is(err, ErrNoMatch) {
			return field, err
		}
	}
	if !complete && IsFieldID(text) {
		return clickup.Field{ID: strings.TrimSpace(text)}, nil
	}
	field, err := chooseField(ctx, fields, text, l.strict)
	if !complete && errors.Is(err, ErrNoMatch) {
		err = fmt.Errorf("%w (the fields of some lists could not be read: name a list that you can see, or give the field's id)", err)
	}
	return field, err
}

// IsFieldID reports whether text has the form of a custom field's id, which is a UUID.
func IsFieldID(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	lengths := each.Of(strings.Split(text, "-"), func(part string) int { return len(part) })
	return slices.Equal(lengths, []int{8, 4, 4, 4, 12}) && strings.Trim(text, "0123456789abcdef-") == ""
}

// FieldSetting is [Resolver.Field] and then [Resolver.FieldValue].
// Unlike them, it also refreshes the field when an option is missing.
func (r *Resolver) FieldSetting(ctx context.Context, listID, field string, value json.RawMessage) (clickup.FieldSetting, error) {
	return search(r, func(l *lookup) (clickup.FieldSetting, error) {
		found, err := l.field(ctx, InList(listID), field)
		if err != nil {
			return clickup.FieldSetting{}, err
		}
		set, err := l.fieldValue(ctx, found, input(value))
		return clickup.FieldSetting{ID: found.ID, Value: set}, about(found, err)
	})
}

// FieldText returns the value of a task's field as a person would read it, or "" if it has none.
func (r *Resolver) FieldText(ctx context.Context, field clickup.Field) string {
	if field.Type != clickup.FieldDate || !field.IsSet() {
		return field.Display(nil)
	}
	stored, _ := field.Time()
	if zone, _ := r.UserZone(ctx); !StoredDate(stored, zone).HasTime { // the zone is usable even after a failure
		return field.Display(zone)
	}
	return field.Display(r.Zone(ctx))
}

// about says which field an error concerns.
func about(field clickup.Field, err error) error {
	if err == nil {
		return nil
	}
	if field.Name == "" {
		field.Name = field.ID
	}
	return fmt.Errorf("custom field %q: %w", field.Name, err)
}
