package agentcmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// The markers are clickup-cli's, so that a block it wrote is replaced.
const (
	beginMarker = "<!-- clickup-cli:begin -->"
	endMarker   = "<!-- clickup-cli:end -->"
)

const introduction = "Use ClickUp with `%[1]s GROUP COMMAND`. Add `--help` to either for its arguments. " +
	"Names and URLs work as ids; people: email or me; dates: 2027-01-15, friday, +3d; durations: \"1h 30m\"; long text: @FILE. " +
	"Flags: --output dense (fewest tokens)|json|csv, --fields a,b, -q (ids), --all and --limit N (paging). " +
	"Exit: 1 input, 2 auth, 3 not found, 4 rate limit, 5 server. " +
	"Plan in one call: `task create-many --list X --tasks @FILE`, a JSON array of {ref, name, parent, depends_on, …}. " +
	"Reassign many: `task update A B C`. Roll a sprint over: " +
	"`task update-many --where '{\"list_ids\":\"current sprint\"}' --move-to \"next sprint\"`. Each takes --dry-run.\n"

// wholeJobs shows the commands that spare an agent many calls and sums of its own.
var wholeJobs = map[string]string{
	"task report":         "--group-by assignee|status|list|tag|priority|type [search filters]  # workload, sprint progress",
	"task changes":        "--since yesterday [search filters]  # stand-up",
	"time report":         "--group-by person|task|list|day [--assignee all --start-date --end-date]",
	"search":              "WORDS  # tasks, comments, Docs",
	"workspace tree":      " # every space, folder, list and person",
	"attachment download": "[ATTACHMENT] --task X",
}

// flagsShown is how many optional flags a main command shows. Declarations put the usual ones first.
const flagsShown = 7

func isMain(command string) bool {
	return slices.Contains([]string{
		"task list", "task search", "task get", "task create", "task update", "comment create",
		"field set", "work claim-next-task", "work complete-task",
	}, command)
}

// reference is the block for an agent's instructions. It is read in every conversation, so each token counts.
func reference(program string, commands []tool.Tool) string {
	var groups, usages []string
	members := map[string][]string{}
	for _, t := range commands {
		words := strings.Fields(t.Command)
		group := strings.Join(words[:len(words)-1], " ")
		if members[group] == nil {
			groups = append(groups, group)
		}
		members[group] = append(members[group], words[len(words)-1])
		if isMain(t.Command) {
			usages = append(usages, usage(t))
		} else if example, ok := wholeJobs[t.Command]; ok {
			usages = append(usages, t.Command+" "+example)
		}
	}
	lines := []string{beginMarker, fmt.Sprintf(introduction, program), "```"}
	for _, group := range groups {
		if group == "" {
			lines = append(lines, "(no group): "+strings.Join(members[""], " "))
		} else {
			lines = append(lines, group+": "+strings.Join(members[group], " "))
		}
	}
	return strings.Join(slices.Concat(lines, []string{""}, usages, []string{"```", endMarker}), "\n")
}

func usage(t tool.Tool) string {
	words, optional := []string{t.Command}, []string{}
	for _, p := range t.InShell().Params() {
		switch {
		case p.Positional != "":
			words = append(words, p.Positional)
		case p.Required && p.Xor == "":
			words = append(words, "--"+p.Flags[0]+" X")
		default:
			optional = append(optional, "--"+p.Flags[0])
		}
	}
	if len(optional) > flagsShown {
		optional = append(optional[:flagsShown], "...")
	}
	if len(optional) > 0 {
		words = append(words, "["+strings.Join(optional, " ")+"]")
	}
	return strings.Join(words, " ")
}
