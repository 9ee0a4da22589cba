package clickup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// request is a call that has been described but not sent. It is a value, so a
// pager can derive each page's request from one. Its first mistake waits in err.
type request struct {
	client     *Client
	method     string
	path       string
	params     url.Values
	payload    []byte
	upload     *upload
	reply      replyShape
	task       TaskRef  // the first that it names
	subjects   []string // what it names by id, in words, for an error
	proof      string   // a key without which a write's reply says nothing
	repeatable bool
	onlyReads  bool
	anonymous  bool
	secret     string // to blank in an error, in place of the token
	err        error
}

func (c *Client) get(path string, ids ...any) request { return c.request(http.MethodGet, path, ids) }
func (c *Client) put(path string, ids ...any) request { return c.request(http.MethodPut, path, ids) }

func (c *Client) post(path string, ids ...any) request { return c.request(http.MethodPost, path, ids) }

func (c *Client) patch(path string, ids ...any) request {
	return c.request(http.MethodPatch, path, ids)
}

func (c *Client) delete(path string, ids ...any) request {
	return c.request(http.MethodDelete, path, ids)
}

// request fills each {name} of template with an id, which stays one path segment.
// A TaskRef also adds the query that a custom id needs.
func (c *Client) request(method, template string, ids []any) request {
	r := request{client: c, method: method, repeatable: method != http.MethodPost, onlyReads: method == http.MethodGet}
	for _, id := range ids {
		before, rest, _ := strings.Cut(template, "{")
		name, after, _ := strings.Cut(rest, "}")
		segment := fmt.Sprint(id)
		if task, ok := id.(TaskRef); ok {
			r = r.about(task)
		} else if kind, isID := strings.CutSuffix(name, "_id"); isID && kind != "team" && kind != "workspace" {
			r = r.naming(strings.ReplaceAll(kind, "_", " "), segment)
		}
		if s := strings.TrimSpace(segment); s == "" || s == "." || s == ".." {
			r = r.fail(invalidf("%s cannot be %q: give a real one", name, segment))
		}
		r.path, template = r.path+before+url.PathEscape(segment), after
	}
	r.path += template
	return r
}

// naming notes something that ClickUp may fail to find.
func (r request) naming(kind, id string) request {
	if subject := fmt.Sprintf("%s %s", kind, id); !slices.Contains(r.subjects, subject) {
		r.subjects = append(slices.Clip(r.subjects), subject)
	}
	return r
}

func (r request) fail(err error) request {
	if r.err == nil {
		r.err = err
	}
	return r
}

// param sets one query parameter, unless its value is empty.
func (r request) param(name, value string) request {
	if value == "" {
		return r
	}
	return r.values(url.Values{name: {value}})
}

// query adds the fields of a struct with url tags.
func (r request) query(options any) request {
	values, err := encodeQuery(options)
	return r.fail(err).values(values)
}

func (r request) values(more url.Values) request {
	params := url.Values{}
	for _, from := range []url.Values{r.params, more} {
		for name, values := range from {
			params[name] = values
		}
	}
	r.params = params
	return r
}

// body sends v as JSON.
func (r request) body(v any) request {
	var err error
	if r.payload, err = json.Marshal(v); err != nil {
		return r.fail(invalidf("the request cannot be written as JSON: %v", err))
	}
	return r
}

// changes is body for an update, which must change something.
func (r request) changes(v any) request {
	if r = r.fail(checkClearing(v)).body(v); string(r.payload) == "{}" {
		return r.fail(invalidf("nothing to change: give at least one new value"))
	}
	return r
}

// under reads the reply from one key of the response.
func (r request) under(key string) request {
	r.reply = replyShape{required: key, under: []string{key}}
	return r
}

// maybeUnder reads the reply from the first of these keys that it has, or else whole.
func (r request) maybeUnder(keys ...string) request {
	r.reply = replyShape{under: keys}
	return r
}

// with reads the whole reply, which must have key.
func (r request) with(key string) request {
	r.reply = replyShape{required: key}
	return r
}

// provedBy names the key that shows a write's reply to be what was written. For a POST it is
// "id", unless the reply must have another. A reply without it leaves the outcome unknown.
func (r request) provedBy(key string) request {
	r.proof = key
	return r
}

// errNoProof is a write's reply, such as {}, that does not show what was written.
var errNoProof = errors.New("it does not show what was written")

func (r request) isProvedBy(reply []byte) bool {
	key := r.proof
	if key == "" && r.method == http.MethodPost && !r.onlyReads && r.reply.required == "" {
		key = "id"
	}
	if key == "" {
		return r.method != http.MethodPut || !saysNothing(reply)
	}
	// The key may stand beside the value, as in {"id": …, "list": {…}}.
	for _, s := range []*jsonscan.Scanner{r.reply.find(string(reply)), jsonscan.New(string(reply))} {
		if s.Find(key) && jsonscan.Text(s.Value()) != "" {
			return true
		}
	}
	return false
}

func saysNothing(reply []byte) bool {
	inside := bytes.Trim(reply, "{} \t\r\n")
	return len(inside) == 0 || string(inside) == "null"
}

// repeat overrides the rule that any method but POST is harmless to send twice.
func (r request) repeat(harmless bool) request {
	r.repeatable = harmless
	return r
}

// reads marks a POST that changes nothing.
func (r request) reads() request {
	r.onlyReads = true
	return r.repeat(true)
}

// do sends a request whose reply holds nothing of use.
func (r request) do(ctx context.Context) error {
	_, err := r.send(ctx)
	return err
}

// fetch sends a request and decodes its reply.
func fetch[T any](ctx context.Context, r request) (T, error) {
	var value T
	reply, err := r.send(ctx)
	if err != nil {
		return value, err
	}
	if err := r.reply.decode(reply, &value); err != nil {
		return value, r.unreadable(err)
	}
	if _, anyJSON := any(value).(json.RawMessage); !anyJSON && !r.isProvedBy(reply) {
		return *new(T), r.unreadable(errNoProof)
	}
	return value, nil
}

// Request is a call to any endpoint, for [Client.Do].
type Request struct {
	Method string
	Path   string // from /v2 or /v3, already escaped: "/v2/task/86ex00100"
	Query  url.Values
	Body   any // sent as JSON unless nil
}

// Do sends a request with the client's token, pacing and errors, and returns the reply's JSON.
// Only a GET is repeated after a failure, since nothing is known of what another method does.
func (c *Client) Do(ctx context.Context, req Request) (json.RawMessage, error) {
	r := request{client: c, method: strings.ToUpper(req.Method), path: req.Path, params: req.Query}
	r = r.needs("a method", r.method).fail(oneOf("the method", r.method, "GET", "POST", "PUT", "PATCH", "DELETE"))
	if r.method == http.MethodGet {
		r = r.reads()
	}
	if req.Body != nil {
		r = r.body(req.Body)
	}
	if req.Body != nil && r.method == http.MethodGet { // resty would drop it
		r = r.fail(invalidf("a GET has no body: put its parameters in the query"))
	}
	unescaped, err := url.PathUnescape(req.Path + "/")
	if err != nil || !strings.HasPrefix(req.Path, "/") || strings.ContainsAny(req.Path, "?#") ||
		strings.Contains(unescaped, "//") || strings.Contains(unescaped, "/./") || strings.Contains(unescaped, "/../") {
		r = r.fail(invalidf("%q is not an API path: give one such as /v2/team, with no query and no empty, . or .. parts", req.Path))
	}
	return fetch[json.RawMessage](ctx, r)
}
