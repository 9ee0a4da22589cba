package taskqueue_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// rules is the part of a simulation that is about when a task is ready. Reads lag, so it holds a
// claim only to facts that never change back, such as that a blocker has at some time been finished.
type rules struct {
	after     map[string][]string  // by task, the tasks that must have been finished before it is handed out
	gate      map[string]string    // by subtask, the blocker of its parent
	notBefore map[string]time.Time // by title, the start date, or the due date of the last completed instance
	recurs    map[string]string    // by title: how it comes back
	rounds    map[string]int       // by title, the completions since a person last requeued it or answered
	questions map[string]string    // by task, the question that was accepted and that nobody has begun to answer
	answers   map[string]string    // by task, the answer that the next claim must have
	byHand    map[string]bool      // by task: a person has sent it back, so as an instance it need not wait its turn
	recurred  map[string]bool      // by task: it has been closed, so a new instance has taken its place
	kept      map[string]int       // by rule, how many claims it was checked on
}

const (
	asTheSameTask = "as the same task"
	asANewTask    = "as a new task"
	forEver       = "for ever, with no date"
	recurTime     = 20 * time.Minute
)

func newRules() rules {
	return rules{
		after: map[string][]string{}, gate: map[string]string{}, notBefore: map[string]time.Time{}, recurs: map[string]string{},
		rounds: map[string]int{}, questions: map[string]string{}, answers: map[string]string{}, kept: map[string]int{},
		byHand: map[string]bool{}, recurred: map[string]bool{},
	}
}

func titled(title string) func(*taskqueue.Item) {
	return func(item *taskqueue.Item) { item.Title = title }
}

// plan is a second person, who adds tasks that must wait, slowly, and answers questions.
func (s *simulation) plan(p *process, title string) {
	time.Sleep(s.upTo(40 * time.Second))
	switch {
	case s.chance(0.2):
		start := time.Now().Add(s.upTo(10 * time.Minute))
		s.locked(func() { s.notBefore[title] = start })
		s.add(titled(title), func(item *taskqueue.Item) { item.Start = taskqueue.Due{Time: start, HasTime: true} })
	case s.chance(0.15):
		how := []string{asTheSameTask, asANewTask, forEver}[s.upTo(3)]
		s.locked(func() { s.recurs[title] = how })
		s.add(titled(title), func(item *taskqueue.Item) {
			if how != forEver {
				item.Due = taskqueue.Due{Time: time.Now().Add(recurTime / 2), HasTime: true}
			}
		})
	case s.chance(0.5):
		s.addBlocked(p, title)
	default:
		s.addFamily(p, title)
	}
	s.answerQuestions(p)
}

func (s *simulation) must(err error) {
	if err != nil {
		s.t.Error(err)
	}
}

// addBlocked creates a task and then adds its blocker, unless that request fails.
func (s *simulation) addBlocked(p *process, title string) {
	ctx := s.t.Context()
	blocker := s.add()
	s.must(p.BeginSetup(ctx, taskqueue.Setup{ID: title, ListID: worldList, Titles: []string{title}, BlockerIDs: []string{blocker}}))
	id := s.add(titled(title), urgent)
	s.locked(func() { s.after[id] = []string{blocker} })
	time.Sleep(s.upTo(10 * time.Second))
	if s.strikes(0.2, "failure to add", "blocker") {
		return
	}
	blocked := s.edit(id, func(item *taskqueue.Item) { item.BlockerIDs = []string{blocker} })
	s.must(p.Wrote(ctx, taskqueue.OwnWrite{Item: blocked, Blockers: taskqueue.Delta{Add: blocked.BlockerIDs}}))
	s.must(p.EndSetup(ctx, title))
}

func urgent(item *taskqueue.Item) { item.Priority = taskqueue.Urgent }

// addFamily creates a blocked parent, and then its subtasks one by one.
func (s *simulation) addFamily(p *process, title string) {
	ctx := s.t.Context()
	blocker := s.add()
	s.must(p.BeginSetup(ctx, taskqueue.Setup{ID: title, ListID: worldList, Titles: []string{title}}))
	parent := s.add(titled(title), urgent, func(item *taskqueue.Item) { item.BlockerIDs = []string{blocker} })
	s.locked(func() { s.after[parent] = []string{"a subtask that is yet to be created"} })
	var subtasks []string
	for range 2 {
		time.Sleep(s.upTo(10 * time.Second))
		id := s.add(urgent, func(item *taskqueue.Item) { item.ParentID = parent })
		s.locked(func() { s.gate[id] = blocker })
		s.must(p.Wrote(ctx, taskqueue.OwnWrite{Item: s.task(id)}))
		subtasks = append(subtasks, id)
	}
	s.locked(func() { s.after[parent] = subtasks })
	s.must(p.EndSetup(ctx, title))
}

