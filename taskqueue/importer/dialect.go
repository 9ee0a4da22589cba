package importer

import (
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
)

// dialect is what is particular to the files of one program. Headers are as [squash] spells them.
type dialect struct {
	format  Format
	marks   [][]string         // a file is in this dialect if it has all the headers of one of these
	headers map[field][]string // these outrank the plain ones
	ignored []string           // plain headers that mean something else here
	unit    time.Duration      // of its estimates
}

var plain = dialect{format: Table}

var dialects = []dialect{
	{
		format: ClickUpExport,
		marks:  [][]string{{"taskid", "taskname", "taskcontent"}, {"taskid", "taskname", "listname"}, {"taskid", "taskname", "datecreatedtext"}},
		headers: map[field][]string{
			title: {"taskname"}, description: {"taskcontent"}, id: {"taskid", "taskcustomid"}, estimate: {"timeestimated"},
			dueClock: {"duedatetext"}, startClock: {"startdatetext"},
		},
		unit: time.Millisecond,
	},
	{
		format: JiraExport,
		marks:  [][]string{{"summary", "issuekey"}, {"summary", "issueid"}, {"summary", "workitemkey"}, {"résumé", "clédeticket"}},
		headers: map[field][]string{
			title:     {"summary", "résumé"},
			id:        {"issuekey", "workitemkey", "clédeticket", "issueid", "workitemid", "iddeticket"},
			taskType:  {"issuetype", "worktype", "typedeticket"},
			status:    {"état"},
			category:  {"statuscategory", "catégoriedétat"},
			priority:  {"priorité"},
			assignee:  {"personneassignée"},
			due:       {"datedéchéance"},
			tags:      {"étiquettes"},
			estimate:  {"originalestimate", "estimationoriginale"},
			parent:    {"parentkey", "cléparent"},
			blockedBy: {"inwardissuelinkblocks"},
		},
		unit: time.Second,
	},
	{
		format: LinearExport,
		marks:  [][]string{{"id", "team", "title", "cyclenumber"}, {"id", "team", "title", "parentissue"}, {"id", "team", "title", "creator"}},
		headers: map[field][]string{
			id: {"id", "uuid"}, parent: {"parentissue"},
		},
		ignored: []string{"estimate"}, // it is in points
	},
	{
		format: OwnOutput,
		marks:  [][]string{{"key", "title", "state", "priority", "assignees"}, {"id", "name", "status", "priority", "assignees", "duedate"}},
	},
}

// customPrefixes are what Jira writes before a custom field's name in brackets.
var customPrefixes = []string{"customfield", "champspersonnalisés"}

func dialectOf(headers []string) dialect {
	names := each.Of(headers, squash)
	lacking := func(mark string) bool { return !slices.Contains(names, mark) }
	for _, d := range dialects {
		if slices.ContainsFunc(d.marks, func(marks []string) bool { return !slices.ContainsFunc(marks, lacking) }) {
			return d
		}
	}
	return plain
}

// exported reports whether another tracker wrote the file. Its ids are then the same in every file.
func (f Format) exported() bool { return f == ClickUpExport || f == JiraExport || f == LinearExport }
