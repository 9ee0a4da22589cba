package clickup

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
)

// DefaultMaxEventBytes bounds a webhook delivery.
const DefaultMaxEventBytes = 16 << 20

// WebhookHandler is an [http.Handler] that receives the deliveries of a webhook.
// It never answers 401 or 410, at either of which ClickUp suspends the webhook without notice.
type WebhookHandler struct {
	// Secret is the webhook's own. Without one, every delivery is refused.
	Secret string
	// Handle gets each event whose signature is good. It has about 7 seconds.
	// After an error ClickUp delivers the event again, up to five times in all.
	Handle func(context.Context, Event) error
	// Seen, if set, keeps Handle from getting an event that it has handled before. ClickUp
	// can deliver an event twice, as it does when the first answer is slow. An event with no
	// history, such as a deletion, is always handed on: see [Event.Key].
	Seen *SeenEvents
	// MaxBytes is DefaultMaxEventBytes if zero.
	MaxBytes int64
	// Logger is told why a delivery was refused or failed.
	Logger *slog.Logger
}

func (h WebhookHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, err := h.receive(w, r)
	if err == nil {
		return
	}
	if h.Logger != nil {
		h.Logger.WarnContext(r.Context(), "clickup webhook delivery", "status", status, "error", err)
	}
	message := err.Error()
	if status == http.StatusInternalServerError {
		message = http.StatusText(status) // the cause is not for a stranger to read
	}
	http.Error(w, message, status)
}

func (h WebhookHandler) receive(w http.ResponseWriter, r *http.Request) (int, error) {
	if h.Secret == "" || h.Handle == nil {
		return http.StatusInternalServerError, errors.New("a WebhookHandler needs a Secret and a Handle")
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, errors.New("a delivery is a POST")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, cmp.Or(h.MaxBytes, DefaultMaxEventBytes)))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, fmt.Errorf("the delivery is over the limit of %d bytes", tooLarge.Limit)
	}
	if err != nil {
		return http.StatusBadRequest, errors.New("the delivery was cut short")
	}
	if !VerifySignature(h.Secret, body, r.Header.Get("X-Signature")) {
		return http.StatusForbidden, errors.New("the signature does not match")
	}
	var event Event
	if Unmarshal(body, &event) != nil || event.Type == "" {
		return http.StatusBadRequest, errors.New("the delivery is not a ClickUp event")
	}
	if h.Seen != nil {
		return http.StatusInternalServerError, h.Seen.once(r.Context(), event, h.Handle)
	}
	return http.StatusInternalServerError, h.Handle(r.Context(), event)
}

// VerifySignature reports, in constant time, whether the X-Signature of a delivery is that of its body.
func VerifySignature(secret string, body []byte, signature string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	given, err := hex.DecodeString(signature)
	return secret != "" && err == nil && hmac.Equal(given, mac.Sum(nil))
}
