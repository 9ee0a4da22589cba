package clickuptest

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
)

// Transport returns a RoundTripper that hands every request to s, whatever its host. It opens no
// socket, so it works inside a testing/synctest bubble.
func (s *Server) Transport() http.RoundTripper { return transport{s} }

type transport struct{ server *Server }

func (t transport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	ctx := req.Context()
	if req.Body != nil {
		defer req.Body.Close()
		// Closing is the only way to end a read that waits on the sender.
		defer context.AfterFunc(ctx, func() { req.Body.Close() })()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	defer func() {
		switch failure := recover(); failure {
		case nil:
		case http.ErrAbortHandler:
			resp, err = nil, cmp.Or(ctx.Err(), fmt.Errorf("clickuptest: connection dropped: %w", io.ErrUnexpectedEOF))
		default:
			panic(failure)
		}
	}()

	w := &recorder{header: http.Header{}}
	t.server.ServeHTTP(w, req.WithContext(ctx)) // a copy, as reading a form marks the request
	return &http.Response{
		Status:        fmt.Sprintf("%d %s", w.status, http.StatusText(w.status)),
		StatusCode:    w.status,
		Proto:         "HTTP/1.1",
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        w.header,
		Body:          io.NopCloser(&w.Buffer),
		ContentLength: int64(w.Len()),
		Request:       req,
	}, nil
}

// recorder stands in for httptest's, which would link test flags into programs.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
