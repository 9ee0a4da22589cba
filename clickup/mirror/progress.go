package mirror

import (
	"sync"
	"time"
)

// Stage is a part of a sync, named by what it counts.
type Stage string

// The stages, in order. A sync passes over those that have nothing to do.
const (
	StagePlaces   Stage = "spaces, folders and lists"
	StageTasks    Stage = "tasks"
	StageMissing  Stage = "tasks that were not listed"
	StageDocs     Stage = "Docs"
	StageComments Stage = "tasks' comments"
)

// Progress is how far a sync has got in one stage.
type Progress struct {
	Stage Stage
	// Total is zero if it is not known. For tasks it is an estimate, from what their lists say.
	Done, Total int
	Left        time.Duration // at the pace so far; zero until that is known
	Waiting     time.Duration // for the next minute's requests; usually zero
}

// meter turns counts into a Progress.
type meter struct {
	report func(Progress) // may be nil
	now    func() time.Time

	mu       sync.Mutex
	progress Progress
	began    time.Time
	before   int // done by an earlier sync
}

func (m *meter) begin(stage Stage, done, total int) {
	m.update(func(p *Progress) {
		*p, m.began, m.before = Progress{Stage: stage, Done: done, Total: total}, m.now(), done
	})
}

func (m *meter) advance(count int) {
	m.update(func(p *Progress) {
		p.Done, p.Waiting = p.Done+count, 0
		if p.Total > 0 && p.Done > m.before {
			p.Done = min(p.Done, p.Total) // pages overlap
			p.Left = m.now().Sub(m.began) / time.Duration(max(p.Done-m.before, 1)) * time.Duration(p.Total-p.Done)
		}
	})
}

func (m *meter) waiting(wait time.Duration) { m.update(func(p *Progress) { p.Waiting = wait }) }

func (m *meter) update(change func(*Progress)) {
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.progress)
	m.report(m.progress)
}
