package spectest

import (
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/reftest"
)

// spec is both documents, cut into operations.
type spec struct{ operations []*operation }

// operation is built into a validator when it is first used, since loading a whole document takes seconds.
type operation struct {
	id, method, path string
	definition       func() object // patched, with nothing left to look up
	validator        func() (requestValidator, error)
	passed           sync.Map // the shapes of valid requests
}

var loaded struct {
	sync.Mutex
	spec *spec
}

func load(t testing.TB) *spec {
	t.Helper()
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.spec == nil {
		s := &spec{}
		for _, data := range [][]byte{reftest.Read(t, "clickup-api/v2.json"), reftest.Read(t, "clickup-api/v3.json"), []byte(missingOperations)} {
			var document object
			require.NoError(t, json.Unmarshal(data, &document))
			s.add(document)
		}
		loaded.spec = s
	}
	return loaded.spec
}

func (s *spec) add(document object) {
	for path := range document.at("paths") {
		for method := range document.at("paths", path) {
			source := document.at("paths", path, method)
			id, ok := source["operationId"].(string)
			if !ok {
				continue
			}
			op := &operation{id: id, method: strings.ToUpper(method), path: strings.TrimPrefix(path, "/api")}
			op.definition = sync.OnceValue(func() object {
				request := map[string]any{"parameters": source["parameters"], "requestBody": source["requestBody"]}
				maps.DeleteFunc(request, func(_ string, part any) bool { return part == nil })
				return patched(id, document.inline(request, false).(map[string]any))
			})
			op.validator = sync.OnceValues(func() (requestValidator, error) { return newValidator(document["openapi"], op) })
			s.operations = append(s.operations, op)
		}
	}
}

// find prefers the route with the fewest parameters, so that time_entries/current is not a timer's id.
func (s *spec) find(method, path string) *operation {
	segments := strings.Split(path, "/")
	fits := func(pattern, segment string) bool {
		return pattern == segment || strings.HasPrefix(pattern, "{") && segment != ""
	}
	var best *operation
	for _, op := range s.operations {
		if op.method == method && strings.Count(op.path, "/") == len(segments)-1 && slices.EqualFunc(strings.Split(op.path, "/"), segments, fits) &&
			(best == nil || strings.Count(op.path, "{") < strings.Count(best.path, "{")) {
			best = op
		}
	}
	return best
}

// object is a part of an OpenAPI document.
type object map[string]any

// at returns nil where there is nothing.
func (o object) at(keys ...string) object {
	for _, key := range keys {
		o, _ = o[key].(map[string]any)
	}
	return o
}

func (o object) list(key string) []object {
	items, _ := o[key].([]any)
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i], _ = item.(map[string]any)
	}
	return objects
}

func (o object) body() object { return o.at("requestBody", "content", "application/json", "schema") }

// inline copies a part of the document o with its references followed and its prose left out.
// Under "properties" the keys are names, so a field called description stays.
func (o object) inline(part any, names bool) any {
	switch part := part.(type) {
	case []any:
		items := make([]any, len(part))
		for i, item := range part {
			items[i] = o.inline(item, false)
		}
		return items
	case map[string]any:
		if ref, ok := part["$ref"].(string); ok {
			return o.inline(o.follow(ref), names)
		}
		copied := map[string]any{}
		for key, value := range part {
			if names || !slices.Contains([]string{"description", "title", "example", "examples", "contentEncoding"}, key) {
				copied[key] = o.inline(value, !names && key == "properties")
			}
		}
		return copied
	}
	return part
}

func (o object) follow(ref string) any {
	var part any = map[string]any(o)
	for _, key := range strings.Split(ref, "/")[1:] {
		key, _ = url.PathUnescape(strings.ReplaceAll(key, "~1", "/"))
		if i, err := strconv.Atoi(key); err == nil && reflect.TypeOf(part).Kind() == reflect.Slice {
			part = part.([]any)[i]
		} else {
			part = part.(map[string]any)[key]
		}
	}
	return part
}
