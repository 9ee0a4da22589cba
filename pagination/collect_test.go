package pagination_test

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/pagination"
)

func TestSummaryOfEachStyle(t *testing.T) {
	for style, keys := range map[pagination.Style]string{
		pagination.PageStyle:    `"page": 0, "last_page": false`,
		pagination.CursorStyle:  `"next_cursor": "1"`,
		pagination.StartIDStyle: `"next_start": 3, "next_start_id": "3"`,
		pagination.BodyStyle:    `"next_page_timestamp": 3`,
	} {
		got, err := serve(style, chunks(count(5), 3)).Collect(t.Context(), pagination.Options{Limit: 2})
		require.NoError(t, err)
		require.NotEmpty(t, got.Pagination.Resume)
		got.Pagination.Resume = ""
		text, err := json.Marshal(got)
		require.NoError(t, err)
		require.JSONEq(t, `{"items": [1, 2], "pagination": {"style": "`+string(style)+`", `+keys+
			`, "has_more": true, "returned": 2, "all": false, "truncated": 1}}`, string(text))
	}
}

func TestARepeatingServerEndsTheWalkWithoutDuplicates(t *testing.T) {
	page := []int{1, 2, 3}
	calls := 0
	for name, pager := range map[string]pagination.Pager[int]{
		"page ignored": pagination.ByPage(strconv.Itoa, func(context.Context, int) ([]int, bool, error) { return page, false, nil }),
		"same cursor":  pagination.ByCursor(strconv.Itoa, func(context.Context, string) ([]int, string, error) { return page, "a", nil }),
		"new cursors, same items": pagination.ByCursor(strconv.Itoa, func(context.Context, string) ([]int, string, error) {
			calls++
			return page, strconv.Itoa(calls), nil
		}),
		"start ignored":     pagination.ByStartID(strconv.Itoa, timestamp, 3, func(context.Context, int64, string) ([]int, error) { return page, nil }),
		"timestamp ignored": pagination.ByBody(strconv.Itoa, timestamp, func(context.Context, int64) ([]int, error) { return page, nil }),
		"timestamp inclusive": pagination.ByBody(strconv.Itoa, timestamp, func(_ context.Context, from int64) ([]int, error) {
			return page[max(from-1, 0):min(max(from, 1)+1, 3)], nil
		}),
	} {
		for _, opts := range []pagination.Options{{All: true}, {}, {Limit: 2}} {
			require.Equal(t, page, follow(t, pager, opts), "%s, %+v", name, opts)
		}
	}
}

func TestACycleOfCursorsEnds(t *testing.T) {
	next, served := map[string]string{"": "a", "a": "b", "b": "a"}, 0
	pager := pagination.ByCursor(strconv.Itoa, func(_ context.Context, cursor string) ([]int, string, error) {
		served++
		return []int{served}, next[cursor], nil
	})
	require.Equal(t, []int{1, 2, 3}, follow(t, pager, pagination.Options{All: true}))
}

func TestEndlessEmptyPagesAreAnError(t *testing.T) {
	var last error
	for _, last = range pagination.ByPage(strconv.Itoa, func(context.Context, int) ([]int, bool, error) { return nil, false, nil }).All(t.Context()) {
	}
	require.ErrorContains(t, last, "100 empty pages")
}

func TestItemsThatSlideOntoTheNextPageComeOnce(t *testing.T) {
	pager := serve(pagination.PageStyle, [][]int{{1, 2, 3}, {2, 3, 4}, {4, 5}})
	require.Equal(t, count(5), follow(t, pager, pagination.Options{All: true}))
}

func TestPageCap(t *testing.T) {
	for _, c := range []struct{ pages, maxPages, want int }{{100, 0, 100}, {101, 0, 100}, {101, 101, 101}, {3, 2, 2}} {
		pager := serve(pagination.PageStyle, chunks(count(c.pages), 1))
		got, err := pager.Collect(t.Context(), pagination.Options{All: true, MaxPages: c.maxPages})
		require.NoError(t, err)
		require.Equal(t, count(c.want), got.Items)
		require.Equal(t, c.want < c.pages, got.Pagination.Capped)
		require.Equal(t, c.want < c.pages, got.Pagination.Resume != "")
	}
	_, err := serve(pagination.PageStyle, nil).Collect(t.Context(), pagination.Options{Limit: -1})
	require.ErrorContains(t, err, "cannot be negative")
}

func TestAFailureKeepsWhatWasReadAndTheWayOn(t *testing.T) {
	outage := errors.New("outage")
	failures := 2
	pager := pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) ([]int, bool, error) {
		if page == 2 && failures > 0 {
			failures--
			return nil, false, outage
		}
		return []int{page + 1}, page == 3, nil
	})
	got, err := pager.Collect(t.Context(), pagination.Options{All: true})
	require.ErrorIs(t, err, outage)
	require.Equal(t, []int{1, 2}, got.Items)

	got, err = pager.Collect(t.Context(), pagination.Options{All: true, Resume: got.Pagination.Resume})
	require.ErrorIs(t, err, outage)
	require.Equal(t, []int{3, 4}, follow(t, pager, pagination.Options{Resume: got.Pagination.Resume}))
}

func TestAFailedEmitIsNotCountedAsRead(t *testing.T) {
	full := errors.New("disk full")
	pager := serve(pagination.CursorStyle, chunks(count(6), 2))
	summary, err := pager.Stream(t.Context(), pagination.Options{All: true}, func(items []int) error {
		if items[0] == 3 {
			return full
		}
		return nil
	})
	require.ErrorIs(t, err, full)
	require.Equal(t, 2, summary.Returned)
	require.Equal(t, []int{3, 4, 5, 6}, follow(t, pager, pagination.Options{Resume: summary.Resume}))
}

func TestNothingIsFetchedBeforeItIsWanted(t *testing.T) {
	var asked []int
	pager := pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) ([]int, bool, error) {
		asked = append(asked, page)
		return []int{page}, false, nil
	}).From(pagination.Position{Page: 4})
	items := pager.All(t.Context())
	require.Empty(t, asked)
	for item := range items {
		if item == 5 {
			break
		}
	}
	require.Equal(t, []int{4, 5}, asked)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := pager.Page(ctx)
	require.ErrorIs(t, err, context.Canceled)
	require.Len(t, asked, 2)
}
