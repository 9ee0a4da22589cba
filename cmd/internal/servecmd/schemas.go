package servecmd

import _ "embed"

// apiSchemas spares each start of a server the reflection over all the clickup_* tools. go generate writes it.
//
//go:embed schemas.txt
var apiSchemas string
