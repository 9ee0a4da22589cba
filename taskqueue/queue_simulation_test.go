package taskqueue_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// simulation is agents who share one token, and a person, in a world where everything goes wrong.
// It judges only by what the agents are told, and never looks into the ledger.
type simulation struct {
	*world
	t        *testing.T
	sabotage func(taskqueue.Ledger) taskqueue.Ledger // wraps the ledger anew for each process
	target   int
	late     sync.WaitGroup

	state      sync.Mutex
	random     *rand.Rand
	claims     int
	working    map[string]string    // by task, the claim that an agent is working under
	granted    map[string]time.Time // by task, when its last claim marked it
	completed  map[string]time.Time // by task, when its accepted completion was first asked for
	reopened   map[string]time.Time // by task, when the person last sent it back to wait
	struck     map[string]int
	violations []string
	rules
}

func simulate(t *testing.T, w *world, seed uint64, claims int, sabotage func(taskqueue.Ledger) taskqueue.Ledger) *simulation {
	s := &simulation{
		world: w, t: t, sabotage: sabotage, target: claims, random: rand.New(rand.NewPCG(seed, 0)), struck: map[string]int{},
		working: map[string]string{}, granted: map[string]time.Time{}, completed: map[string]time.Time{}, reopened: map[string]time.Time{},
		rules: newRules(),
	}
	w.policy.Lease, w.policy.TrustedCreatorIDs, w.onClose = 10*time.Minute, []string{personAda.ID}, s.recur
	w.lag = func(string) time.Duration {
		if s.chance(0.1) {
			return s.upTo(3 * time.Minute)
		}
		return s.upTo(time.Second)
	}
	// Each actor begins at a moment of its own, so that they draw from the seed in the same order in every run.
	var actors sync.WaitGroup
	begin := func(act func()) {
		actors.Go(act)
		time.Sleep(time.Millisecond)
	}
	for agent := range 8 {
		begin(func() {
			p := s.start(s.misfortune)
			p.connect(personAda, sabotage(s.ledger))
			for request := 0; s.running(); request++ {
				s.work(p, fmt.Sprint(agent, "/", request))
			}
		})
	}
	begin(func() {
		for s.running() {
			s.meddle()
		}
	})
	begin(func() {
		p := s.start()
		p.connect(personAda, sabotage(s.ledger))
		for n := 0; s.running(); n++ {
			s.plan(p, fmt.Sprint("Plan ", n))
		}
	})
	actors.Wait()
	s.late.Wait()
	return s
}

func (s *simulation) locked(do func()) {
	s.state.Lock()
	defer s.state.Unlock()
	do()
}

func (s *simulation) running() (more bool) {
	s.locked(func() { more = s.claims < s.target && len(s.violations) == 0 })
	return more
}

func (s *simulation) upTo(most time.Duration) (d time.Duration) {
	s.locked(func() { d = time.Duration(s.random.Int64N(int64(most))) })
	return d
}

func (s *simulation) chance(p float64) bool { return float64(s.upTo(1e9)) < p*1e9 }

func (s *simulation) strikes(p float64, fault, op string) bool {
	if !s.chance(p) {
		return false
	}
	s.locked(func() { s.struck[fault+" "+op]++ })
	return true
}

// misfortune is the fault that every operation of every agent passes through.
func (s *simulation) misfortune(p *process, op string, run func() error) error {
	remote := !strings.HasPrefix(op, "ledger")
	if remote {
		time.Sleep(s.upTo(300 * time.Millisecond))
	}
	switch {
	case s.strikes(0.003, "crash before", op):
		p.crashed = true
		return errCrashed
	case s.strikes(0.003, "crash after", op):
		p.crashed = true
		_ = run()
		return errCrashed
	case s.strikes(0.005, "lost reply to", op):
		_ = run()
		return errTimeout
	case s.strikes(0.002, "pause before", op), op == "set" && s.strikes(0.01, "pause before", op):
		time.Sleep(s.upTo(5 * time.Minute))
	case remote && s.strikes(0.01, "429 for", op):
		return &taskqueue.BusyError{Cause: "429", RetryAfter: time.Second}
	case op == "set" && s.strikes(0.01, "late", op):
		delay := s.upTo(10 * time.Minute)
		s.late.Go(func() { time.Sleep(delay); _ = run() })
		return errTimeout
	}
	return run()
}

