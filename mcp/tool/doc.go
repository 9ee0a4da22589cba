// Package tool declares a tool once, as data, for an MCP server and a command line alike.
//
// A [Def] is an args struct, a handler, and a few facts. The JSON schema, the lenient
// decoding of arguments, the command with its flags, and the reference docs are all
// derived from it. [Tool.Validate] finds the mistakes in one.
//
// # Arguments
//
// Each field of the args struct is described by its tags:
//
//	json:"list_id"    the argument's name
//	help:"…"          its description; a type with a Help method supplies a default
//	required:""       it must be given, and not empty
//	enum:"a,b"        its values, matched in any case
//	min:"1"           its least value
//	xor:"scope"       at most one argument of that group; with required, exactly one
//	cli:"type,kind"   its flag and other spellings; by default --list for list_id
//	cli:"<ID>"        it is a positional argument, in field order
//	cli:"-", mcp:"-"  it is left out of the command, or out of the tool
//	file:""           on the command line, @path and @- read it from a file or stdin
//	stdin:""          on the command line, the item - stands for the words on stdin
//	verbatim:""       it, or its items, may be empty, as a program's arguments may
//	fallback:"task"   on the command line, where it comes from when it is left out
//	brief:"ref,due"   of the structs that it holds, only these fields are described, to save tokens
//
// A pointer tells "not given" from a zero value. Embedded structs share arguments. A field may be a
// struct, or a slice of them. Every bad row is then reported at once, with its place: see [Problems].
//
// Schemas come from [github.com/invopop/jsonschema], so its tags work too, such as
// jsonschema:"maximum=5", and so do a type's JSONSchema and JSONSchemaExtend methods. Calls are held to
// their bounds, lengths, patterns and enums, and an absent argument takes its default. A format is only a hint.
// A type of one value may read it with its own UnmarshalText or UnmarshalJSON. A struct is read field by field.
//
// # Filler
//
// Some hosts make a model send every argument, with "", [] or 0 for those that it does not use. So in a tool call:
//
//   - An empty value counts as absent. So does a 0 that the argument's bounds forbid.
//   - Through a pointer, an empty value clears, unless the call has another that is being ignored.
//     A description, content or an argument tagged file is cleared only as the call's one change.
//   - In a call with filler, 0 and false are filler too, unless nothing else changes.
//   - A note says what was kept. A writing tool with something to clear gains the
//     argument "clear", an array of the arguments to empty, which always works.
//
// What is typed on a command line is never filler. These tags adjust the rule:
//
//	clear:"-"         it cannot be cleared, as a title cannot
//	clear:"none"      "clear" gives it this value, and an empty one is always ignored
//	clear:""          as a pointer without the tag, but the command has --clear too
//	change:"false"    it is no change, but says where or how to make one, as required arguments do
//	change:"true"     it is a change, although it is required
package tool
