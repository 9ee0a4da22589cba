package agents_test

import (
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/agents"
)

// A runner starts the command line that a preset gives, and hands each line of its output to the preset's reader.
func ExampleNamed() {
	codex, err := agents.Named("codex")
	if err != nil {
		log.Fatal(err)
	}
	invocation, err := codex.Prepare(crew.Launch{Args: []string{"--model", "small"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(codex.Program, invocation.Args)

	read, progress := codex.NewReader(), crew.Progress{}
	read([]byte(`{"type":"item.started","item":{"type":"command_execution","command":"go test ./..."}}`), &progress)
	fmt.Println(progress.Action)
	read([]byte(`{"type":"item.completed","item":{"type":"agent_message","text":"The tests pass."}}`), &progress)
	read([]byte(`{"type":"turn.completed","usage":{"input_tokens":1200,"output_tokens":80}}`), &progress)
	fmt.Println(progress.Summary, progress.Usage.InputTokens, progress.Usage.OutputTokens)
	// Output:
	// codex [exec --json --skip-git-repo-check --sandbox workspace-write --model small]
	// run go test ./...
	// The tests pass. 1200 80
}
