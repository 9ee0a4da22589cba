package console

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	// largestForm holds a description of the greatest size, with every byte of it escaped.
	largestForm = 4 << 20
	// repeatTime is how long the same form from the same session counts as a double click.
	repeatTime = 5 * time.Second
)

// actionFunc does what a form asks, and says in o what came of it.
type actionFunc func(ctx context.Context, v *visit, o *outcome) error

// outcome is the answer to a form. The script gets it as JSON.
type outcome struct {
	Message string `json:"message"`
	// Location is the page to go to, if not the one that the form is on.
	Location string `json:"location,omitempty"`
	// HTML is shown under the form.
	HTML template.HTML `json:"html,omitempty"`
	// KeepInput leaves the form as it is after a success, such as a preview.
	KeepInput bool `json:"keepInput,omitempty"`
	// Seen has new values for the form's hidden fields, so that sending it again overrides another person's change.
	Seen []hiddenField `json:"seen,omitempty"`

	notes []string
	err   error
}

func (o *outcome) sayf(format string, args ...any) { o.Message = fmt.Sprintf(format, args...) }

// showResult renders a template for the space under the form.
func (o *outcome) showResult(v *visit, name string, data any) (err error) {
	o.HTML, err = v.console.execute(v.Zone, name, data)
	return err
}

// lastAction is the latest form that a session sent.
type lastAction struct {
	mu      sync.Mutex // held during the action, so that a repeat waits for its outcome
	form    [sha256.Size]byte
	ended   time.Time
	outcome outcome
}

func (c *console) action(act actionFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A write goes on when its sender leaves, since half of one is worse than the whole.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
		defer cancel()
		v, err := c.begin(ctx, r)
		if formErr := parseForm(w, r); err == nil {
			err = formErr
		}
		o := outcome{err: err}
		if err == nil {
			o = v.actOnce(ctx, act)
		}
		if strings.Contains(r.Header.Get("Accept"), "application/json") {
			c.answerScript(w, r, o)
		} else {
			c.answerForm(w, r, v, o)
		}
	}
}

func parseForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	err := r.ParseForm()
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return taskqueue.Invalidf("that is more than the %d MiB that a form can hold: shorten the text", largestForm>>20)
	case err != nil:
		return taskqueue.Invalidf("the form could not be read (%v)", err)
	}
	return nil
}

// actOnce answers a double click with the outcome of the first.
func (v *visit) actOnce(ctx context.Context, act actionFunc) outcome {
	r := v.request
	last := v.console.actions.get(v.console.SignIn.Session(r), empty[lastAction])
	last.mu.Lock()
	defer last.mu.Unlock()
	form := sha256.Sum256([]byte(r.URL.Path + "?" + r.Form.Encode()))
	// The script marks each sending, so a form with the same mark is a repeat however late it comes.
	if form == last.form && (r.Form.Has("mark") || time.Since(last.ended) < repeatTime) {
		return last.outcome
	}
	var o outcome
	if v.metered != nil {
		defer v.metered.meter.noteAction()
	}
	if o.err = act(ctx, v, &o); o.err != nil {
		return o
	}
	o.Message = strings.Join(append([]string{o.Message}, o.notes...), " ")
	last.form, last.ended, last.outcome = form, time.Now(), o
	return o
}

func (c *console) answerScript(w http.ResponseWriter, r *http.Request, o outcome) {
	status := http.StatusOK
	if o.err != nil {
		status, o.Message = c.explain(r, o.err)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(o) // a visitor who has left needs no answer
}

// answerForm answers a browser that runs no script.
func (c *console) answerForm(w http.ResponseWriter, r *http.Request, v *visit, o outcome) {
	if o.err == nil && o.HTML == "" {
		http.Redirect(w, r, c.wayBack(r, o), http.StatusSeeOther)
		return
	}
	var html []byte
	if o.err == nil {
		html, o.err = c.render(v, page{Title: o.Message, Template: "result", Data: o, Once: true})
	}
	if o.err != nil {
		c.showFailure(w, r, v, o.err)
		return
	}
	w.Header().Set("Content-Type", htmlType)
	_, _ = w.Write(html)
}

// wayBack is the page to show after a form. Only the path of the form's own page is used, so it cannot lead off the site.
func (c *console) wayBack(r *http.Request, o outcome) string {
	if o.Location != "" {
		return o.Location
	}
	from, err := url.Parse(r.Referer())
	if err != nil || !strings.HasPrefix(from.Path, c.Prefix+"/") || strings.HasPrefix(from.Path, "//") {
		return c.Prefix + "/"
	}
	return from.RequestURI()
}

type hiddenField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
