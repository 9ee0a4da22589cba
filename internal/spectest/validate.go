package spectest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// validating lets one call at a time into the validator, which keeps caches in package variables.
var validating sync.Mutex

// call is what is validated of a request.
type call struct {
	op       *operation
	path     string
	query    url.Values
	body     []byte
	boundary string // of an upload, of which body is only the start
}

// inspect returns a request to use in place of r, whose body it reads, and the call if it is valid.
func (s *spec) inspect(t testing.TB, r *http.Request) (*http.Request, *call) {
	if strings.HasPrefix(r.URL.Path, "/attachments/") { // a file that the fake serves, and no call of the API
		return r, nil
	}
	c := &call{path: strings.TrimPrefix(r.URL.EscapedPath(), "/api"), query: r.URL.Query()}
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	c.boundary = params["boundary"]
	if r.Body != nil {
		const uploadHead = 4 << 10
		var source io.Reader = r.Body
		if c.boundary != "" {
			source = io.LimitReader(source, uploadHead)
		}
		var err error
		c.body, err = io.ReadAll(source)
		r = r.WithContext(r.Context())
		r.Body = struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(c.body), r.Body), r.Body}
		if err != nil { // a sender that gave up has sent nothing to judge
			return r, nil
		}
	}
	err := errors.New("ClickUp has no such operation")
	if c.op = s.find(r.Method, c.path); c.op != nil {
		err = c.validateOnce(mediaType)
	}
	if err != nil {
		t.Errorf("ClickUp's OpenAPI documents do not allow %s %s %#.500q\n%v", r.Method, r.URL.RequestURI(), c.body, err)
		return r, nil
	}
	return r, c
}

// longNumber is an id or a time. No enum or bound in the documents has so many digits.
var longNumber = regexp.MustCompile(`[0-9]{6,}`)

func (c *call) validateOnce(mediaType string) error {
	text := fmt.Appendf(nil, "%s %s?%s %s", mediaType, c.path, c.query.Encode(), c.body)
	shape := sha256.Sum256(longNumber.ReplaceAll(text, []byte("000000")))
	if _, ok := c.op.passed.Load(shape); ok {
		return nil
	}
	if err := errors.Join(c.validate(mediaType), c.validateUpload()); err != nil {
		return err
	}
	c.op.passed.Store(shape, true)
	return nil
}

func (c *call) validate(mediaType string) error {
	validating.Lock()
	defer validating.Unlock()
	check, err := c.op.validator()
	if err != nil {
		return err
	}
	body := c.body
	if c.boundary != "" {
		body, mediaType = nil, "application/json"
	}
	r, err := http.NewRequest(c.op.method, c.path+"?"+c.query.Encode(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", mediaType)
	return check(r)
}

// validateUpload looks only at the names of the parts, so that a file is never held in memory.
func (c *call) validateUpload() error {
	declared := c.op.definition().at(uploadKey, "properties")
	names := c.bodyKeys()
	if declared == nil && c.boundary == "" {
		return nil
	}
	if c.boundary == "" || !slices.Contains(names, "attachment") {
		return fmt.Errorf("%s: an upload is a form with a part called attachment", c.op.id)
	}
	for _, name := range names {
		if declared[name] == nil {
			return fmt.Errorf("%s: it takes no part called %s", c.op.id, name)
		}
	}
	return nil
}

func (c *call) bodyKeys() []string {
	var fields map[string]json.RawMessage
	if c.boundary == "" && json.Unmarshal(c.body, &fields) == nil {
		return slices.Collect(maps.Keys(fields))
	}
	var names []string
	for form := multipart.NewReader(bytes.NewReader(c.body), c.boundary); ; {
		part, err := form.NextPart()
		if err != nil {
			return names
		}
		name, _, _ := strings.Cut(part.FormName(), "[") // ClickUp's guide numbers them
		names = append(names, name)
	}
}

// requestValidator hides libopenapi's types. Each package that can reach them compiles
// their generic methods again, which takes it some 15 s.
type requestValidator func(*http.Request) error