// call makes one call, and first restarts the process if it has crashed.
func (s *simulation) call(p *process, do func(context.Context, *process) error) error {
	ctx := s.t.Context()
	if s.chance(0.9) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 45*time.Second)
		defer cancel()
	}
	p.marked = time.Time{}
	if p.crashed {
		p.crashed = false
		p.connect(personAda, s.sabotage(s.ledger))
	}
	err := do(ctx, p)
	if err == nil && s.strikes(0.005, "lost reply to", "agent") {
		return errTimeout
	}
	return err
}

func (s *simulation) work(p *process, requestID string) {
	req := taskqueue.ClaimRequest{ListID: worldList}
	if s.chance(0.5) {
		req.RequestID = requestID
	}
	var claim taskqueue.Claim
	for seen := ""; s.running(); time.Sleep(s.upTo(5 * time.Second)) {
		err := s.call(p, func(ctx context.Context, p *process) (err error) {
			claim, err = p.Claim(ctx, req)
			if err == nil && claim.ID != seen {
				seen = claim.ID
				s.handedOut(claim, p.marked)
			}
			return err
		})
		if err == nil {
			break
		}
		claim = taskqueue.Claim{}
		if errors.Is(err, taskqueue.ErrClaimLost) {
			return
		}
	}
	time.Sleep(s.upTo(10 * time.Second))
	if claim.ID == "" || s.strikes(0.003, "death of", "agent") {
		return
	}

	id, asked, completes := claim.Task.ID, time.Now(), s.chance(0.8)
	asks := !completes && s.chance(0.25)
	s.locked(func() {
		if s.working[id] == claim.ID {
			delete(s.working, id)
		}
	})
	for ; ; time.Sleep(s.upTo(5 * time.Second)) {
		err := s.call(p, func(ctx context.Context, p *process) (err error) {
			switch {
			case asks:
				return s.ask(ctx, p, claim)
			case !completes:
				_, err = p.Release(ctx, taskqueue.ReleaseRequest{Task: id, ClaimID: claim.ID})
				return err
			}
			_, err = p.Complete(ctx, taskqueue.CompleteRequest{Task: id, ClaimID: claim.ID, Summary: "did it"})
			s.locked(func() {
				if err == nil && s.completed[id] != asked {
					s.completed[id] = asked
					s.noteCompletion(claim.Task)
				}
			})
			return err
		})
		if err == nil || errors.Is(err, taskqueue.ErrClaimLost) || s.strikes(0.1, "death of", "agent") {
			return
		}
	}
}

// handedOut checks a claim. A replay, which has no time of its own, was made by an earlier call.
func (s *simulation) handedOut(claim taskqueue.Claim, at time.Time) {
	s.locked(func() {
		id := claim.Task.ID
		s.claims++
		if at.IsZero() {
			return
		}
		if s.working[id] != "" && s.reopened[id].Before(s.granted[id]) {
			s.violations = append(s.violations, "two valid claims on "+id)
		}
		if s.reopened[id].Before(s.completed[id]) {
			s.violations = append(s.violations, "finished task handed out again: "+id)
		}
		s.checkRules(claim.Task, at)
		s.working[id], s.granted[id] = claim.ID, at
	})
}

