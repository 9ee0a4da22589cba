package console

import (
	"slices"
	"sync"
	"time"
)

// purpose is what a request to a remote board is for.
type purpose int

const (
	forQueue purpose = iota // what needs a person, runs, is next and waits
	forNews                 // the same, just after a write that the ledger tells of
	forPage                 // the tasks, names and wiki pages that one page shows
)

// meter counts the requests that one person's open pages sent to a remote board in the last minute, and keeps the answers.
type meter struct {
	perMinute int
	memories  cache[*memory] // by session and call

	// queueTurn is held while a page that refreshes itself reads the queue. Pages
	// that read it together would each spend the ration on what one of them can fetch for all.
	queueTurn sync.Mutex

	mu   sync.Mutex
	sent []sentRequest
	line []waiter // the reads that are due, the longest waiting first
	// acted is when the person last changed something. All that was read before then is suspect.
	acted time.Time
	// queueFresh is when the queue was last read without a request being refused.
	queueFresh time.Time
}

type waiter struct {
	what  *memory
	asked time.Time
}

type sentRequest struct {
	at      time.Time
	purpose purpose
}

// used returns how many requests were sent in the last minute for a purpose, and in all. The caller holds mu.
func (m *meter) used(p purpose) (own, all int) {
	m.sent = slices.DeleteFunc(m.sent, func(s sentRequest) bool { return time.Since(s.at) > time.Minute })
	for _, s := range m.sent {
		if s.purpose == p {
			own++
		}
	}
	return own, len(m.sent)
}

// take counts a request, unless the ration has no room for it.
// The queue's routine gets half at most, since it would otherwise leave nothing for news or for the page that is open.
func (m *meter) take(p purpose) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	own, all := m.used(p)
	if all >= m.perMinute || p == forQueue && own*2 >= m.perMinute {
		return false
	}
	m.sent = append(m.sent, sentRequest{time.Now(), p})
	return true
}

// mayRead reports whether a page may begin to read something again. A read takes several requests, and is
// wasted unless all are sent. One that is merely due leaves most of the ration for what is known to have
// changed, and waits its turn, so that one page cannot keep the others from ever being read.
func (m *meter) mayRead(what *memory, changed bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	own, all := m.used(forPage)
	hasRoom := all < m.perMinute*9/10
	if changed {
		return hasRoom
	}
	// An open page asks again within longestReuse, so one that has not is closed.
	m.line = slices.DeleteFunc(m.line, func(w waiter) bool { return time.Since(w.asked) > 2*longestReuse })
	place := slices.IndexFunc(m.line, func(w waiter) bool { return w.what == what })
	if place < 0 {
		place, m.line = len(m.line), append(m.line, waiter{what: what})
	}
	m.line[place].asked = time.Now()
	if place > 0 || !hasRoom || own >= max(m.perMinute/5, 1) {
		return false
	}
	m.line = m.line[1:]
	return true
}

func (m *meter) noteAction() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.acted = time.Now()
}

func (m *meter) actedSince(t time.Time) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.acted.After(t)
}

// noteQueueRead returns when the queue was last read whole.
func (m *meter) noteQueueRead(whole bool) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if whole || m.queueFresh.IsZero() {
		m.queueFresh = time.Now()
	}
	return m.queueFresh
}
