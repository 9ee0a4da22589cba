package clickuptest

import (
	"cmp"

	"github.com/clickcrew/clickcrew/internal/each"
)

// The legacy endpoints show the same time entries as intervals on a task.

type intervalBody struct {
	Start, End millis
	Time       integer
}

func (c *call) interval() *timeEntry {
	t := c.task()
	return found(find(t.list.ws.timeOn(t), func(e *timeEntry) bool { return e.id == c.params["entry"] }), "Interval")
}

func getIntervals(c *call) any {
	type interval struct {
		ID     string `json:"id"`
		Start  millis `json:"start"`
		End    millis `json:"end"`
		Time   int64  `json:"time,string"`
		Source string `json:"source"`
		Added  millis `json:"date_added"`
	}
	type tracked struct {
		User      *user      `json:"user"`
		Time      int64      `json:"time"`
		Intervals []interval `json:"intervals"`
	}
	t := c.task()
	entries := t.list.ws.timeOn(t)
	people := with(nil, each.Of(entries, func(e *timeEntry) *user { return e.user })...)
	return keyed("data", each.Of(people, func(u *user) tracked {
		own := where(entries, func(e *timeEntry) bool { return e.user == u })
		return tracked{u, totalTime(own), each.Of(own, func(e *timeEntry) interval {
			return interval{e.id, e.start, e.end, e.duration(), "clickup", e.at}
		})}
	}))
}

func createInterval(c *call) any {
	t, body := c.task(), decode[intervalBody](c)
	e := c.newTimeEntry(t.list.ws, c.user)
	e.task = t
	e.setSpan(cmp.Or(body.Start, c.now-millis(body.Time)), body.End, body.Time)
	c.saveEntry(e)
	return keyed("id", e.id)
}

func updateInterval(c *call) any {
	e, body := c.interval(), decode[intervalBody](c)
	e.setSpan(cmp.Or(body.Start, e.start), body.End, cmp.Or(body.Time, integer(e.duration())))
	c.saveEntry(e)
	return done{}
}

func deleteInterval(c *call) any {
	c.removeEntry(c.interval())
	return done{}
}
