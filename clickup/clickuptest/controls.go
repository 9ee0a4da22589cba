package clickuptest

import (
	"net/http"
	"strconv"
	"time"
)

// controls is how the server has been told to misbehave.
type controls struct {
	latency   time.Duration
	lag       Lag
	rateLimit int
	windows   map[string]rateWindow // by token
	plan      Plan
	off       map[Feature]bool
	faults    []*Fault
	repeats   int // extra deliveries of each webhook event
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revision++
	f()
}

// SetLatency makes each request wait before it is served. Requests wait side by side.
func (s *Server) SetLatency(d time.Duration) { s.locked(func() { s.latency = d }) }

// Lag is how long reads go on showing what was there before a write.
// The reply to the write itself is always current.
type Lag struct {
	Lists    time.Duration // the tasks of a list, view or workspace
	Tasks    time.Duration // a single task; a new one is found at once
	Comments time.Duration
}

// SetLag applies to writes from now on, those of [Server.Do] included. What the Add methods
// create shows at once.
func (s *Server) SetLag(lag Lag) { s.locked(func() { s.lag = lag }) }

// cutoff is the time of the last write that a read with this lag shows.
func (c *call) cutoff(lag time.Duration) millis {
	if c.direct || lag == 0 {
		return endOfTime
	}
	return c.now - millis(lag.Milliseconds())
}

// SetRateLimit allows each token so many requests a minute, counted from its first, and puts the
// X-RateLimit headers on every reply. It starts every budget afresh. Zero, the default, is no limit.
func (s *Server) SetRateLimit(perMinute int) {
	s.locked(func() { s.rateLimit, s.windows = perMinute, map[string]rateWindow{} })
}

type rateWindow struct {
	reset int64 // Unix seconds
	used  int
}

func (c *call) spendRequest(header http.Header) {
	if c.rateLimit <= 0 || c.direct {
		return
	}
	window, now := c.windows[c.token], int64(c.now)/1000
	if now >= window.reset {
		window = rateWindow{reset: now + 60}
	}
	window.used++
	c.windows[c.token] = window
	setRateHeaders(header, c.rateLimit, max(c.rateLimit-window.used, 0), window.reset)
	if window.used > c.rateLimit {
		fail(http.StatusTooManyRequests, "APP_002", "Rate limit reached")
	}
}

func setRateHeaders(header http.Header, limit, remaining int, reset int64) {
	header.Set("X-RateLimit-Limit", strconv.Itoa(limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(remaining))
	header.Set("X-RateLimit-Reset", strconv.FormatInt(reset, 10))
}

// Plan is a ClickUp subscription.
type Plan int

// The plans. Free allows 5 spaces and 60 custom field writes, estimates by user need Business, and
// managing users and guests or reading the audit log needs Enterprise.
const (
	Free Plan = iota + 1
	Unlimited
	Business
	Enterprise
)

// SetPlan changes the plan of every workspace, by default Enterprise. It sets no rate limit.
func (s *Server) SetPlan(plan Plan) { s.locked(func() { s.plan = plan }) }

// enterprise wraps the handler of an endpoint that only that plan has.
func enterprise(handle handler) handler {
	return func(c *call) any {
		if c.plan < Enterprise {
			fail(http.StatusForbidden, "TEAM_110", "Team must be on enterprise plan")
		}
		return handle(c)
	}
}

// Feature is a ClickApp, or another trait in which workspaces differ. All start on.
type Feature int

// The features, and what happens while each is off.
const (
	MultipleLists            Feature = iota + 1 // adding a task to another list answers 200 and does nothing
	TimeInStatus                                // its two endpoints answer 400
	Subfolders                                  // a folder in a folder is refused
	TagsOnCreate                                // creating a task ignores its tags
	Storage                                     // uploads get GBUSED_005, as in a full workspace
	FullPages                                   // a page of tasks holds 99, even with more behind it
	TagsAndFieldsUpdateTasks                    // changing a task's tags or custom fields does not move its date_updated
	PagesUpdateDocs                             // editing or deleting a page does not move its doc's date_updated
)

// SetFeature switches a feature on or off in every workspace.
func (s *Server) SetFeature(feature Feature, on bool) { s.locked(func() { s.off[feature] = !on }) }
