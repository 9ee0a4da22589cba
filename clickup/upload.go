package clickup

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"sync"

	"github.com/go-resty/resty/v2"
)

// File is something to upload. It is streamed, never held in memory.
type File struct {
	Name string
	// Content is read once. If it is also an [io.Seeker], as an *os.File is,
	// the upload can be sent again after waiting out a rate limit.
	Content io.Reader
}

// upload is a multipart body: a file between a head and a tail.
type upload struct {
	content     io.Reader
	start, size int64 // size is unknown when negative
	head, tail  []byte
	contentType string

	// A transport may go on reading after its reply has come, which must not eat into the next attempt.
	mu      sync.Mutex
	rewinds int
}

// file sends f as the form part called part, and its name in any nameFields.
func (r request) file(part string, f File, nameFields ...string) request {
	if strings.TrimSpace(f.Name) == "" || f.Content == nil {
		return r.fail(invalidf("a file to upload needs a name and content"))
	}
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	for _, field := range nameFields {
		r = r.fail(form.WriteField(field, f.Name))
	}
	_, partErr := form.CreateFormFile(part, f.Name)
	headSize := frame.Len()
	r = r.fail(errors.Join(partErr, form.Close()))
	r.upload = &upload{content: f.Content, size: -1, head: frame.Bytes()[:headSize], tail: frame.Bytes()[headSize:], contentType: form.FormDataContentType()}
	if seeker, ok := f.Content.(io.Seeker); ok {
		start, startErr := seeker.Seek(0, io.SeekCurrent)
		end, endErr := seeker.Seek(0, io.SeekEnd)
		if startErr == nil && endErr == nil { // a pipe is a file that cannot seek
			r.upload.start, r.upload.size = start, end-start
			r.upload.rewind()
		}
	}
	return r
}

// rewind reports whether the content can be read again.
func (u *upload) rewind() bool {
	if u.size < 0 {
		return false
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.rewinds++
	_, err := u.content.(io.Seeker).Seek(u.start, io.SeekStart)
	return err == nil
}

type streamKey struct{}

// stream is one attempt's reading of an upload.
type stream struct {
	io.Reader
	size    int64
	moved   func()
	of      *upload
	rewinds int
}

func (s stream) Read(p []byte) (int, error) {
	s.of.mu.Lock()
	defer s.of.mu.Unlock()
	if s.rewinds != s.of.rewinds {
		return 0, http.ErrBodyReadAfterClose
	}
	s.moved()
	return s.Reader.Read(p)
}

// streamInto passes the body by way of the context, because resty reads any body that it is given into memory.
func (u *upload) streamInto(req *resty.Request, moved func()) {
	body := stream{Reader: io.MultiReader(bytes.NewReader(u.head), u.content, bytes.NewReader(u.tail)), size: -1, moved: moved, of: u, rewinds: u.rewinds}
	if u.size >= 0 {
		body.size = int64(len(u.head)+len(u.tail)) + u.size
	}
	req.SetContext(context.WithValue(req.Context(), streamKey{}, body)).SetHeader("Content-Type", u.contentType)
}

func attachStream(_ *resty.Client, req *http.Request) error {
	if body, ok := req.Context().Value(streamKey{}).(stream); ok {
		req.Body, req.GetBody, req.ContentLength = io.NopCloser(body), nil, body.size
	}
	return nil
}
