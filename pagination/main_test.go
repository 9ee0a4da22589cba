package pagination_test

import (
	"context"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/clickcrew/clickcrew/pagination"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var styles = []pagination.Style{pagination.PageStyle, pagination.CursorStyle, pagination.StartIDStyle, pagination.BodyStyle}

// count returns 1 to n. Each number is its item's key and timestamp too.
func count(n int) []int {
	items := make([]int, n)
	for i := range items {
		items[i] = i + 1
	}
	return items
}

func timestamp(item int) int64 { return int64(item) }

// serve lists pages of rising numbers in one style. StartIDStyle needs all but the last to be as long as the first.
func serve(style pagination.Style, pages [][]int) pagination.Pager[int] {
	after := func(last int64) []int {
		if i := slices.IndexFunc(pages, func(page []int) bool { return len(page) > 0 && int64(page[0]) > last }); i >= 0 {
			return pages[i]
		}
		return nil
	}
	switch style {
	case pagination.CursorStyle:
		return pagination.ByCursor(strconv.Itoa, func(_ context.Context, cursor string) ([]int, string, error) {
			i, _ := strconv.Atoi(cursor)
			if i == len(pages)-1 {
				return pages[i], "", nil
			}
			return pages[i], strconv.Itoa(i + 1), nil
		})
	case pagination.StartIDStyle:
		return pagination.ByStartID(strconv.Itoa, timestamp, len(pages[0]), func(_ context.Context, _ int64, id string) ([]int, error) {
			last, _ := strconv.ParseInt(id, 10, 64)
			return after(last), nil
		})
	case pagination.BodyStyle:
		return pagination.ByBody(strconv.Itoa, timestamp, func(_ context.Context, last int64) ([]int, error) { return after(last), nil })
	}
	return pagination.ByPage(strconv.Itoa, func(_ context.Context, i int) ([]int, bool, error) {
		if i >= len(pages) {
			return nil, true, nil
		}
		return pages[i], i == len(pages)-1, nil
	})
}

func chunks(items []int, size int) [][]int { return slices.Collect(slices.Chunk(items, size)) }

// follow collects, then resumes until nothing remains.
func follow(t require.TestingT, pager pagination.Pager[int], opts pagination.Options) []int {
	items := []int{}
	for range 1000 {
		got, err := pager.Collect(context.Background(), opts)
		require.NoError(t, err)
		require.Len(t, got.Items, got.Pagination.Returned)
		if opts.Limit > 0 {
			require.LessOrEqual(t, len(got.Items), opts.Limit)
		}
		items = append(items, got.Items...)
		if opts.Resume = got.Pagination.Resume; opts.Resume == "" {
			require.False(t, got.Pagination.HasMore)
			require.Zero(t, got.Pagination.Truncated)
			return items
		}
	}
	require.Fail(t, "resuming never ends")
	return nil
}
