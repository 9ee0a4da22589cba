package clickuptest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/mail"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

type fieldBody struct {
	ID      string
	Value   json.RawMessage
	Options struct{ Time bool } `json:"value_options"`
}

// Values are stored as they are read: numbers, dates and checkboxes as strings, a dropdown as its
// option's orderindex, labels as option ids, people as []*user, and the rest as the types below.

type relatedTask struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Status string `json:"status"`
	URL    string `json:"url"`
	Access bool   `json:"access"`
}

type progress struct {
	Current          json.Number `json:"current"`
	PercentCompleted float64     `json:"percent_completed"`
}

type location struct {
	Location *struct {
		Lat float64 `json:"lat"`
		Lng float64 `json:"lng"`
	} `json:"location"`
	Address string `json:"formatted_address"`
}

func (t *task) storeValue(f *field, value any) {
	values := map[*field]any{}
	maps.Copy(values, t.values)
	values[f] = value
	t.values = values
}

func (c *call) setValue(t *task, f *field, body fieldBody) {
	demand(body.Value != nil, "Value is required")
	if string(body.Value) == null {
		t.storeValue(f, nil)
		return
	}
	t.storeValue(f, c.parseValue(t, f, body))
}

func parse[T any](raw json.RawMessage) T {
	var v T
	unmarshal(raw, &v)
	return v
}

func (c *call) parseValue(t *task, f *field, body fieldBody) any {
	raw, old := body.Value, t.values[f]
	switch f.Type {
	case "text", "short_text", "url", "email", "phone":
		text := parse[string](raw)
		demand(validText(f.Type, text), "Value is not a valid %s", f.Type)
		return text
	case "number", "currency":
		return parse[json.Number](raw).String()
	case "checkbox", "button":
		return strconv.FormatBool(parse[bool](raw))
	case "date":
		return itoa(c.date(parse[millis](raw), body.Options.Time))
	case "emoji":
		n := parse[integer](raw)
		demand(n >= 0 && int(n) <= f.Config.Count, "Value must be from 0 to %d", f.Config.Count)
		return itoa(n)
	case "drop_down":
		key := strings.Trim(string(raw), `"`)
		option := find(f.Config.Options, func(o *fieldOption) bool { return o.ID == key || itoa(o.OrderIndex) == key })
		if option == nil {
			fail(http.StatusBadRequest, "FIELD_011", "Value must be an option index or uuid")
		}
		return option.OrderIndex
	case "labels":
		ids := with(nil, parse[[]string](raw)...)
		for _, id := range ids {
			demand(slices.ContainsFunc(f.Config.Options, func(o *fieldOption) bool { return o.ID == id }), "Value must be an array of option ids")
		}
		return nilIfEmpty(ids)
	case "users":
		people, _ := old.([]*user)
		return nilIfEmpty(t.list.ws.changePeople(people, parse[delta[integer]](raw)))
	case "tasks":
		return changeByID(old, raw, func(r relatedTask) string { return r.ID }, func(id string) relatedTask {
			other := c.nativeTask(id)
			return relatedTask{other.id, other.name, other.status.Name, taskURL(other.id), true}
		})
	case "attachment":
		return changeByID(old, raw, func(a *attachment) string { return a.ID }, func(id string) *attachment {
			return found(find(f.files, func(a *attachment) bool { return a.ID == id }), "Attachment")
		})
	case "manual_progress":
		p := parse[progress](raw)
		current, err := p.Current.Float64()
		demand(err == nil, "Value must have current")
		p.PercentCompleted = current / float64(f.Config.End)
		return p
	case "location":
		l := parse[location](raw)
		demand(l.Location != nil, "Value must have a location with lat and lng")
		return l
	}
	panic(refusal(http.StatusBadRequest, "A field of type %s cannot be set", f.Type))
}

func validText(fieldType, text string) bool {
	switch fieldType {
	case "email":
		_, err := mail.ParseAddress(text)
		return err == nil
	case "phone":
		return strings.HasPrefix(text, "+")
	}
	return true
}

// changeByID applies {"add": […], "rem": […]} to a value that holds objects.
func changeByID[T any](old any, raw json.RawMessage, id func(T) string, load func(string) T) any {
	items, _ := old.([]T)
	change := parse[delta[string]](raw)
	added := each.Of(without(change.Add, each.Of(items, id)...), load)
	return nilIfEmpty(where(slices.Concat(items, added), func(item T) bool { return !slices.Contains(change.Rem, id(item)) }))
}

func nilIfEmpty[T any](items []T) any {
	if len(items) == 0 {
		return nil
	}
	return items
}
