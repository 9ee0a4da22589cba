package clickupboard_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// troubles returns the checks that did not pass.
func troubles(checks []clickupboard.Check) (found []string) {
	for _, check := range checks {
		if check.Result != clickupboard.Pass {
			found = append(found, check.Name+": "+string(check.Result))
		}
	}
	return found
}

func TestDoctorWritesNothingUnlessAsked(t *testing.T) {
	s := newSample(t)
	s.SetRateLimit(100)
	checks := s.board().Doctor(t.Context(), clickupboard.DoctorOptions{List: "jobs"})
	assert.Empty(t, troubles(checks))
	assert.Contains(t, checks[len(checks)-1].Detail, "review (custom): in_progress")
	assert.Equal(t, len(s.Requests()), s.Count(http.MethodGet, ""))
}

func TestDoctorNamesWhatIsWrong(t *testing.T) {
	s := withStatuses(t, "to do:open, review, doing, done:closed")
	board := s.board(func(config *clickupboard.Config) {
		config.Ledger = func(context.Context) (taskqueue.Ledger, error) { return nil, errors.New("down") }
	})
	assert.Equal(t, []string{"rate limit: warn", "ledger: fail", "statuses: fail"}, troubles(board.Doctor(t.Context(), clickupboard.DoctorOptions{List: s.list})))

	s.RevokeToken(clickuptest.Token)
	checks := board.Doctor(t.Context(), clickupboard.DoctorOptions{List: s.list, WriteTest: true})
	assert.Equal(t, []string{"token: fail", "workspace: skip", "rate limit: skip", "ledger: fail", "list: skip", "scratch task: skip"}, troubles(checks))
	assert.Contains(t, checks[0].Detail, "Copy a new token")
}

// rewriting is a ClickUp that breaks an assumption, by editing its replies to one method.
type rewriting struct {
	next          http.RoundTripper
	method        string
	pattern, with string
}

func (r rewriting) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err != nil || request.Method != r.method || !strings.Contains(request.URL.Path, "/task/") {
		return response, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(strings.NewReader(regexp.MustCompile(r.pattern).ReplaceAllString(string(body), r.with)))
	return response, err
}

func TestTheWriteTestAlwaysDeletesItsTask(t *testing.T) {
	for name, test := range map[string]struct {
		lag     clickuptest.Lag
		fault   clickuptest.Fault
		rewrite rewriting
		timeout time.Duration
		want    []string
	}{
		"all is well":         {lag: clickuptest.Lag{Tasks: time.Second, Lists: 2 * time.Second}},
		"lists lag":           {lag: clickuptest.Lag{Lists: time.Minute}, want: []string{"list lag: warn"}},
		"the update fails":    {fault: clickuptest.Fault{Method: http.MethodPut, Status: http.StatusForbidden}, want: []string{"update reply: fail"}},
		"the create is lost":  {fault: clickuptest.Fault{Method: http.MethodPost, AfterWrite: true, Drop: true}, want: []string{"scratch task: fail"}},
		"the caller gives up": {timeout: time.Second, want: []string{"automations: fail"}},
		"reads mix versions": {
			rewrite: rewriting{method: http.MethodGet, pattern: `"status":"done"`, with: `"status":"in progress"`},
			want:    []string{"task lag: fail"},
		},
		"date_updated stands still": {
			rewrite: rewriting{method: http.MethodPut, pattern: `"date_updated":"\d+"`, with: `"date_updated":"1"`},
			want:    []string{"date_updated: fail"},
		},
		"the reply is stale": {
			rewrite: rewriting{method: http.MethodPut, pattern: `"status":"done"`, with: `"status":"in progress"`},
			want:    []string{"update reply: fail", "task lag: fail", "list lag: fail"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, func(t *testing.T, s sample) {
				s.SetRateLimit(100)
				s.SetLag(test.lag)
				if test.fault.Method != "" {
					s.Fail(test.fault)
				}
				ctx := t.Context()
				if test.timeout > 0 {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeout(ctx, test.timeout)
					defer cancel()
				}
				test.rewrite.next = validated(t, s.Server)
				client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: fakeURL, Transport: test.rewrite})
				require.NoError(t, err)
				board := clickupboard.New(clickupboard.Config{Client: client, Ledger: opens(s.ledger)})

				assert.Equal(t, test.want, troubles(board.Doctor(ctx, clickupboard.DoctorOptions{List: s.list, WriteTest: true})))
				assert.Equal(t, 1, s.Count(http.MethodPost, ""))
				_, left := s.Do(clickuptest.Token, http.MethodGet, "/v2/list/"+s.list+"/task?include_closed=true", "")
				assert.Contains(t, string(left), `"tasks":[]`)
			})
		})
	}
}
