package console

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// visit is one request from a person who has signed in.
type visit struct {
	Visitor
	console *console
	request *http.Request
	me      taskqueue.Identity
	now     time.Time // in the visitor's zone

	// reads is the board to show. For a remote one it may answer from memory, so a write never decides by it.
	reads   taskqueue.Board
	metered *meteredBoard // nil unless the board is remote
	needs   *taskqueue.NeedPage
}

// attention is how much a person wants a page. It decides what the page may ask of a remote board.
type attention int

const (
	awaited attention = iota // they have loaded it, or pressed a button
	visible                  // it refreshes itself
	hidden                   // it refreshes itself in a tab of which only the title shows
)

func (c *console) newVisit(ctx context.Context, r *http.Request, visitor Visitor, a attention) (v *visit, err error) {
	visitor.Zone = cmp.Or(visitor.Zone, time.Local)
	v = &visit{Visitor: visitor, console: c, request: r, now: time.Now().In(visitor.Zone), reads: visitor.Board}
	if remote, ok := visitor.Board.(remoteBoard); ok {
		session := c.SignIn.Session(r)
		own := c.meters.get(cmp.Or(visitor.ID, session), func() *meter { return &meter{perMinute: c.RequestsPerMinute} })
		v.metered = newMeteredBoard(remote, own, session, a)
		v.reads = v.metered
	}
	if v.me, err = v.reads.Me(ctx); err != nil {
		return nil, err
	}
	if v.me.AI {
		return nil, errNotAPerson(v.me)
	}
	return v, nil
}

// begin checks a request's session, and begins its visit.
func (c *console) begin(ctx context.Context, r *http.Request) (*visit, error) {
	visitor, err := c.visitor(ctx, c.SignIn.Session(r))
	if err != nil {
		return nil, err
	}
	return c.newVisit(ctx, r, visitor, awaited)
}

// value returns a field of the form or the URL, without stray spaces.
func (v *visit) value(name string) string { return strings.TrimSpace(v.request.FormValue(name)) }

// text returns a field of several lines as it was typed.
func (v *visit) text(name string) string { return unixLines(v.request.FormValue(name)) }

// unixLines undoes what a browser does to the line breaks of a form.
func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// desk returns the runners' side of a board, which is v.reads to look and v.Board to act.
func (v *visit) desk(board taskqueue.Board) crew.Desk {
	return crew.Desk{Board: board, Journal: v.console.Journal}
}

// editor returns the same path to a write that the tools take. Its notes are added to the outcome's message.
func (v *visit) editor(o *outcome) plan.Editor {
	return plan.Editor{Board: v.Board, Now: v.now, Note: func(note string) { o.notes = append(o.notes, note) }}
}

// inbox returns what needs a person, in every list. Each page shows its count, so it is read once for a visit.
func (v *visit) inbox(ctx context.Context) (page taskqueue.NeedPage, err error) {
	if v.needs != nil {
		return *v.needs, nil
	}
	if inbox, ok := v.reads.(taskqueue.Inbox); ok {
		page, err = inbox.Needs(ctx, taskqueue.NeedQuery{})
	}
	if err == nil {
		v.needs = &page
	}
	return page, err
}

// fresh returns when the oldest of what the visit has read was known to be true.
func (v *visit) fresh() time.Time {
	if v.metered != nil {
		return v.metered.fresh
	}
	return v.now
}
