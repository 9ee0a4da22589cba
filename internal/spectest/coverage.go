package spectest

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"
)

// Coverage is a [Transport] that also notes how much of the API its requests used.
type Coverage struct {
	t    testing.TB
	spec *spec
	next http.RoundTripper
	used *sync.Map
}

// Cover starts to count. It skips the test when there is no reference directory.
func Cover(t testing.TB) *Coverage { return &Coverage{t: t, spec: load(t), used: &sync.Map{}} }

// Transport returns a transport that adds to c, and fails t for an invalid request.
func (c Coverage) Transport(t testing.TB, next http.RoundTripper) http.RoundTripper {
	c.t, c.next = t, next
	return roundTripper(c.roundTrip)
}

// roundTrip counts only what is valid and succeeds.
func (c Coverage) roundTrip(r *http.Request) (*http.Response, error) {
	r, valid := c.spec.inspect(c.t, r)
	resp, err := c.next.RoundTrip(r)
	if valid != nil && err == nil && resp.StatusCode < http.StatusMultipleChoices {
		for _, part := range parts(valid.op.id, slices.Collect(maps.Keys(valid.query)), valid.bodyKeys()) {
			c.used.Store(part, true)
		}
	}
	return resp, err
}

// Missing names each operation, query parameter and top-level body field that no request has used.
// Deprecated parameters are not asked for.
func (c Coverage) Missing() []string {
	var missing []string
	for _, op := range c.spec.operations {
		definition := op.definition()
		var query, body []string
		for _, p := range definition.list("parameters") {
			if p["in"] == "query" && p["deprecated"] != true {
				query = append(query, p["name"].(string))
			}
		}
		for _, variant := range append(definition.body().list("anyOf"), definition.body()) {
			body = slices.AppendSeq(body, maps.Keys(variant.at("properties")))
		}
		for _, part := range parts(op.id, query, body) {
			if _, ok := c.used.Load(part); !ok {
				missing = append(missing, part)
			}
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

// Operations returns the id of every operation that ClickUp documents.
func (c Coverage) Operations() []string {
	var ids []string
	for _, op := range c.spec.operations {
		if op.id != undocumentedFolders {
			ids = append(ids, op.id)
		}
	}
	return ids
}

func parts(id string, query, body []string) []string {
	all := []string{id}
	for _, name := range query {
		all = append(all, id+" query "+name)
	}
	for _, name := range body {
		all = append(all, id+" body "+name)
	}
	return all
}
