package clickup

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
	"github.com/clickcrew/clickcrew/internal/sleep"
)

// Defaults for [Retry].
const (
	DefaultAttempts = 4
	DefaultBackoff  = 500 * time.Millisecond
	DefaultMaxWait  = 65 * time.Second // ClickUp's window is a minute
)

// Retry says how hard a client tries. Zero fields take the defaults.
type Retry struct {
	// Attempts bounds how often a request is sent when the server or the network
	// fails. One that would do harm if repeated, such as a create, is sent once.
	Attempts int
	// Backoff is the first pause between attempts. It doubles, with jitter. If negative, there is none.
	Backoff time.Duration
	// MaxWait bounds how long one call waits for the rate limit in all; so does
	// its context's deadline. If negative, calls never wait.
	MaxWait time.Duration
}

func (r Retry) withDefaults() Retry {
	return Retry{cmp.Or(r.Attempts, DefaultAttempts), max(cmp.Or(r.Backoff, DefaultBackoff), 0), cmp.Or(r.MaxWait, DefaultMaxWait)}
}

// send sends r, and reports it if it may have changed something.
func (r request) send(ctx context.Context) ([]byte, error) {
	reply, err := r.sendWithRetries(ctx)
	unsure := errors.Is(err, ErrOutcomeUnknown)
	if onWrite := r.client.conn.onWrite; onWrite != nil && !r.onlyReads && !r.anonymous && (err == nil || unsure) {
		onWrite(context.WithoutCancel(ctx), Write{Method: r.method, Path: r.path, Body: r.payload, Reply: reply, Unsure: unsure})
	}
	return reply, err
}

// sendWithRetries sends r until it succeeds or trying again would be useless or unsafe.
func (r request) sendWithRetries(ctx context.Context) ([]byte, error) {
	if r.err != nil {
		return nil, r.err
	}
	conn, retry := r.client.conn, r.client.retry
	var token string
	if !r.anonymous {
		var err error
		if token, err = conn.cleanToken(ctx); err != nil {
			return nil, err
		}
	}
	patience, failures, mayHaveLanded := retry.MaxWait, 0, false
	for {
		if err := ration.Take(ctx); err != nil {
			return nil, r.gaveUp(err, mayHaveLanded)
		}
		waited, err := conn.budget.take(ctx, patience)
		if err != nil {
			return nil, r.gaveUp(err, mayHaveLanded)
		}
		patience -= waited

		reply, err := conn.attempt(ctx, r, token)
		if err == nil {
			return reply, nil
		}
		mayHaveLanded = mayHaveLanded || leavesDoubt(err)
		again := errors.Is(err, ErrRateLimited)
		if isTransient(err) && (r.repeatable || !mayHaveLanded) {
			failures++
			pause := retry.Backoff << min(failures-1, 6)
			again = failures < retry.Attempts && sleep.For(ctx, pause/2+rand.N(pause/2+1)) == nil
		}
		if !again || r.upload != nil && !r.upload.rewind() {
			return nil, r.gaveUp(err, mayHaveLanded)
		}
	}
}

func isTransient(err error) bool {
	_, lost := errors.AsType[networkError](err)
	return lost || errors.Is(err, ErrServer)
}

// leavesDoubt reports whether ClickUp may have acted on a request that failed with err.
func leavesDoubt(err error) bool {
	return isTransient(err) && !neverConnected(err) || errors.Is(err, ErrTooLarge)
}

func neverConnected(err error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	op, failed := errors.AsType[*net.OpError](err)
	return untrusted || failed && (op.Op == "dial" || op.Op == "proxyconnect")
}

func (r request) gaveUp(err error, mayHaveLanded bool) error {
	if _, named := errors.AsType[*Error](err); !named {
		err = fmt.Errorf("%s %s: %w", r.method, r.path, err)
	}
	if !mayHaveLanded || r.onlyReads {
		return err
	}
	return fmt.Errorf("%w; %w: ClickUp may have made this change, so read or list it to check before sending it again", err, ErrOutcomeUnknown)
}

// unreadable is the error for a reply of 2xx that is not what the endpoint should send.
func (r request) unreadable(err error) error {
	return r.gaveUp(fmt.Errorf("ClickUp's reply cannot be read: %w", err), true)
}
