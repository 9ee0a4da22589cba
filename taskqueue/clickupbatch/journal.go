package clickupbatch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

const (
	// keepRequest is how long a request can be repeated.
	keepRequest = 30 * 24 * time.Hour
	// ledgerTime bounds a write to the ledger, which goes on though the caller has given up.
	ledgerTime = 5 * time.Second
)

// journal is a batch's part of the ledger.
type journal struct {
	ledger    taskqueue.Ledger
	scope     string // the group of its entries
	requestID string // empty if no repeat can use one
	lasting   bool   // its entries never expire
	offset    time.Duration
	entries   map[string]*entry // by identity; what earlier calls left
}

// entry is what is known of one row. Its times are the ledger's, in milliseconds.
type entry struct {
	key     string
	version int64

	// Sent is when a request left that must not be sent twice. It is cleared if that surely did nothing.
	Sent int64 `json:"sent,omitempty"`
	// Ended is when that request was answered or given up, or its list last seen to be behind. It is zero if its process died first.
	Ended int64 `json:"ended,omitempty"`
	// Retry is when a task that has not turned up may be sent again. It is zero until a listing that is not behind has lacked it.
	Retry int64 `json:"retry,omitempty"`

	TaskID  string `json:"task,omitempty"`
	TaskKey string `json:"key,omitempty"`

	// These are for a task that is created.
	ListID   string   `json:"list,omitempty"`     // that it was sent to
	Created  int64    `json:"created,omitempty"`  // by ClickUp's clock, if its reply came
	Blockers []string `json:"blockers,omitempty"` // those that it has been given
	OwedTags []string `json:"owed_tags,omitempty"`

	// These are for a task that is changed.
	Before string `json:"before,omitempty"` // its description, while text is being appended
	Done   bool   `json:"done,omitempty"`

	// These are what a change's first call chose, in an entry of their own: the tasks
	// that its search found, the lists that it searched, and the list that it moves to.
	Selection []string `json:"selection,omitempty"`
	Searched  []string `json:"searched,omitempty"`
	MoveTo    string   `json:"move_to,omitempty"`

	// Held is what one person's lasting plans keep out of the queue, in an entry of its own.
	Held *held `json:"held,omitempty"`
}

func (e *entry) inDoubt() bool { return e.Sent != 0 && e.TaskID == "" }

// openJournal finds a batch's entries. They belong to a request of this person's or, if lasting, to a list.
// listID is empty for a change to tasks that exist.
// A batch that writes gets a request id if it has none.
func (r Runner) openJournal(ctx context.Context, options taskqueue.BatchOptions, listID string, lasting bool) (*journal, error) {
	if r.Client == nil || r.Names == nil {
		return nil, taskqueue.Invalidf("a batch's Runner needs a Client and Names")
	}
	j := &journal{ledger: &taskqueue.MemoryLedger{}, requestID: options.RequestID, lasting: lasting, entries: map[string]*entry{}}
	needed := lasting || j.requestID != ""
	if options.DryRun && !needed {
		return j, nil
	}
	ledger, err := taskqueue.Ledger(nil), errors.New("no ledger is set up")
	if r.Ledger != nil {
		ledger, err = r.Ledger(ctx)
	}
	switch {
	case err != nil && needed:
		return nil, fmt.Errorf("nothing was written, since what earlier calls did cannot be looked up: %w", err)
	case err != nil:
		return j, nil //nolint:nilerr // The batch can run, though not be resumed.
	case !needed:
		j.requestID = "batch-" + rand.Text()[:10]
	}
	j.ledger, j.scope = ledger, "batch/"+batch.Digest(listID)
	if !lasting {
		me, err := r.Names.Me(ctx)
		if err != nil {
			return nil, err
		}
		// The list is no part of it, since "current sprint" may be another list by the repeat.
		j.scope = "batch/" + batch.Digest(listID != "", strconv.FormatInt(me.ID, 10), j.requestID)
	}
	now, err := ledger.Now(ctx)
	j.offset = time.Until(now)
	return j, err
}

// now is the ledger's time, which all processes share.
func (j *journal) now() time.Time { return time.Now().Add(j.offset) }

func (j *journal) load(ctx context.Context) error {
	if j.scope == "" {
		return nil
	}
	records, err := j.ledger.Group(ctx, j.scope)
	for _, record := range records {
		e := &entry{key: record.Key, version: record.Version}
		err = errors.Join(err, json.Unmarshal(record.Value, e))
		j.entries[record.Key[len(j.scope)+1:]] = e
	}
	return err
}

// entry returns a row's entry, which is empty if no call has saved it.
func (j *journal) entry(identity string) *entry {
	if j.entries[identity] == nil {
		j.entries[identity] = &entry{key: j.scope + "/" + identity}
	}
	return j.entries[identity]
}

// errLedger is a failure to note a request, after which none may be sent.
var errLedger = errors.New("the ledger cannot be written")

func (j *journal) save(ctx context.Context, e *entry) error {
	value, err := json.Marshal(e)
	if err != nil {
		return err
	}
	record := taskqueue.Record{Key: e.key, Version: e.version, Group: j.scope, Value: value}
	if !j.lasting {
		record.Expires = j.now().Add(keepRequest)
	}
	if err := j.swap(ctx, record); err != nil {
		return err
	}
	e.version++
	return nil
}

func (j *journal) swap(ctx context.Context, record taskqueue.Record) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledgerTime)
	defer cancel()
	swapped, err := j.ledger.Swap(ctx, record)
	if err == nil && !swapped {
		err = errors.New("another call has taken over this batch")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errLedger, err)
	}
	return nil
}
