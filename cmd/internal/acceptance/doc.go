// Package acceptance tests the product as its users meet it: commands through the
// real CLI and tools through the real MCP server, against the fake ClickUp on
// loopback, with every request checked against ClickUp's OpenAPI documents.
package acceptance

// The snapshots are taken from a server, so the schemas that it embeds are written first.
//go:generate go test ../servecmd -run TestTheEmbeddedSchemasAreCurrent -update
//go:generate go test -run TestSchemaSnapshots -update
