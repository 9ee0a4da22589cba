package clickupboard_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// BenchmarkLongList claims from a list of 50,000 tasks until its listing is whole.
// It counts requests, since on ClickUp the rate limit and not the processor sets the pace.
func BenchmarkLongList(b *testing.B) {
	const tasks = 50_000
	for b.Loop() {
		server := clickuptest.New()
		list := server.AddList(clickuptest.SpaceID, "Jobs")
		jobs := make([]clickuptest.Task, tasks)
		for i := range jobs {
			jobs[i].Name = fmt.Sprint("Job ", i)
		}
		server.AddTasks(list, jobs...)
		client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: fakeURL, Transport: server.Transport()})
		require.NoError(b, err)
		board := clickupboard.New(clickupboard.Config{Client: client, Ledger: opens(&taskqueue.MemoryLedger{}), ListingAge: time.Hour})
		claim := func() (partial bool, pages, others int) {
			server.ClearRequests()
			claim, err := board.Claim(b.Context(), taskqueue.ClaimRequest{ListID: list})
			require.NoError(b, err)
			pages = server.Count(http.MethodGet, "/v2/list/*/task")
			return claim.Partial, pages, len(server.Requests()) - pages
		}

		partial, firstPages, _ := claim()
		allPages, claims := firstPages, 1
		for ; partial; claims++ {
			var pages int
			partial, pages, _ = claim()
			allPages += pages
		}
		_, pages, others := claim()

		b.ReportMetric(float64(firstPages), "pages-first-claim")
		b.ReportMetric(float64(firstPages)/float64(allPages), "first/whole")
		b.ReportMetric(float64(claims), "claims-until-whole")
		b.ReportMetric(float64(allPages), "pages-until-whole")
		b.ReportMetric(float64(pages+others), "requests/later-claim")
	}
}
