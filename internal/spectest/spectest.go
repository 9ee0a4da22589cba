// Package spectest fails a test that sends a request which ClickUp's OpenAPI documents do not allow.
//
// Our client and our fake could agree with each other and both be wrong, so tests wrap the fake
// in [Handler] or [Transport]. Without the reference directory both only pass requests on.
package spectest

import (
	"net/http"
	"testing"

	"github.com/clickcrew/clickcrew/internal/reftest"
)

// Handler validates each request before next serves it.
func Handler(t testing.TB, next http.Handler) http.Handler {
	if reftest.Dir() == "" {
		return next
	}
	spec := load(t)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r, _ = spec.inspect(t, r)
		next.ServeHTTP(w, r)
	})
}

// Transport validates each request before next carries it.
func Transport(t testing.TB, next http.RoundTripper) http.RoundTripper {
	if reftest.Dir() == "" {
		return next
	}
	spec := load(t)
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		r, _ = spec.inspect(t, r)
		return next.RoundTrip(r)
	})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
