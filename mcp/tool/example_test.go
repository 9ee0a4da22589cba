package tool_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

func Example() {
	type stockArgs struct {
		Item  string `json:"item" required:"" help:"What to order"`
		Count int    `json:"count" min:"1" help:"How many"`
	}
	order := tool.Def[string, stockArgs]{
		Name: "stock_order", Group: "stock", Class: tool.Write,
		Description: "Order more of an item.",
		Run: func(_ context.Context, buyer string, args stockArgs) (tool.Result, error) {
			return tool.Messagef("%s ordered %d %s", buyer, args.Count, args.Item), nil
		},
	}.Bind(tool.Constant("The office"))

	schema, _ := json.Marshal(order.Schema())
	fmt.Println(order.Command)
	fmt.Println(string(schema))

	ctx := context.Background()
	result, _ := order.Call(ctx, json.RawMessage(`{"item": "pens", "count": "12"}`))
	text, _ := result.Text(ctx, false)
	fmt.Println(text)

	_, err := order.Call(ctx, json.RawMessage(`{"itme": "pens"}`))
	fmt.Println(err)
	// Output:
	// stock order
	// {"properties":{"item":{"type":"string","description":"What to order"},"count":{"type":"integer","minimum":1,"description":"How many"}},"type":"object","required":["item"]}
	// {"message":"The office ordered 12 pens"}
	// unknown argument "itme"; did you mean "item"? The arguments are: item, count
}
