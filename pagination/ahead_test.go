package pagination_test

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/pagination"
)

const latency = 200 * time.Millisecond

// slowServer has one item a page, and answers later pages sooner.
type slowServer struct {
	pages          int
	trouble        func(page int) error
	requests, open atomic.Int64
}

func (s *slowServer) pager(ample bool) pagination.Pager[int] {
	return pagination.ByPage(strconv.Itoa, func(ctx context.Context, page int) ([]int, bool, error) {
		s.requests.Add(1)
		s.open.Add(1)
		defer s.open.Add(-1)
		select {
		case <-time.After(latency - time.Duration(page)*time.Microsecond):
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
		if s.trouble != nil {
			if err := s.trouble(page); err != nil {
				return nil, false, err
			}
		}
		return []int{page + 1}, page >= s.pages-1, nil
	}).FetchAhead(func() bool { return ample })
}

func TestFetchAhead(t *testing.T) {
	for name, c := range map[string]struct {
		pages           int
		ample           bool
		opts            pagination.Options
		items, requests int
		rounds          time.Duration
	}{
		"ten pages":       {10, true, pagination.Options{All: true}, 10, 13, 3},
		"one page":        {1, true, pagination.Options{All: true}, 1, 1, 1},
		"not ample":       {10, false, pagination.Options{All: true}, 10, 10, 10},
		"one page wanted": {10, true, pagination.Options{}, 1, 1, 1},
		"the cap holds":   {10, true, pagination.Options{All: true, MaxPages: 3}, 3, 3, 2},
		"a limit":         {10, true, pagination.Options{All: true, Limit: 2}, 2, 5, 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, start := &slowServer{pages: c.pages}, time.Now()
				got, err := server.pager(c.ample).Collect(t.Context(), c.opts)
				require.NoError(t, err)
				require.Equal(t, count(c.items), got.Items)
				require.LessOrEqual(t, server.requests.Load(), int64(c.requests))
				require.Equal(t, c.rounds*latency, time.Since(start).Round(latency))
				require.Zero(t, server.open.Load())
			})
		})
	}
}

func TestAListingOfAnyLengthWastesAtMostThreeRequests(t *testing.T) {
	for pages := 1; pages <= 30; pages++ {
		synctest.Test(t, func(t *testing.T) {
			server := &slowServer{pages: pages}
			got, err := server.pager(true).Collect(t.Context(), pagination.Options{All: true})
			require.NoError(t, err)
			require.Equal(t, count(pages), got.Items)
			require.LessOrEqual(t, server.requests.Load(), int64(pages+3), "%d pages", pages)
		})
	}
}

func TestLeavingALoopEndsItsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &slowServer{pages: 100}
		for item, err := range server.pager(true).All(t.Context()) {
			require.NoError(t, err)
			if item == 6 {
				break
			}
		}
		require.LessOrEqual(t, server.requests.Load(), int64(6+3))
		require.Zero(t, server.open.Load())
	})
}

func TestAnEarlyFailureWaitsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outage := errors.New("outage")
		trouble := func(page int) error { return map[int]error{3: outage}[page] }
		got, err := (&slowServer{pages: 10, trouble: trouble}).pager(true).Collect(t.Context(), pagination.Options{All: true})
		require.ErrorIs(t, err, outage)
		require.Equal(t, count(3), got.Items)

		got, err = (&slowServer{pages: 3, trouble: trouble}).pager(true).Collect(t.Context(), pagination.Options{All: true})
		require.NoError(t, err, "the page that failed lies past the end")
		require.Equal(t, count(3), got.Items)
	})
}

func TestAPanicInFetchReachesTheCaller(t *testing.T) {
	for name, pages := range map[string]int{"in a page that is wanted": 10, "in a page that is wasted": 2} {
		synctest.Test(t, func(t *testing.T) {
			server := &slowServer{pages: pages, trouble: func(page int) error {
				if page == 2 {
					panic("bug")
				}
				return nil
			}}
			require.PanicsWithValue(t, "bug", func() { _, _ = server.pager(true).Collect(t.Context(), pagination.Options{All: true}) }, name)
			require.Zero(t, server.open.Load())
		})
	}
}
