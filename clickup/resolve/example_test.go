package resolve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
)

func Example() {
	ctx := context.Background()
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	names := resolve.New(client, resolve.Config{})

	list, err := names.List(ctx, "engineering/sprint 12")
	fmt.Println(list, err)
	fmt.Println(names.Person(ctx, "sam@example.com"))
	_, err = names.Status(ctx, list, "reviewing")
	fmt.Println(err)
	// Output:
	// 901200000001 <nil>
	// 81000002 <nil>
	// no status matches "reviewing"; choose from: to do, in progress, review, done, closed
}
