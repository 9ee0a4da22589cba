package token_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "tokens")
	defer os.RemoveAll(dir)
	database, err := sqlite.Open(ctx, filepath.Join(dir, "tokens.db"), sqlite.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer database.Close()
	store := database.Tokens()

	grant := token.Grant{Backend: token.ClickUp, WorkspaceID: "9001", Filter: token.Filter{Profile: "read"}}
	secret, _ := token.Issue(ctx, store, token.Token{Name: "laptop", Grant: grant}, "pk_example")

	bearer, _ := token.Verify(ctx, store, secret)
	credential, _ := bearer.Credential()
	fmt.Println(bearer.Name, bearer.Filter.Profile, credential)

	_ = store.Revoke(ctx, "laptop")
	_, err = token.Verify(ctx, store, secret)
	fmt.Println(err)
	// Output:
	// laptop read pk_example
	// the token is not valid
}
