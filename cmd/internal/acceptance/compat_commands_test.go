package acceptance

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

// oldCommand is a row of the table of commands in clickup-cli-interface.md.
type oldCommand struct {
	name, columns, notes string
	arguments            []oldFlag
	tool                 oldTool
}

// oldFlag is a flag, or a positional argument if its name has no hyphens.
type oldFlag struct {
	name, value string // value is S, N, BOOL or, for a switch, empty
	optional    bool
}

var (
	commandRow = regexp.MustCompile(`(?m)^\| ([a-z-]+ [a-z-]+) \| (.*?) \| (.*?) \| (.*?) ?\|$`)
	usageWord  = regexp.MustCompile(`(\[?)(?:(--[a-z-]+)(?: (BOOL|S|N)\b)?|<?([A-Z_]+))`)
	laterFlag  = regexp.MustCompile("\\*\\*0\\.1[\\d.]+\\*\\* (?:`--[a-z-]+[^`]*`(?:, )?)+")
)

func oldCommands(t *testing.T) (commands []oldCommand) {
	tools := oldTools(t)
	_, table, _ := strings.Cut(string(reftest.Read(t, "reference/clickup-cli-interface.md")), "## 5. Commands")
	for _, row := range commandRow.FindAllStringSubmatch(table, -1) {
		c := oldCommand{name: row[1], columns: row[3], notes: row[4]}
		for _, word := range usageWord.FindAllStringSubmatch(row[2], -1) {
			c.arguments = append(c.arguments, oldFlag{word[2] + word[4], word[3], word[1] != ""})
		}
		for _, flag := range regexp.MustCompile(`--[a-z-]+`).FindAllString(strings.Join(laterFlag.FindAllString(c.notes, -1), " "), -1) {
			if takesValue := slices.Contains([]string{"--parent", "--due-date", "--link-preview"}, flag); takesValue {
				c.arguments = append(c.arguments, oldFlag{flag, "S", true})
			} else if flag != "--all" && flag != "--start" {
				c.arguments = append(c.arguments, oldFlag{flag, "", true})
			}
		}
		name := strings.NewReplacer("auth whoami", "whoami", "doc pages", "doc_pages", "doc page", "doc_get_page", " ", "_", "-", "_").Replace(c.name)
		c.tool = tools[slices.IndexFunc(tools, func(o oldTool) bool { return o.Name == "clickup_"+name })]
		commands = append(commands, c)
	}
	require.Len(t, commands, len(tools))
	return commands
}

