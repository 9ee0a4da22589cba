package clickup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
)

// newResty turns off all of resty's defaults that would leak the token or repeat a write:
// there is no cookie jar, redirect or retry.
func newResty(transport http.RoundTripper) *resty.Client {
	if transport == nil {
		transport = http.DefaultTransport
		if standard, ok := transport.(*http.Transport); ok {
			standard = standard.Clone()
			standard.MaxIdleConnsPerHost = 64 // as many as a server has calls in flight
			transport = standard
		}
	}
	return resty.NewWithClient(&http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).SetDoNotParseResponse(true).SetPreRequestHook(attachStream)
}

// attempt sends r once, and returns the body of a successful reply.
func (c *connection) attempt(ctx context.Context, r request, token string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(c.timeout, func() { cancel(fmt.Errorf("no answer within %s", c.timeout)) })
	defer timer.Stop()

	// ClickUp asks for this content type even where there is no body.
	req := c.http.R().SetContext(ctx).SetHeader("Content-Type", "application/json").SetHeader("User-Agent", "clickcrew")
	req.SetQueryParamsFromValues(r.params)
	if !r.anonymous {
		req.SetHeader("Authorization", authorization(token))
	}
	if r.payload != nil {
		req.SetBody(r.payload)
	}
	if r.upload != nil {
		r.upload.streamInto(req, func() { timer.Reset(c.timeout) })
	}

	started := time.Now()
	resp, err := req.Execute(r.method, c.baseURL+r.path)
	if err != nil {
		return nil, unanswered(ctx, err)
	}
	defer resp.RawBody().Close()
	c.budget.observe(resp.StatusCode(), resp.Header())
	c.log.DebugContext(ctx, "clickup request", "method", r.method, "path", r.path, "status", resp.StatusCode(), "took", time.Since(started))

	var body bytes.Buffer
	body.Grow(int(min(max(resp.RawResponse.ContentLength, 0), c.maxBytes)) + bytes.MinRead)
	_, err = body.ReadFrom(io.LimitReader(resp.RawBody(), c.maxBytes+1))
	switch {
	case !resp.IsSuccess():
		return nil, newError(r, resp.StatusCode(), redact(body.String(), cmp.Or(r.secret, token)))
	case err != nil:
		return nil, unanswered(ctx, err)
	case int64(body.Len()) > c.maxBytes:
		return nil, fmt.Errorf("%w of %d bytes: ask for less at a time", ErrTooLarge, c.maxBytes)
	}
	return body.Bytes(), nil
}

// networkError is an attempt that got no whole reply.
type networkError struct{ error }

func (e networkError) Unwrap() error { return e.error }

func unanswered(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return networkError{context.Cause(ctx)}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // a query can hold a secret
	}
	return networkError{err}
}

// authorization sends a personal token bare, since ClickUp refuses it with a scheme.
func authorization(token string) string {
	if strings.HasPrefix(token, "pk_") {
		return token
	}
	return "Bearer " + token
}

func (c *connection) cleanToken(ctx context.Context) (string, error) {
	token, err := c.token(ctx)
	if err != nil {
		return "", fmt.Errorf("getting the ClickUp token: %w", err)
	}
	token = strings.TrimPrefix(strings.TrimSpace(token), "Bearer ")
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%w: it is empty, or has a space or a character that tokens never have; copy it again from Settings > Apps in ClickUp", ErrUnauthorized)
	}
	return token, nil
}

func redact(text, token string) string {
	const shortestSecret = 8 // blanking a test token such as "t" would only garble the text
	if len(token) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, token, "[token]")
}
