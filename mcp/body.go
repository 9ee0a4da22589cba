package mcp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

// bulky is the size from which a body counts against its caller's bytes under way. Decoding
// takes many times a body's size, so the limit on calls alone would let one caller exhaust memory.
const bulky = 64 << 10

// readBody reads a request's message. Whatever the outcome, call release when the request is done.
func (h *handler) readBody(w http.ResponseWriter, r *http.Request, caller string) (_ []byte, release func(), _ *refusal) {
	limit, size := int64(h.server.config.MaxMessageBytes), r.ContentLength
	release = func() {}
	if size > limit {
		return nil, release, h.oversized()
	} else if size < 0 {
		size = limit
	}
	connection := http.NewResponseController(w)
	source := io.LimitReader(&steadyReader{r.Body, connection, h.config.StallTimeout, time.Now().Add(h.server.config.CallTimeout)}, limit+1)
	body, err := io.ReadAll(io.LimitReader(source, bulky))
	if err == nil && len(body) == bulky {
		leave, ok := h.bulk.enter(r.Context(), caller, size)
		if !ok {
			return nil, release, refuse(http.StatusTooManyRequests, "Too many requests: the limit is %d bytes of large messages at once for a token", h.bulk.capacity)
		}
		release = leave
		body, err = io.ReadAll(io.MultiReader(bytes.NewReader(body), source))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, release, refuse(http.StatusRequestTimeout, "Request timeout: the body may pause for %s, and take %s in all", h.config.StallTimeout, h.server.config.CallTimeout)
	case err != nil:
		return nil, release, refuse(http.StatusBadRequest, "Invalid request: the body could not be read")
	case int64(len(body)) > limit:
		return nil, release, h.oversized()
	}
	_ = connection.SetReadDeadline(time.Time{})
	return trimMessage(body), release, nil
}

func (h *handler) oversized() *refusal {
	return &refusal{status: http.StatusRequestEntityTooLarge, reason: tooLarge(h.server.config.MaxMessageBytes)}
}

// steadyReader fails when a body stalls, or trickles past its end.
type steadyReader struct {
	body       io.Reader
	connection *http.ResponseController
	pause      time.Duration
	end        time.Time
}

func (r *steadyReader) Read(p []byte) (int, error) {
	_ = r.connection.SetReadDeadline(time.Now().Add(min(r.pause, time.Until(r.end))))
	return r.body.Read(p)
}
