package pagination_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/pagination"
)

func planets() pagination.Pager[string] {
	name := func(planet string) string { return planet }
	return pagination.ByCursor(name, func(_ context.Context, cursor string) ([]string, string, error) {
		if cursor == "" {
			return []string{"Mercury", "Venus", "Earth"}, "outer", nil
		}
		return []string{"Mars", "Jupiter"}, "", nil
	})
}

func Example() {
	for planet, err := range planets().All(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(planet)
	}
	// Output:
	// Mercury
	// Venus
	// Earth
	// Mars
	// Jupiter
}

// A resume value continues at the very next item, even in the middle of a page.
func ExamplePager_Collect() {
	opts := pagination.Options{All: true, Limit: 2}
	for {
		got, err := planets().Collect(context.Background(), opts)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(got.Items)
		if opts.Resume = got.Pagination.Resume; opts.Resume == "" {
			return
		}
	}
	// Output:
	// [Mercury Venus]
	// [Earth Mars]
	// [Jupiter]
}
