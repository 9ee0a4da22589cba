package tool

// LongText lists the argument with which a model reads on in a result that the server has cut. Embed it
// in the args of a reading tool whose text can be long. The server answers it, so the handler never sees a value.
// Every reading tool takes the argument, but some hosts let a model send only those that are listed.
// A tool with Columns can do without, since the server also takes the argument as an item of "fields".
type LongText struct {
	ReadRest string `json:"read_rest" cli:"-" help:"From a cut result"`
}
