// Package ration lets a context limit the requests that are sent under it.
package ration

import (
	"context"
	"errors"
	"sync/atomic"
)

// ErrSpent is a request that was not sent, because the context's ration did not allow it.
var ErrSpent = errors.New("the ration of requests is used up")

type key struct{}

type ration struct {
	take     func() bool
	reserved atomic.Bool // take has allowed a request that has not been sent yet
}

// With returns a context under which each request first calls take.
func With(ctx context.Context, take func() bool) context.Context {
	return context.WithValue(ctx, key{}, &ration{take: take})
}

// Applies reports whether the context has a ration.
func Applies(ctx context.Context) bool { return ctx.Value(key{}) != nil }

// Take uses up one request, or returns [ErrSpent].
func Take(ctx context.Context) error {
	r, ok := ctx.Value(key{}).(*ration)
	if ok && !r.reserved.Swap(false) && !r.take() {
		return ErrSpent
	}
	return nil
}

// Reserve makes sure that the next [Take] succeeds, or returns [ErrSpent].
// It is for a caller that has work to do before its request.
func Reserve(ctx context.Context) error {
	err := Take(ctx)
	if r, ok := ctx.Value(key{}).(*ration); ok && err == nil {
		r.reserved.Store(true)
	}
	return err
}
