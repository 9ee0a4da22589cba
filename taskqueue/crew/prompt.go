package crew

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"text/template"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// DefaultPrompt is the template that an [Agent] gets unless [Runner.Prompt] is set.
//
//go:embed prompt.tmpl
var DefaultPrompt string

// Task is a task with its detail alongside, so that a template can say .Title and .Description alike.
type Task struct {
	taskqueue.Task
	taskqueue.TaskDetail
}

// Brief is all that a prompt can tell of an attempt. The task's fields are at hand as .Title, or as .Task.Title.
type Brief struct {
	Task
	Attempt     int
	Answers     []Answer // oldest first
	LastFailure string   // why the last attempt failed, with the end of the output of the command or of Verify

	Branch    string   // empty without a worktree
	Conflicts []string // the files with conflicts, of a merge that is under way in the worktree
	Unmerged  []string // the branches that are still to be merged after that one

	Verify   string // the command that the work must pass
	HasTools bool
}

// Answer is what a person said to a question about the task.
type Answer struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

func newBrief(claim taskqueue.Claim) Brief {
	brief := Brief{Task: Task{Task: claim.Task}, Attempt: claim.Attempt}
	if claim.Task.Detail != nil {
		brief.TaskDetail = *claim.Task.Detail
	}
	if brief.Key == "" {
		brief.Key = brief.ID
	}
	for _, question := range brief.Questions {
		if question.Answer != "" {
			brief.Answers = append(brief.Answers, Answer{question.Text, question.Answer})
		}
	}
	return brief
}

// parsePrompt also tries the template on a task that has everything and on one that has nothing, since
// parsing alone finds no misspelt field.
func parsePrompt(text string) (*template.Template, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	switch {
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return nil, taskqueue.Invalidf("the prompt is not UTF-8 text: save or convert it as UTF-8")
	case strings.TrimSpace(text) == "":
		return nil, taskqueue.Invalidf("the prompt is empty")
	}
	prompt, err := template.New("prompt").Funcs(template.FuncMap{"join": strings.Join, "quote": quote}).Parse(text)
	if err != nil {
		return nil, taskqueue.Invalidf("%w", err)
	}
	if _, err := render(prompt, fullBrief()); err != nil {
		return nil, err
	}
	if _, err := render(prompt, newBrief(taskqueue.Claim{Task: taskqueue.Task{Detail: &taskqueue.TaskDetail{}}, Attempt: 1})); err != nil {
		return nil, fmt.Errorf("%w; some tasks lack that, so put it inside {{with}}", err)
	}
	return prompt, nil
}

// quote marks each line of a text as someone else's words, as markdown does.
func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

// fullBrief has one of everything, so that a template's every range and with is entered.
func fullBrief() Brief {
	const x = "x"
	xs, refs := []string{x}, []taskqueue.TaskRef{{Key: x, Summary: x}}
	brief := newBrief(taskqueue.Claim{Attempt: 2, Task: taskqueue.Task{
		ID: x, Title: x, Priority: taskqueue.High, Labels: xs, Estimate: 1, ParentID: x, ParentKey: x,
		Assignees: make([]taskqueue.Person, 1), Placeholders: make([]taskqueue.Placeholder, 1),
		Detail: &taskqueue.TaskDetail{
			Description: x, Parent: &refs[0], ParentDescription: x, Subtasks: refs, Blockers: refs, SentBack: x, OlderComments: true,
			Fields:      []taskqueue.FieldValue{{Values: xs}},
			Comments:    []taskqueue.Comment{{Replies: make([]taskqueue.Comment, 1)}},
			Checklists:  []taskqueue.Checklist{{Items: []taskqueue.ChecklistItem{{Done: true}, {}}}},
			Attachments: make([]taskqueue.Attachment, 1),
			Questions:   []taskqueue.Question{{Options: xs, Answer: x}},
		},
	}})
	brief.LastFailure, brief.Branch, brief.Conflicts, brief.Unmerged, brief.Verify, brief.HasTools = x, x, xs, xs, x, true
	return brief
}

func render(prompt *template.Template, brief Brief) (string, error) {
	var text strings.Builder
	if err := prompt.Execute(&text, brief); err != nil {
		return "", taskqueue.Invalidf("%w", err)
	}
	return text.String(), nil
}

// briefJSON is one line: the task as JSON, with whichever of the brief's other facts there are.
func (s *shift) briefJSON(brief Brief, summary string) (string, error) {
	marshal := s.TaskJSON
	if marshal == nil {
		marshal = func(task taskqueue.Task) ([]byte, error) { return json.Marshal(task) }
	}
	task, err := marshal(brief.Task.Task)
	if err != nil {
		return "", err
	}
	more, err := json.Marshal(struct {
		Answers     []Answer `json:"answers,omitempty"`
		SentBack    string   `json:"sent_back,omitempty"`
		LastFailure string   `json:"last_failure,omitempty"`
		Branch      string   `json:"branch,omitempty"`
		Conflicts   []string `json:"conflicts,omitempty"`
		Unmerged    []string `json:"unmerged,omitempty"`
		Summary     string   `json:"summary,omitempty"`
	}{brief.Answers, brief.SentBack, brief.LastFailure, brief.Branch, brief.Conflicts, brief.Unmerged, summary})
	if err != nil || string(more) == "{}" {
		return string(task) + "\n", err
	}
	// The task's own keys keep their order, and the rest follow.
	var own, added map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(task, &own), json.Unmarshal(more, &added)); err != nil {
		return "", fmt.Errorf("the task's JSON: %w", err)
	}
	maps.DeleteFunc(added, func(key string, _ json.RawMessage) bool { return own[key] != nil })
	more, err = json.Marshal(added)
	switch {
	case len(added) == 0:
		return string(task) + "\n", err
	case len(own) == 0:
		return string(more) + "\n", err
	}
	return strings.TrimSuffix(strings.TrimSpace(string(task)), "}") + "," + string(more[1:]) + "\n", err
}
