package taskqueue

import "time"

// supersede ends a claim in favour of what a person did.
func (e *entry) supersede(now time.Time, item Item, why string) {
	e.noteUnconfirmedWrite(now)
	e.Outcome = outcome{Phase: e.Phase, ClaimID: e.ClaimID, TextDigest: e.Job.TextDigest, Superseded: why, Asked: e.Job.asks()}
	if e.ClaimID != "" {
		e.countRound(now)
	}
	e.free(now)
	e.noteVersion(item)
	e.ClaimableInPlace = false
	e.Completed, e.Attempts = e.Last.Category.Finished(), 0
	if !e.Last.isWaiting() {
		e.AddedAssigneeID = ""
	}
}

// finishJob ends a job whose change shows in the item.
func (c *call) finishJob(e *entry, now time.Time, item Item) {
	before, j := *e, e.Job
	updated := item.Updated.UnixNano()
	e.Outcome = outcome{
		Phase: e.Phase, ClaimID: e.ClaimID, TextDigest: j.TextDigest, State: item.State, Updated: updated, Unassigned: j.Unassign, Asked: j.asks(),
	}
	e.free(now)
	e.noteVersion(item)
	e.noteQuestion(j.Question, now)
	e.JobsDone++
	if j.ToWaiting || item.State.Category.isWaiting() {
		updated-- // this very version may be claimed
	}
	e.Watermark, e.NotBefore, e.WaitsForLag = max(e.Watermark, updated), time.Time{}, false
	e.ClaimableInPlace = j.ToWaiting && e.workingMayLand(now)
	if !e.ClaimableInPlace {
		e.AddedAssigneeID = ""
	}
	if j.ByPerson {
		e.Outcome = outcome{}
		e.forgetAttempts(now)
	} else {
		e.ClaimsSinceEnd = 0
	}
	switch {
	case before.Phase == phaseFinishing:
		e.noteCompletion(before, c.me.Person, now)
	case j.SendsBack:
		e.SentBack, e.Attempts, e.Review = j.Comment, e.Review.Attempts, review{}
	case j.ByPerson:
	case j.ParkReason != "":
		if j.Uncounted {
			e.Attempts--
		}
		e.park(now, j.ParkReason)
	case j.Uncounted:
		e.Attempts--
	case !j.NoBackoff:
		e.NotBefore = now.Add(c.policy.Backoff)
	}
}

// noteCompletion keeps what later calls need of a completion. before is the entry while its job ran.
func (e *entry) noteCompletion(before entry, caller Person, now time.Time) {
	j := before.Job
	e.Completed, e.Attempts, e.SentBack, e.Review = !j.ToWaiting, 0, "", review{}
	if j.Closes {
		e.CompletedDue, e.CompletedAt = j.DuePasses, now
	}
	if !j.ByPerson || e.Last.Approval { // approving a review keeps the summary of the work
		e.Summary = j.Comment
	}
	if j.ByPerson {
		return
	}
	e.countRound(now)
	switch {
	case j.Closes || j.ToWaiting:
	case j.ByHolder:
		e.Review = review{By: before.Holder, Attempts: before.Attempts, AddedAssigneeID: before.AddedAssigneeID}
	default:
		e.Review = review{By: Person{ID: j.Actor}, Attempts: max(before.Attempts, before.Review.Attempts)}
		if caller.ID == j.Actor {
			e.Review.By = caller
		}
	}
}

// dropJob ends a job that has changed no state. A task that was parked before it is parked again.
func (e *entry) dropJob(now time.Time) {
	j := e.Job
	e.free(now)
	if j.StateID == "" && j.ParkReason != "" {
		e.park(now, j.ParkReason)
	}
}
