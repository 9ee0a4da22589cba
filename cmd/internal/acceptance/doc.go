// Package acceptance tests the product as its users meet it: commands through the
// real CLI and tools through the real MCP server, against the fake ClickUp on
// loopback, with every request checked against ClickUp's OpenAPI documents.
package acceptance

//go:generate go test -run TestSchemaSnapshots -update