// meddle is the person, who adds tasks, edits, re-opens and closes them, and frees what is stuck.
func (s *simulation) meddle() {
	time.Sleep(s.upTo(2 * time.Second))
	s.mu.Lock()
	recent := s.ids[max(0, len(s.ids)-30):]
	s.mu.Unlock()
	if waiting := slices.DeleteFunc(slices.Clone(recent), func(id string) bool { return s.task(id).State != stateTodo }); len(waiting) < 10 {
		s.add()
		s.add()
		return
	}
	id := recent[s.upTo(time.Duration(len(recent)))]
	reopen := func(id string) {
		title := s.task(id).Title
		s.locked(func() {
			s.reopened[id], s.rounds[title] = time.Now(), 0
			s.byHand[id] = true
		})
	}
	switch {
	case !s.task(id).Due.Time.IsZero(): // the queue cannot know of an instance that a person closes
	case s.strikes(0.1, "person", "re-opens or requeues"):
		reopen(id)
		s.edit(id, moveTo(stateTodo))
	case s.strikes(0.02, "person", "closes"):
		s.edit(id, moveTo(stateDone))
	case s.strikes(0.3, "person", "edits"):
		priority := taskqueue.Priority(s.upTo(5))
		s.edit(id, func(item *taskqueue.Item) { item.Priority = priority })
	case s.chance(0.05):
		status, _ := s.start().QueueStatus(s.t.Context(), worldList)
		for _, hold := range slices.Concat(status.Held, status.Parked) {
			if hold.Overdue || hold.Expires.IsZero() {
				reopen(hold.Task.ID)
				_, _ = s.start().Requeue(s.t.Context(), hold.Task.ID)
			}
		}
	}
}

// stranded lets a healthy agent finish all that it can, and returns the unfinished tasks that the status does not show.
func (s *simulation) stranded() (ids []string) {
	s.lag, s.onClose = func(string) time.Duration { return 0 }, nil
	p := s.start()
	for idle := 0; idle < 60; {
		if claim, err := p.tryClaim(s.t); err == nil {
			require.NoError(s.t, p.complete(s.t, claim))
		} else {
			idle++
			time.Sleep(time.Minute)
		}
	}
	status := p.status(s.t)
	waiting, err := p.Waiting(s.t.Context(), taskqueue.TaskQuery{ListID: worldList, Limit: len(s.ids)})
	require.NoError(s.t, err)
	for _, id := range s.ids {
		shown := slices.ContainsFunc(slices.Concat(status.Held, status.Parked), func(h taskqueue.Hold) bool { return h.Task.ID == id }) ||
			slices.ContainsFunc(waiting.Tasks, func(task taskqueue.Task) bool {
				waitsForAnother := task.Why.Task.ID != "" && s.task(task.Why.Task.ID).State != stateDone
				return task.ID == id && (waitsForAnother || task.Why.Cause == taskqueue.CauseQuestion)
			})
		if !shown && s.task(id).State != stateDone {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestQueueSimulation(t *testing.T) {
	const claims = 500
	seeds := uint64(20)
	if testing.Short() {
		seeds = 2
	}
	struck, kept := map[string]int{}, map[string]int{}
	for seed := range seeds {
		inWorld(t, "seed "+strconv.FormatUint(seed, 10), func(t *testing.T, w *world) {
			s := simulate(t, w, seed, claims, func(l taskqueue.Ledger) taskqueue.Ledger { return l })
			require.Empty(t, s.violations)
			assert.GreaterOrEqual(t, s.claims, claims)
			assert.Empty(t, s.stranded())
			assert.Empty(t, s.overPolled())
			for rule, n := range s.kept {
				kept[rule] += n
			}
			for fault, n := range s.struck {
				struck[fault] += n
			}
		})
	}
	if testing.Short() {
		return
	}
	assert.Len(t, kept, 7, "every rule was put to the test")
	for _, op := range []string{"get", "comments", "set", "comment", "ledger reserved", "ledger marking", "ledger held", "ledger finishing", "ledger releasing", "ledger idle"} {
		for _, fault := range []string{"crash before ", "crash after ", "lost reply to ", "pause before "} {
			assert.Positive(t, struck[fault+op], fault+op)
		}
	}
}
