package worktools

import (
	"strings"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// guidanceView is what people have told the agents who worked on a task, and what they have yet to answer.
type guidanceView struct {
	Answers      []answerView  `json:"answers,omitempty"`
	OpenQuestion *questionView `json:"open_question,omitempty"`
	SentBack     string        `json:"sent_back,omitempty"`
}

type answerView struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

type questionView struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty"`
}

func viewGuidance(d *taskqueue.TaskDetail) guidanceView {
	v := guidanceView{SentBack: d.SentBack}
	for _, q := range d.Questions {
		if q.Answer == "" {
			v.OpenQuestion = &questionView{q.Text, q.Options}
		} else {
			v.Answers = append(v.Answers, answerView{q.Text, q.Answer})
		}
	}
	return v
}

func (v guidanceView) cells() []compact.Cell {
	open := compact.Cell{Key: "open_question"}
	if q := v.OpenQuestion; q != nil {
		open.Text = taskqueue.AskRequest{Question: q.Question, Options: q.Options}.Text()
	}
	return []compact.Cell{open, lines("answers", v.Answers, func(a answerView) string { return a.Question + "\n  " + a.Answer })}
}

// contextView is what lies around a task's own description.
type contextView struct {
	Checklists        []checklistView  `json:"checklists,omitempty"`
	Attachments       []attachmentView `json:"attachments,omitempty"`
	ParentTitle       string           `json:"parent_title,omitempty"`
	ParentDescription string           `json:"parent_description,omitempty"`
}

type checklistView struct {
	Name  string     `json:"name"`
	Items []itemView `json:"items,omitempty"`
}

type itemView struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}

type attachmentView struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

func viewContext(d *taskqueue.TaskDetail) contextView {
	v := contextView{
		Checklists: each.Of(d.Checklists, func(c taskqueue.Checklist) checklistView {
			return checklistView{c.Name, each.Of(c.Items, func(item taskqueue.ChecklistItem) itemView { return itemView(item) })}
		}),
		Attachments:       each.Of(d.Attachments, func(a taskqueue.Attachment) attachmentView { return attachmentView(a) }),
		ParentDescription: d.ParentDescription,
	}
	if d.Parent != nil {
		v.ParentTitle = d.Parent.Title
	}
	return v
}

func (v contextView) cells() []compact.Cell {
	return []compact.Cell{
		lines("checklists", v.Checklists, checklistView.line),
		lines("attachments", v.Attachments, func(a attachmentView) string { return a.Name + " " + a.URL }),
	}
}

func (c checklistView) line() string {
	return strings.Join(append([]string{c.Name}, each.Of(c.Items, itemView.line)...), "\n  ")
}

func (i itemView) line() string {
	if i.Done {
		return "[x] " + i.Text
	}
	return "[ ] " + i.Text
}