// recur is the tracker bringing a task back, once an agent's write has closed it.
func (s *simulation) recur(closed taskqueue.Item) {
	var how string
	s.locked(func() {
		how = s.recurs[closed.Title]
		switch {
		case how == asTheSameTask || how == forEver:
			s.reopened[closed.ID] = time.Now()
		case s.recurred[closed.ID]:
			how = ""
		}
		s.recurred[closed.ID] = true
		if how == asTheSameTask {
			delete(s.answers, closed.ID) // its next instance begins without them
		}
	})
	next := func(item *taskqueue.Item) {
		item.Title, item.State, item.Due = closed.Title, stateTodo, closed.Due
		if how != forEver {
			item.Due.Time = closed.Due.Time.Add(recurTime)
		}
	}
	switch how {
	case asANewTask:
		s.add(next)
	case asTheSameTask, forEver:
		s.edit(closed.ID, next)
	}
}

// ask is an agent that ends its claim with a question.
func (s *simulation) ask(ctx context.Context, p *process, claim taskqueue.Claim) error {
	id, text := claim.Task.ID, "What about "+claim.ID+"?"
	_, err := p.Ask(ctx, taskqueue.AskRequest{Task: id, ClaimID: claim.ID, Question: text})
	s.locked(func() {
		if err == nil && !strings.HasSuffix(s.answers[id], text) {
			s.questions[id] = text
		}
	})
	return err
}

// answerQuestions answers some open questions, with a command or in their threads, where a stranger also replies.
func (s *simulation) answerQuestions(p *process) {
	page, _ := p.Needs(s.t.Context(), taskqueue.NeedQuery{ListID: worldList})
	for _, need := range page.Needs {
		if need.Kind != taskqueue.NeedQuestion {
			continue
		}
		id, answer := need.Task.ID, "Yes to "+need.Text
		threads := s.threadsOf(id, need.Text)
		for _, thread := range threads {
			s.say(thread, personBob, "No")
		}
		if s.chance(0.7) {
			continue
		}
		s.locked(func() { s.questions[id], s.answers[id], s.rounds[need.Task.Title] = "", answer, 0 })
		if s.strikes(0.5, "person", "replies") {
			for _, thread := range threads {
				s.say(thread, personAda, answer)
			}
			continue
		}
		_, err := p.Decide(s.t.Context(), taskqueue.Decision{Task: id, Verdict: taskqueue.VerdictAnswer, Text: answer, NeedID: need.ID})
		if !errors.Is(err, taskqueue.ErrChanged) {
			s.must(err)
		}
	}
}

// threadsOf returns the threads of a question. There are two if its comment was posted twice.
func (s *simulation) threadsOf(id, question string) (threads []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, comment := range s.comments[id] {
		if comment.ID != "" && strings.HasPrefix(comment.Text, question) {
			threads = append(threads, comment.ID)
		}
	}
	return threads
}

func (s *simulation) wasFinished(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.versions[id], func(item taskqueue.Item) bool { return item.State == stateDone })
}

// checkRules checks a claim that marked its task at a time. The caller holds the lock.
func (s *simulation) checkRules(task taskqueue.Task, at time.Time) {
	check := func(rule string, applies, holds bool) {
		if applies && holds {
			s.kept[rule]++
		} else if applies {
			s.violations = append(s.violations, fmt.Sprintf("%s was handed out %s", task.ID, rule))
		}
	}
	for _, first := range s.after[task.ID] {
		check("before its blocker or subtask", true, s.wasFinished(first))
	}
	blocker := s.gate[task.ID]
	check("under a blocked parent", blocker != "", s.wasFinished(blocker) || s.wasFinished(task.ParentID))
	start, how := s.notBefore[task.Title], s.recurs[task.Title]
	check("before its start", !start.IsZero() && how == "", !at.Before(start))
	check("before its turn, "+how, !start.IsZero() && how != "" && !s.byHand[task.ID], !at.Before(start))
	check("round and round", how == forEver, s.rounds[task.Title] < taskqueue.MaxRounds)

	answer := s.answers[task.ID]
	answered := func(q taskqueue.Question) bool {
		return strings.HasPrefix(q.Answer, answer) && !strings.Contains(q.Answer, "No")
	}
	check("with an open question", s.questions[task.ID] != "", false)
	check("without its answer", answer != "", slices.ContainsFunc(task.Detail.Questions, answered))
}

// noteCompletion takes note of a completion that was accepted. The caller holds the lock.
func (s *simulation) noteCompletion(task taskqueue.Task) {
	s.rounds[task.Title]++
	if s.recurs[task.Title] != "" && task.Due.Time.After(s.notBefore[task.Title]) {
		s.notBefore[task.Title] = task.Due.Time
	}
}

// overPolled returns the threads that were read more than once a minute. A read can be paused on its way, so it goes by the average.
func (s *simulation) overPolled() (threads []string) {
	for thread, polls := range s.polls {
		const longestPause = 5 * time.Minute
		if span := polls[len(polls)-1].Sub(polls[0]); time.Duration(len(polls)-1)*time.Minute > span+longestPause {
			threads = append(threads, thread)
		}
	}
	return threads
}
