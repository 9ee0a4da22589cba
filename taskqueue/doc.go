// Package taskqueue turns a task list into a work queue from which parallel
// agents never take the same task.
//
// A board is several small interfaces, so that a program depends only on what
// it uses: [Claimer], [Monitor], [Tasks], [Directory] and [Wiki], and on top
// of those [Scheduler], [Asker] and [Inbox]. Each value
// acts as one person in one workspace. What that person cannot see answers
// [ErrNotFound], exactly as if it did not exist.
//
// A [Queue] gives exclusive claims to a [Tracker] that has no transactions of
// its own, such as ClickUp, by keeping them in a [Ledger].
//
// Boards take ids, and a task's key. Names are matched above them, in package
// worktools. This package needs only the standard library.
package taskqueue
