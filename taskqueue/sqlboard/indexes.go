package sqlboard

// The conditions of the partial indexes on tasks, for a task t. A query that is to use one must
// include it as it is spelt here and in the migration, since SQLite does not reason about them.
const (
	// inQueue is the index that claims read. Nothing of the task's own keeps it waiting.
	inQueue = `t.hold = '' AND t.trashed = 0 AND NOT t.approval AND NOT t.asked AND t.open_blockers = 0 AND t.wakes = 0`

	// restricted holds the todo and backlog tasks that some caller, or every one, cannot claim.
	restricted = `t.hold <> 'held' AND t.trashed = 0 AND (t.category = 'todo' OR t.category = 'backlog')
		AND (t.hold <> '' OR t.approval OR t.asked OR t.open_blockers <> 0 OR t.wakes <> 0 OR t.inherited <> 0 OR t.waits_for_subtasks OR t.taker <> 0)`

	// plain is the part of inQueue that restricted leaves out.
	plain = inQueue + ` AND t.inherited = 0 AND t.waits_for_subtasks = FALSE AND t.taker = 0`

	// asleep holds the tasks that wait for a time, ordered by it.
	asleep = `t.wakes <> 0`

	// onHold holds the held and the parked tasks.
	onHold = `t.hold <> ''`

	// forPeople holds the Approvals and the tasks with a question.
	forPeople = `t.trashed = 0 AND (t.approval OR t.asked)`

	// byState holds the tasks of each state. It leaves out the held ones, so that a claim need not write to it.
	byState = `t.hold <> 'held' AND t.trashed = 0`
)

// unfinished is the condition that a task t is neither done nor cancelled, in a form that an index can serve.
const unfinished = `t.category IN ('backlog', 'todo', 'in_progress')`
