package clickupboard

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Result is how a [Check] went.
type Result string

// The results. Only Fail means that something will not work.
const (
	Pass Result = "pass"
	Warn Result = "warn"
	Fail Result = "fail"
	Skip Result = "skip" // it needs something that failed
)

// Check is one finding of [Board.Doctor].
type Check struct {
	Name   string `json:"name"`
	Result Result `json:"result"`
	Detail string `json:"detail"` // what was seen, and what to do about it; it may have several lines
}

// DoctorOptions asks for more than the checks of the token, workspace, rate limit and ledger.
type DoctorOptions struct {
	// List, by id, name, path or URL, has its statuses checked.
	List string
	// WriteTest tries on that list what the queue assumes of ClickUp. It
	// creates one task, changes it and deletes it, all of which its watchers may be told of.
	WriteTest bool
}

func passed(name, format string, args ...any) Check {
	return Check{name, Pass, fmt.Sprintf(format, args...)}
}

func failed(name string, err error) Check {
	detail := err.Error()
	if refusal, ok := errors.AsType[*clickup.Error](err); ok && refusal.Hint() != "" {
		detail += "\n" + refusal.Hint()
	}
	return Check{name, Fail, detail}
}

// Doctor checks that the board is set up to work. It trusts no cached answer, and drops them all.
func (b *Board) Doctor(ctx context.Context, opts DoctorOptions) []Check {
	b.resolver.Forget()
	var checks []Check
	var broken string // the first of the checks that each need the one before
	chain := func(name string, check func(name string) Check) {
		result := Check{name, Skip, "the " + broken + " check failed"}
		if broken == "" {
			if result = check(name); result.Result == Fail {
				broken = name
			}
		}
		checks = append(checks, result)
	}
	chain("token", func(name string) Check {
		me, err := b.resolver.Me(ctx)
		if err != nil {
			return failed(name, err)
		}
		return passed(name, "acts as %s <%s>", me.Username, me.Email)
	})
	chain("workspace", func(name string) Check {
		me, err := b.Me(ctx)
		if err != nil {
			return failed(name, err)
		}
		return passed(name, "%s (id %s)", me.WorkspaceName, me.WorkspaceID)
	})
	chain("rate limit", b.checkRateLimit)
	checks = append(checks, b.checkLedger(ctx))
	if opts.List == "" && !opts.WriteTest {
		return checks
	}

	var list clickup.List
	chain("list", func(name string) Check {
		id, err := b.resolver.List(ctx, opts.List)
		if err == nil {
			list, err = b.allowedList(ctx, id)
		}
		if err != nil {
			return failed(name, err)
		}
		return passed(name, "%s (id %s)", listOf(list).Path, list.ID)
	})
	if broken == "" {
		checks = append(checks, b.checkStatuses(list))
	}
	switch {
	case opts.WriteTest && broken == "":
		checks = append(checks, b.writeTest(ctx, list)...)
	case opts.WriteTest:
		chain(scratchCreated, nil)
	}
	return checks
}

func (b *Board) checkRateLimit(name string) Check {
	const cycleRequests = 6 // a claim and a completion
	limit := b.client.RateLimit()
	if limit.Limit == 0 {
		return Check{name, Warn, "ClickUp's replies do not state one, so claims are not paced until it refuses a request"}
	}
	check := passed(name, "%d requests a minute, %d of them left: enough for at most %d tasks a minute",
		limit.Limit, limit.Remaining, limit.Limit*4/5/cycleRequests)
	if limit.Remaining < limit.Limit/5 {
		check.Result, check.Detail = Warn, check.Detail+"; something else is using most of this token's requests"
	}
	return check
}

func (b *Board) checkLedger(ctx context.Context) Check {
	const name, key = "ledger", "doctor"
	ledger, err := b.ledger(ctx)
	if err != nil {
		return failed(name, err)
	}
	now, err := ledger.Now(ctx)
	if err != nil {
		return failed(name, err)
	}
	records, err := ledger.Get(ctx, key)
	if err != nil {
		return failed(name, err)
	}
	probe := append(records, taskqueue.Record{Key: key, Value: []byte("{}")})[0]
	probe.Expires = now.Add(time.Hour)
	if _, err := ledger.Swap(ctx, probe); err != nil {
		return failed(name, err)
	}
	return passed(name, "can be read and written; claims exclude only those who use this same ledger")
}

func (b *Board) checkStatuses(list clickup.List) Check {
	const name = "statuses"
	flow := b.workflow(list)
	if flow.Problem != nil {
		return failed(name, flow.Problem)
	}
	check := passed(name, "a claim moves a task to %q, and a completion to %q", flow.Working.Name, flow.CompleteTo.Name)
	if flow.CompleteTo.ID == "" {
		check = Check{name, Warn, "no status means done, so each completion must name its state; set done or complete_to in the config"}
	}
	for _, status := range list.Statuses {
		state, _ := chooseState(flow, strings.ToLower(status.Name))
		check.Detail += fmt.Sprintf("\n%s (%s): %s", status.Name, status.Type, state.Category)
		switch status.Type {
		case clickup.StatusOpen, clickup.StatusUnstarted, clickup.StatusCustom, clickup.StatusDone, clickup.StatusClosed:
		default:
			check.Result, check.Detail = Warn, check.Detail+", a guess, since that type is new"
		}
	}
	return check
}