// flagSamples are by "command argument", by "group argument", by argument or by kind of value.
var flagSamples = map[string]string{
	"any S": "Fresh", "any N": "2", "any BOOL": "true",

	"--space": "<space>", "--folder": "<folder>", "--list": "<list>", "--task": "<task>", "--id": "<task>", "--via-task": "<task>", "--channel": "<channel>",
	"--parent": "<other task>", "--depends-on": "<other task>", "--dependency-of": clickuptest.BlockedTaskID, "--entry-id": "<time>", "--parent-page": "<page>",
	"--assignee": "<user>", "--add-assignee": "<user>", "--rem-assignee": "81000001", "--owner": "<user>", "--add-owner": "<user>", "--rem-owner": "81000001",
	"--member": "<user>", "--add-member": "81000003", "--rem-member": "<user>", "--creator": "<user>", "--user-id": "81000001", "--custom-role-id": "4501",
	"--grant-user": "<user>:edit", "--grant-group": "<group>", "--revoke-user": "<user>", "--revoke-group": "<group>",

	"--status": "review", "--tag": "auth", "--order-by": "due_date", "--due-date": "2027-01-15", "--time-estimate": "60000", "--time": "60000",
	"--estimate": "81000001:60000", "--value": "7", "--text": "**See** https://example.com/a", "--link-preview": "card",
	"--color": "#112233", "--fg-color": "#112233", "--bg-color": "#445566", "--tag-fg": "#112233", "--tag-bg": "#445566",
	"--start": "1700000000000", "--end": "4000000000000", "--duration": "60000", "--start-date": "1700000000000", "--end-date": "4000000000000",
	"--kr-type": "number", "--steps-start": "0", "--view-type": "board", "--visibility": "PRIVATE", "--type": "message", "--emoji": "heart", "--mode": "prepend",
	"--email": "new@example.com", "--user-email": clickuptest.UserEmail, "--endpoint": "https://example.com/new", "--event": "taskDeleted", "--permission": "edit",
	"--parent-type": "4", "--parent-id": "<space>", "--applicability": "auth-and-security", "--event-type": "USER_LOGIN", "--event-status": "SUCCESS",
	"--start-time": "1000000000000", "--end-time": "4000000000000", "--page-timestamp": "4000000000000", "--page-direction": "PREVIOUS",

	"LIST_ID": "<list>", "FOLDER_ID": "<folder>", "TASK_ID": "<task>", "IDS": "<task>", "TARGET_ID": "<other task>", "TASK_OR_TAG": "<task>", "TAG_NAME": "auth",
	"ITEM_ID": "<item>", "FIELD_ID": "<field>", "GOAL_ID": "<goal>", "KR_ID": "<kr>", "USER_IDS": "<user>", "GUEST_ID": "<guest>", "MSG_ID": "<message>",
	"EMOJI": "heart", "DOC_ID": "<doc>", "PAGE_ID": "<page>", "FILE": "picture.png", "OBJECT_TYPE": "list", "OBJECT_ID": "<list>",

	"folder --parent": "<folder>", "checklist --parent": "<first item>", "goal --due-date": "1800000000000", "time --tag": "debugging", "webhook --status": "inactive",
	"acl --body": `{"private":true}`, "task --body": `[{"assignee":81000001,"time":5000}]`, "chat ID": "<channel>",

	"task list --list": clickuptest.SprintListID, "field list --list": clickuptest.SprintListID, "task create --list": clickuptest.SprintListID,
	"task update ID": "<other task>", "task update --parent": "<task>", "task add-tag TAG_NAME": "docs", "task add-dep --dependency-of": "<other task>",
	"task set-estimate --assignee": "81000001", "comment update ID": "<my comment>", "comment list --view": clickuptest.ChatViewID,
	"comment create --view": clickuptest.ChatViewID, "time rename-tag --name": "debugging", "chat message-update ID": "<message>", "chat message-delete ID": "<message>",
	"template apply-task TEMPLATE_ID": clickuptest.TaskTemplateID, "template apply-list TEMPLATE_ID": clickuptest.ListTemplateID,
	"template apply-folder TEMPLATE_ID": clickuptest.FolderTemplateID,
}

// rivals are the optional flags of which a command needs exactly one.
func (c oldCommand) rivals() (flags []string) {
	if !regexp.MustCompile(`one scope|scopes exclusive|one direction`).MatchString(c.notes) && c.name != "task replace-estimates" {
		return nil
	}
	for _, f := range c.arguments {
		if slices.Contains(strings.Fields("--task --list --view --folder --space --workspace-level --depends-on --dependency-of --estimate --body"), f.name) {
			flags = append(flags, f.name)
		}
	}
	return flags
}

// takesDefaultTask is the B of the notes.
func (c oldCommand) takesDefaultTask() bool {
	return regexp.MustCompile(`(^|; )B\b`).MatchString(c.notes)
}

// oldLine is the command with what it needs, and with the optional flag called extra, if any.
func (s *stage) oldLine(c oldCommand, extra string) []string {
	line, rivals := strings.Fields(c.name), c.rivals()
	wanted := map[string]bool{extra: true, "--event": true, "--id": true, "--via-task": true, "--tag": line[0] == "time"}
	wanted["--task"] = wanted["--task"] || c.takesDefaultTask() && rivals == nil
	wanted["--parent-type"] = strings.HasPrefix(extra, "--parent-")
	wanted["--parent-id"] = wanted["--parent-type"]
	if rivals != nil && !slices.Contains(rivals, extra) {
		wanted[rivals[0]] = true
	}
	for _, f := range c.arguments {
		isFlag := f.name[0] == '-'
		if isFlag && f.optional && !wanted[f.name] {
			continue
		}
		if isFlag {
			line = append(line, f.name)
		}
		if _, known := flagSamples[line[0]+" ID"]; f.name == "ID" && !known && flagSamples[c.name+" ID"] == "" {
			line = append(line, s.ids[line[0]])
		} else if !isFlag || f.value != "" {
			line = append(line, s.fill(sampleFor(s.t, flagSamples, c.name+" "+f.name, line[0]+" "+f.name, f.name, "any "+f.value)))
		}
	}
	return line
}

// trace runs a command on a new sample workspace, and returns all that it sent and printed.
func (s *stage) trace(u *user, c oldCommand, line []string) (string, outcome) {
	s.reset(c.tool.Name)
	got := u.try(append([]string{"--output", "csv"}, line...)...)
	return s.sent(c.tool.endpoints()) + got.stdout, got
}

