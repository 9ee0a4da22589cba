package clickuptest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// ClickUp's rules for a webhook's health.
const (
	deliveryTimeout  = 7 * time.Second
	deliveryAttempts = 5
	mostFailures     = 100
)

// WithWebhookTransport sends every webhook delivery through transport, whatever its endpoint.
// Without it, only an endpoint on a loopback address gets any, so that a test calls nobody by accident.
func WithWebhookTransport(transport http.RoundTripper) Option {
	return func(s *Server) { s.webhookTransport = transport }
}

// SetWebhookRepeats delivers each event so many more times after it was accepted, as ClickUp
// does now and then. An event that is refused is always tried again, five times in all.
func (s *Server) SetWebhookRepeats(times int) { s.locked(func() { s.repeats = times }) }

// delivery is an event on its way to one webhook.
type delivery struct {
	hook     *webhook
	endpoint string
	body     []byte
	repeats  int
}

// deliver runs without the lock, since a receiver is likely to call the API.
func (s *Server) deliver(outbox []delivery) {
	for _, d := range outbox {
		if s.webhookTransport == nil && !isLoopback(d.endpoint) {
			continue
		}
		for range 1 + d.repeats {
			if !s.deliverOnce(d) {
				break
			}
		}
	}
}

func isLoopback(endpoint string) bool {
	u, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// deliverOnce tries until the event is accepted or lost, and records the webhook's health.
func (s *Server) deliverOnce(d delivery) (accepted bool) {
	s.mu.Lock()
	live := d.hook.live()
	s.mu.Unlock()
	if !live {
		return false
	}
	suspend := false
	for attempt := 0; attempt < deliveryAttempts && !accepted && !suspend; attempt++ {
		status := s.post(d)
		accepted, suspend = status/100 == 2, status == http.StatusUnauthorized || status == http.StatusGone
	}
	s.locked(func() {
		switch health := &d.hook.Health; {
		case !d.hook.live(): // it was switched off meanwhile
		case accepted:
			health.Status, health.FailCount = "active", 0
		case suspend || health.FailCount+1 >= mostFailures:
			health.Status, health.FailCount = "suspended", health.FailCount+1
		default:
			health.Status, health.FailCount = "failing", health.FailCount+1
		}
	})
	return accepted
}

// post returns the status of the answer, or zero if there was none. It follows no redirect.
func (s *Server) post(d delivery) int {
	ctx, cancel := context.WithTimeout(context.Background(), deliveryTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, d.endpoint, bytes.NewReader(d.body))
	if err != nil {
		return 0
	}
	signature := hmac.New(sha256.New, []byte(d.hook.Secret))
	signature.Write(d.body)
	req.Header.Set("X-Signature", hex.EncodeToString(signature.Sum(nil)))
	req.Header.Set("Content-Type", "application/json")

	transport := s.webhookTransport
	if transport == nil {
		transport = &http.Transport{DisableKeepAlives: true} // so that no goroutine outlives the request
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}
