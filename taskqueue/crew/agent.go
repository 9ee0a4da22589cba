package crew

import (
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// Agent says how to drive one agent CLI without a terminal. Package agents has the ready-made ones.
type Agent struct {
	// Name is what people call it: "claude".
	Name string
	// Program is looked for on the PATH when the run starts.
	Program string
	// ReportsCost says that its events give [journal.Usage.CostUSD], without which a run can have no budget.
	ReportsCost bool
	// Prepare gives the command line of one attempt. The prompt goes on stdin, which is then closed.
	Prepare func(Launch) (Invocation, error)
	// NewReader returns what reads the events of one attempt.
	NewReader func() EventReader
}

// Launch is what an [Agent] is told about the attempt that is about to start.
type Launch struct {
	Dir     string   // where the command will run
	Scratch string   // a private directory outside Dir, which is removed after the command
	Tools   Access   // the zero value if the run serves no tools
	Args    []string // the user's own arguments, to be added to the command line
	Env     []string // the command's environment so far
}

// Access is how a command reaches the work tools: MCP over HTTP, with a bearer token.
// The command's environment has both, as [EnvURL] and [EnvToken].
type Access struct {
	URL   string
	Token string
}

// The variables that hold a command's [Access].
const (
	EnvURL   = "CLICKUP_RUN_URL"
	EnvToken = "CLICKUP_RUN_TOKEN"
)

// ServerName is what an [Agent] should call the MCP server of the work tools.
const ServerName = "clickcrew"

// Invocation is how to start an [Agent]'s program.
type Invocation struct {
	Args []string // without the program itself
	Env  []string // added to the command's environment
	// Cleanup, if set, runs when the command has ended, before anything is verified or committed.
	Cleanup func() error
}

// EventReader takes one whole line of an agent's stdout, which it must not keep, and brings progress up to date.
// It returns what a person should read in the line's place: "" for nothing, and the line itself if it is no event.
type EventReader func(line []byte, progress *Progress) (text string)

// Progress is what an agent has said of its attempt so far.
type Progress struct {
	Action  string // what it is doing, in a few words
	Summary string // its last word, which becomes the task's closing comment
	Usage   journal.Usage
	// Failure, if set when the command ends, fails the attempt even after exit 0.
	Failure string
	// Limited says that a usage limit ended the attempt. It then does not count, and the run pauses.
	Limited bool
	ResetAt time.Time // when that limit ends, if the agent said
}