// Each optional flag is given alone, and must change the request or the output.
func TestOldCommandLinesWork(t *testing.T) {
	t.Parallel()
	s, flags := newStage(t), 0
	for _, c := range oldCommands(t) {
		lines := map[string][]string{"": s.oldLine(c, "")}
		for _, f := range c.arguments {
			if line := s.oldLine(c, f.name); !slices.Equal(line, lines[""]) {
				lines[f.name] = line
			}
			flags++
		}
		if _, style, paged := strings.Cut(c.notes, "pages: "); paged {
			lines["paging"] = slices.Concat([]string{"--all", "--limit", "1"}, lines[""], map[string][]string{
				"page": {"--page", "0"}, "curs": {"--cursor", ""}, "star": {"--start", "4000000000000", "--start-id", "90170000000002"},
			}[style[:4]])
		}
		var shortest string
		worked := false
		for _, flag := range slices.Sorted(maps.Keys(lines)) {
			trace, got := s.trace(s.user, c, lines[flag])
			if flag == "" {
				if shortest = trace; strings.Contains(got.stderr, "nothing to change") {
					continue
				}
			} else if !slices.Contains([]string{"paging", "--type", "--custom-task-id"}, flag) {
				assert.NotEqual(t, shortest, trace, "%s ignores %s", c.name, flag)
			}
			if flag == "--custom-task-id" || !assert.Zero(t, got.code, "%q: %s", lines[flag], got.stderr) {
				continue
			}
			checkOldColumns(t, c, got.stdout)
			if !worked {
				s.checkOtherSpellings(c, lines[flag], trace)
			}
			s.checkTextFromAFile(c, lines[flag], flag, trace)
			worked = true
		}
		assert.True(t, worked, c.name)
	}
	t.Log(flags, "flags and arguments")
}

func checkOldColumns(t *testing.T, c oldCommand, stdout string) {
	t.Helper()
	header, _, _ := strings.Cut(stdout, "\n")
	switch columns, _, _ := strings.Cut(c.columns, ";"); columns {
	case "nothing":
		assert.Empty(t, stdout, c.name)
	case "msg", "one text line":
		assert.Equal(t, header+"\n", stdout, c.name)
	case "text lines":
		assert.NotEmpty(t, stdout, c.name)
	case "raw JSON in every mode":
		assert.NotEmpty(t, decode[args](t, stdout), c.name)
	default:
		want := strings.Fields(strings.TrimSuffix(columns, "(counts)"))
		got := strings.Split(strings.TrimSpace(header), ",")
		assert.Equal(t, want, got[:min(len(got), len(want))], "%s: scripts cut CSV by position, so new columns go last", c.name)
	}
}

// checkOtherSpellings gives the line's task as a CU- id, as a custom id and, where clickup-cli allows, in CLICKUP_TASK_ID.
func (s *stage) checkOtherSpellings(c oldCommand, line []string, want string) {
	at := slices.Index(line, clickuptest.TaskID)
	if at < 0 {
		return
	}
	with := func(words ...string) []string { return slices.Replace(slices.Clone(line), at, at+1, words...) }
	trace, _ := s.trace(s.user, c, with("CU-"+clickuptest.TaskID))
	assert.Equal(s.t, want, trace, "%s with a CU- id", c.name)
	_, got := s.trace(s.user, c, with(clickuptest.TaskCustomID))
	assert.Zero(s.t, got.code, "%s with a custom id: %s", c.name, got.stderr)
	if c.takesDefaultTask() {
		without := with()
		if strings.HasPrefix(line[at-1], "--") {
			without = slices.Delete(without, at-1, at)
		}
		trace, _ := s.trace(s.with("CLICKUP_TASK_ID="+clickuptest.TaskID), c, without)
		assert.Equal(s.t, want, trace, "%s with CLICKUP_TASK_ID", c.name)
	}
}

func (s *stage) checkTextFromAFile(c oldCommand, line []string, flag, want string) {
	at := slices.IndexFunc(line[:len(line)-1], func(word string) bool {
		return (flag == "" || flag == word) && slices.Contains([]string{"--description", "--text", "--content"}, word)
	})
	if at >= 0 && c.name != "doc pages" {
		s.write("text.md", line[at+1]+"\n")
		trace, _ := s.trace(s.user, c, slices.Replace(slices.Clone(line), at+1, at+2, "@text.md"))
		assert.Equal(s.t, want, trace, "%s %s @text.md", c.name, line[at])
	}
}
