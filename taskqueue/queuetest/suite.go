// Package queuetest checks that a backend keeps the rules of package taskqueue.
//
// A board supplies a [Harness] and runs a [Suite], whole or one interface at a time.
package queuetest

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Harness does to one workspace what a board's interfaces cannot. The workspace starts with an owner and nothing else.
// A method that cannot do its job fails the test for which the Harness was made.
// The suites add people, types, fields and placeholders before they first ask for a board.
type Harness interface {
	// Owner returns the id of the first member.
	Owner() string
	// Board returns the board as a member sees it.
	Board(memberID string, policy taskqueue.Policy) taskqueue.Board
	// Advance moves the clock of every board.
	Advance(d time.Duration)
	// Elsewhere returns the Harness of a new workspace in the same backend.
	Elsewhere() Harness

	// AddPerson adds a member, whose email is the name in lower case at example.com, and returns their id.
	AddPerson(name string) string
	// AddAITeammate is AddPerson for an AI teammate.
	AddAITeammate(name string) string

	// AddList adds a list and returns its id. It allows the types Task, Milestone and Approval, and has, in any case, the
	// states Backlog, Todo, In progress, Review (also in progress), Done and Cancelled. If viewers are named, only they see it.
	AddList(name string, viewerIDs ...string) string
	// SetCompleteTo says which state, by name, a list's completed tasks go to.
	SetCompleteTo(listID, state string)
	// AddType adds a task type that only this list allows.
	AddType(listID, name string)
	// AddField adds a custom field to a list.
	AddField(listID string, field taskqueue.Field)
	// AddPlaceholder adds a placeholder person for, at least, this list's tasks.
	AddPlaceholder(listID, name string)
	// ArchivePlaceholder archives a placeholder, by id.
	ArchivePlaceholder(listID, placeholderID string)
	// Trash puts a task in the Trash, by id.
	Trash(taskID string)

	// AddWiki adds a wiki without pages and returns its id. If viewers are named, only they see it.
	AddWiki(name string, viewerIDs ...string) string
}

// Suite is the conformance tests of one kind of board.
type Suite struct {
	// New returns the Harness for one case.
	New func(t *testing.T) Harness
	// Skip gives the reason for each case that the backend cannot express, by its name in [Cases].
	Skip map[string]string
}

// cases is the tests of one interface, by name.
type cases map[string]func(*fixture)

func groups() map[string]cases {
	claimer := claimCases()
	maps.Copy(claimer, completeCases())
	maps.Copy(claimer, leaseCases())
	tasks := taskCases()
	maps.Copy(tasks, relationCases())
	maps.Copy(tasks, searchCases())
	scheduler := schedulerCases()
	maps.Copy(scheduler, familyCases())
	return map[string]cases{
		"Claimer": claimer, "Monitor": monitorCases(), "Tasks": tasks,
		"Directory": directoryCases(), "Wiki": wikiCases(), "Visibility": visibilityCases(),
		"Scheduler": scheduler, "Asker": askerCases(), "Inbox": inboxCases(), "Browser": browserCases(),
		"Batcher": batchCases(),
	}
}

// Cases returns the name of every case, such as "Claimer/OrderIsPriorityThenAge".
func Cases() []string {
	var names []string
	for group, cases := range groups() {
		for name := range cases {
			names = append(names, group+"/"+name)
		}
	}
	slices.Sort(names)
	return names
}

// Run runs every case.
func (s Suite) Run(t *testing.T) {
	for _, group := range slices.Sorted(maps.Keys(groups())) {
		s.run(t, group)
	}
}

// Claimer runs the cases of [taskqueue.Claimer].
func (s Suite) Claimer(t *testing.T) { s.run(t, "Claimer") }

// Monitor runs the cases of [taskqueue.Monitor].
func (s Suite) Monitor(t *testing.T) { s.run(t, "Monitor") }

// Tasks runs the cases of [taskqueue.Tasks].
func (s Suite) Tasks(t *testing.T) { s.run(t, "Tasks") }

// Directory runs the cases of [taskqueue.Directory].
func (s Suite) Directory(t *testing.T) { s.run(t, "Directory") }

// Wiki runs the cases of [taskqueue.Wiki].
func (s Suite) Wiki(t *testing.T) { s.run(t, "Wiki") }

// Scheduler runs the cases of [taskqueue.Scheduler], or skips them for a board that is not one.
func (s Suite) Scheduler(t *testing.T) { s.run(t, "Scheduler") }

// Asker runs the cases of [taskqueue.Asker], or skips them for a board that is not one.
func (s Suite) Asker(t *testing.T) { s.run(t, "Asker") }

// Inbox runs the cases of [taskqueue.Inbox], or skips them for a board that is not one.
func (s Suite) Inbox(t *testing.T) { s.run(t, "Inbox") }

// Browser runs the cases of [taskqueue.Browser], or skips them for a board that is not one.
func (s Suite) Browser(t *testing.T) { s.run(t, "Browser") }

// Batcher runs the cases of [taskqueue.Batcher], or skips them for a board that is not one.
func (s Suite) Batcher(t *testing.T) { s.run(t, "Batcher") }

// Visibility checks, through every interface, that what may not be seen answers as if it did not exist.
func (s Suite) Visibility(t *testing.T) { s.run(t, "Visibility") }

func (s Suite) run(t *testing.T, group string) {
	t.Run(group, func(t *testing.T) {
		assert.Subset(t, Cases(), slices.Collect(maps.Keys(s.Skip)), "Skip names a case that does not exist")
		cases := groups()[group]
		s.skipUnlessOffered(t, group)
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			t.Run(name, func(t *testing.T) {
				if reason, ok := s.Skip[group+"/"+name]; ok {
					t.Skip(reason)
				}
				cases[name](newFixture(t, s.New(t)))
			})
		}
	})
}

// skipUnlessOffered skips the group of an optional interface that the board lacks.
func (s Suite) skipUnlessOffered(t *testing.T, group string) {
	part, optional := map[string]reflect.Type{
		"Scheduler": reflect.TypeFor[taskqueue.Scheduler](),
		"Asker":     reflect.TypeFor[taskqueue.Asker](),
		"Browser":   reflect.TypeFor[taskqueue.Browser](),
		"Batcher":   reflect.TypeFor[taskqueue.Batcher](),
		"Inbox":     reflect.TypeFor[taskqueue.Inbox](),
	}[group]
	if !optional {
		return
	}
	// A harness may hold resources until its test ends, so this one gets a test of its own.
	var lacking bool
	t.Run("IsOffered", func(t *testing.T) {
		lacking = !reflect.TypeOf(newFixture(t, s.New(t)).board()).Implements(part)
	})
	if lacking {
		t.Skipf("the board is not a %s", part)
	}
}
