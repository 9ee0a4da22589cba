package pagination_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/pagination"
)

func TestFollowingResumeYieldsEachItemOnceAndInOrder(t *testing.T) {
	for _, style := range styles {
		t.Run(string(style), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 400 {
				want, size := count(random.IntN(40)), 1+random.IntN(9)
				var pages [][]int
				for rest := want; len(rest) > 0 || pages == nil; {
					switch style {
					case pagination.PageStyle, pagination.CursorStyle:
						size = random.IntN(9) // a page may be empty and still promise more
					case pagination.BodyStyle:
						size = 1 + random.IntN(9)
					}
					n := min(size, len(rest))
					pages, rest = append(pages, rest[:n]), rest[n:]
				}
				pager := serve(style, pages)
				if random.IntN(2) == 0 {
					pager = pager.FetchAhead(func() bool { return random.IntN(3) > 0 })
				}
				if every := random.IntN(4); every > 1 {
					pager = pager.Filter(func(item int) bool { return item%every == 0 })
					want = slices.DeleteFunc(slices.Clone(want), func(item int) bool { return item%every != 0 })
				}
				opts := pagination.Options{All: random.IntN(2) == 0, Limit: random.IntN(12), MaxPages: random.IntN(4)}
				require.Equal(t, want, follow(t, pager, opts), "pages %v, options %+v", pages, opts)
			}
		})
	}
}

// live pages through whatever items holds at the time of each request.
func live(items *[]int, size int) pagination.Pager[int] {
	return pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) ([]int, bool, error) {
		from, to := min(page*size, len(*items)), min((page+1)*size, len(*items))
		return (*items)[from:to], to == len(*items), nil
	})
}

func TestResumeAfterTheListingChanged(t *testing.T) {
	for name, c := range map[string]struct {
		limit       int
		later, want []int
	}{
		"one new item":                     {0, []int{9, 1, 2, 3, 4, 5, 6, 7}, []int{5, 6, 7}},
		"three new items":                  {0, []int{11, 10, 9, 1, 2, 3, 4, 5, 6, 7}, []int{5, 6, 7}},
		"a new item, within a page":        {2, []int{9, 1, 2, 3, 4, 5, 6, 7}, []int{3, 4, 5, 6, 7}},
		"the items seen are gone":          {2, []int{3, 4, 5, 6, 7}, []int{3, 4, 5, 6, 7}},
		"the last item seen moved further": {0, []int{9, 1, 2, 3, 5, 6, 4, 7}, []int{5, 6, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			items := count(7)
			pager := live(&items, 4)
			first, err := pager.Collect(t.Context(), pagination.Options{Limit: c.limit})
			require.NoError(t, err)
			items = c.later
			require.Equal(t, c.want, follow(t, pager, pagination.Options{Resume: first.Pagination.Resume}))
		})
	}
}

func TestResumeEndsWhenAPageHoldsAKeyTwice(t *testing.T) {
	page := []int{1, 2, 1, 3}
	require.Equal(t, page, follow(t, serve(pagination.PageStyle, [][]int{page}), pagination.Options{Limit: 2}))
}

func TestBadResumeValuesAreRefused(t *testing.T) {
	pages := chunks(count(6), 2)
	first, err := serve(pagination.PageStyle, pages).Collect(t.Context(), pagination.Options{})
	require.NoError(t, err)
	good := first.Pagination.Resume

	_, err = serve(pagination.CursorStyle, pages).Collect(t.Context(), pagination.Options{Resume: good})
	require.ErrorIs(t, err, pagination.ErrBadResume, "another style's value")
	for _, bad := range []string{"2", "r", "!", good[:len(good)-2], good[:3] + "x" + good[3:]} {
		_, err = serve(pagination.PageStyle, pages).Collect(t.Context(), pagination.Options{Resume: bad})
		require.ErrorIs(t, err, pagination.ErrBadResume, bad)
	}
	require.Equal(t, []int{3, 4, 5, 6}, follow(t, serve(pagination.PageStyle, pages), pagination.Options{Resume: " " + good + "\n"}))
}
