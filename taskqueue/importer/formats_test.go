package importer_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

func TestEachFormat(t *testing.T) {
	for name, c := range map[string]struct {
		format  importer.Format
		renames []string
		tasks   []string
		notes   []string
	}{
		"plain.csv": {importer.Table, nil, []string{
			"Announce it | Tell the press. | urgent | due 2027-04-01 | 2 h | #launch | Cost=3400 | Size=Large | after Launch the café's site+Proofread",
			"Launch the café's site | Two lines,\nand a \"quote\". | In progress | high | @Sam Chen | from 2027-03-04 | due 2027-03-25 | 1 h 30 m | #launch+web | Cost=1250.5 | Size=Large",
			"Proofread | Backlog | low | @Zoë Müller | due 2027-02-17 | 15 m | Cost=12.75 | Size=Small | in Launch the café's site | after Write the copy",
			"Write the copy | normal | @Alex Rivera | due 2027-02-03 | 4 h | #web | Cost=80 | Size=Small | in Launch the café's site",
		}, []string{`Unused columns: "Budget code".`}},
		"outline.md": {importer.Outline, nil, []string{
			"Announce it", "Buy the domain | Done | in Launch the café's site", "Home page | in Write the copy",
			"Launch the café's site | It must work on a phone.\n\n```\n- not a task\n```", "Prices | in Write the copy", "Write the copy | in Launch the café's site",
		}, []string{"left out: line 1."}},
		"tasks.json": {importer.JSON, nil, []string{
			"Announce it | Size=Large | after Launch the café's site+Write the copy",
			"Launch the café's site | - | In progress | high | due 2027-03-25 | Cost=1250.5 | Areas=API+Web",
			"Write the copy | @Alex Rivera | 1 h 30 m | #web, mostly | in Launch the café's site",
		}, []string{`Unused columns: "colour".`}},
		"clickup.csv": {importer.ClickUpExport, nil, []string{
			"Order rope | Done | low", "Paint the hull | due 2027-01-16 | in Refit the ferry",
			"Refit the ferry | First line\nSecond line | In progress | high | Milestone | @Alex Rivera+Sam Chen | from 2027-01-11 | due 2027-01-16T12:00:00Z | 1 h 30 m | #dock+spring",
		}, []string{"repeats an earlier task: line 4.", `"Comments"`, `were left out: "86gone" at line 5.`}},
		"jira.csv": {importer.JiraExport, nil, []string{
			"Oil the gears | normal | in Restore the mill | after Wheel squeaks",
			"Restore the mill | Sails first.\nThen the wheel. | In progress | urgent | @Sam Chen | from 2027-02-01 | due 2027-03-02 | 8 h | #stone+wood | Cost=8.0",
			"Wheel squeaks | Done | low | Bug | 30 m",
		}, []string{`"Assignee Id", "Created", "Comment", "Parent summary".`, `plain ones: "Epic".`}},
		"jira-french.csv": {importer.JiraExport, []string{"à faire=todo", "Terminé(e)=Done"}, []string{
			"Graisser | normal | from 2027-07-15 | due 2027-08-05 | in Restaurer le moulin",
			"Restaurer le moulin | Done | high | @Zoë Müller | due 2027-12-02T19:47:00Z",
		}, nil},
		"linear.csv": {importer.LinearExport, nil, []string{
			"=Buy string | Cancelled | normal", "Build a kite | In progress | urgent | due 2027-03-05",
			"Sew the sail | - red and white | @Alex Rivera | due 2027-02-28 | #Cloth+Outdoor | in Build a kite | after =Buy string",
		}, []string{`"Estimate"`}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			assert.Len(t, m.preview(sample(t, name), c.renames...), len(c.tasks))
			require.Empty(t, m.tasks(), "a dry run writes nothing")

			result := m.add(sample(t, name), c.renames...)
			assert.Equal(t, c.format, result.Format)
			assert.Equal(t, c.tasks, m.tasks())
			for _, note := range c.notes {
				assert.Contains(t, strings.Join(result.Notes, "\n"), note)
			}
			assert.Equal(t, len(c.tasks), m.add(sample(t, name), c.renames...).Batch.Count(taskqueue.RowAlready))
			assert.Equal(t, c.tasks, m.tasks())
		})
	}
}

func TestATableAsASpreadsheetSavesIt(t *testing.T) {
	m, clean := newTeam(t), sample(t, "plain.csv")
	records := ok(csv.NewReader(strings.NewReader(clean)).ReadAll())(t)
	write := func(delimiter rune, rows ...[]string) string {
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = delimiter
		require.NoError(t, w.WriteAll(rows))
		return text.String()
	}
	header, rest, _ := strings.Cut(clean, "\n")
	tasks := func(text string) []plan.Task {
		return each.Of(m.preview(text), func(r plan.Row) plan.Task { return r.Task })
	}
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16 and tabs": ok(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(write('\t', records...)))(t),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":      "sep=;\n" + strings.NewReplacer("1.5", "1,5", "1250.5", "1.250,5", "0.25", "0,25").Replace(write(';', records...)),
		"empty rows":      "\n,,,\n" + header + "\n\n , ,\n" + rest + ",,,,\n\n",
		"a title above":   "Tasks\n\"Launch plan, Q1\",,,\n\n" + clean,
		"repeated header": write(',', records[:3]...) + "\ufeff" + write(',', records[0], records[3], records[4]),
		"repeated title":  "Plan\n" + write(',', records[:3]...) + "Plan,,\n" + write(',', records[0], records[3], records[4]),
		"exponents":       strings.NewReplacer("0.25", "2.5E-01", "3400", "3.4E+03").Replace(clean),
		"short rows":      strings.NewReplacer(",K7", "", ",K9", "").Replace(clean),
		"a total":         clean + "Total,,,,,,,,7.75,,,,4743.25\n",
		"a code fence":    "\n```csv\n" + clean + "```\n",
		"decimal ids":     strings.NewReplacer("\n1,", "\n1.0,", ",1,2,", ",1.0,#2,", "0.25", "０.２５").Replace(clean),
		"long rows":       strings.ReplaceAll(clean, "K7", "K7,,,"),
		"other headers":   " id ,NAME,description,State,priority,Assigned to,due_date,Start Date,Estimate (hours),Labels,Parent ID,Depends on,COST,Size (drop down),x\n" + rest,
		"shown values":    strings.NewReplacer("1250.5", `"$1,250.5"`, "2027-03-25", "3/25/2027", "2027-02-03", `"Feb 3, 2027"`, "2027-04-01", "46478", ",1.5,", ",1:30:00,").Replace(clean),
	} {
		assert.Equal(t, tasks(clean), tasks(text), name)
	}
}

func TestTitlesKeepTheirPunctuation(t *testing.T) {
	m := newTeam(t)
	titles := func(text string) []string {
		return each.Of(m.preview(text), func(r plan.Row) string { return r.Title })
	}
	assert.Equal(t, []string{"Eggs, milk; tea", "Two"}, titles("Title\nEggs, milk; tea\n\"Two\""))
	assert.Equal(t, []string{`Buy a 5" disk`, "Two"}, titles("Title,Priority\nBuy a 5\" disk,low\nTwo"))
	assert.Equal(t, []string{"One", "Two"}, titles("| Task | Priority |\n|---|:-:|\n| One | low |\n| Two | |"))
	for _, text := range []string{"Tasks\nOne\nTwo", "Tasks\nTitle\nOne\nTwo", "Tasks\nTitle,Colour\nOne,red\nTwo", "Tasks;\n\nName;Colour\nOne;red\nTwo", "Name,Task name\nJo,One\nAl,Two"} {
		assert.Equal(t, []string{"One", "Two"}, titles(text), text)
	}
	assert.Equal(t, []string{"Plan: first", "**/*.go and **/*.md", "2**8"}, titles("- **Plan**: first\n- **/*.go and **/*.md\n- 2**8"))
	assert.Equal(t, []string{"Name, status", "Two"}, titles("Tasks\n- Name, status\n- Two"))
}

func TestOutlinesAsPeopleTypeThem(t *testing.T) {
	m := newTeam(t)
	for _, text := range []string{
		"- A\n  - B\n    - C\n  - D\n- E", "* A\n\t* B\n\t\t* C\n\t* D\n* E", "1. A\n  - B\n     1) C\n  - D\n2. E", "  • A\n\n   ◦ B\n\n       + C\n   ◦ D\n  • E",
		"1. **A**\n   a. B\n      ii. C\n   b) D\n2. E", "1. A\n1.1 B\n1.1.1 C\n1.2. D\n2. E", "● A\n  1.5 hours at most\n  1.1 B\n    ■ C\n  1.2 D\n● E",
		"---\ntags:\n- x\n---\n- [ ] A\n    - B\n        - C\n    - D\n\n* * *\n<!--\n- F\n-->\n## Later\n  - E\n-\n",
	} {
		rows := m.preview(text)
		titles := map[string]string{}
		var got []string
		for _, row := range rows {
			titles[row.Ref] = row.Title
			got = append(got, titles[row.Parent]+row.Title)
		}
		assert.Equal(t, []string{"A", "AB", "BC", "AD", "E"}, got, text)
	}
}

func TestJSONInEachWrapping(t *testing.T) {
	m := newTeam(t)
	want := m.preview(`[{"title":"A","estimate":"90m"},{"title":"B"}]`)
	assert.Equal(t, want, m.preview(`{"list":"AQ","tasks":[{"title":"A","estimate":1.5},{"title":"B"}]}`))
	assert.Equal(t, want, m.preview("```json\n"+`[{"title":"A","estimate":"1:30"},{"title":"B"}]`+"\n```"))
	assert.Equal(t, want, m.preview(`{"name":"A","time_estimate":5400000}`+"\n"+`{"name":"B"}`))
}

func TestNestedJSONGivesSubtasks(t *testing.T) {
	m := newTeam(t)
	const nested = `[
		{"title": "Launch", "subtasks": [{"title": "Site", "ref": "site", "subtasks": ["Test"]}, {"title": "Mail", "blocked_by": ["site"]}]},
		{"title": "Later", "subtasks": ["Test"]}, {"title": "Alone", "subtasks": []}]`
	want := []string{"Alone", "Later", "Launch", "Mail | in Launch | after Site", "Site | in Launch", "Test | in Later", "Test | in Site"}
	for range 2 {
		m.add(nested)
		assert.Equal(t, want, m.tasks())
	}
	assert.Contains(t, m.refuses(`[{"title":"A"},{"title":"B","subtasks":["C",{"title":"D","due":"soon"}]}]`), "tasks[1].subtasks[1]: ")
	assert.Contains(t, m.refuses(strings.Repeat(`{"title":"A","subtasks":[`, 30)+strings.Repeat(`]}`, 30)), "nested more than 20 deep")
}

func TestDates(t *testing.T) {
	m := newTeam(t)
	due := func(text string, order importer.DateOrder) (string, error) {
		result, err := m.try("Title\tDue\nA\t"+text, importer.Options{DryRun: true, DateOrder: order})
		if err != nil {
			return "", err
		}
		return result.Tasks[0].Due, nil
	}
	for _, text := range []string{
		"2027-03-25", "2027/3/25", "2027.03.25", "25/03/2027", "3/25/27", "25.3.2027", "25-Mar-27", "March 25th, 2027", "Thursday, 25 March 2027",
		"25. März 2027", "25 de marzo de 2027", "2027年3月25日", "20270325", "46471", "2027-03-25 00:00:00", "3/25/2027 12:00 AM",
	} {
		assert.Equal(t, "2027-03-25", ok(due(text, ""))(t), text)
	}
	for text, want := range map[string]string{
		"2027-03-25 14:30": "2027-03-25T14:30:00-05:00", "3/25/2027 2:30 PM": "2027-03-25T14:30:00-05:00", "2027-03-25T00:00:00Z": "2027-03-25T00:00:00Z",
		"2027-03-25T14:30:00.000+01:00": "2027-03-25T14:30:00+01:00", "tomorrow": "2027-01-07", "03/03/2027": "2027-03-03", "N/A": "", "-": "",
	} {
		assert.Equal(t, want, ok(due(text, ""))(t), text)
	}
	assert.Equal(t, "2027-04-03", ok(due("03/04/2027", importer.DayFirst))(t))
	assert.Equal(t, "2027-03-04", ok(due("03/04/2027", importer.MonthFirst))(t))
	assert.Equal(t, "2027-03-04", ok(due("27/03/04", importer.YearFirst))(t))
	for text, want := range map[string]string{
		"03/04/2027": `line 2: Due: "03/04/2027" is ambiguous: add --date-order`, "3.4.27 10:00": "--date-order", "Mar 25": "has no year",
		"2027-02-30": "is not a date", "soon": "is not a date", "March 2027": "is not a date", "2027-03-25 25:00": "a time that no day has",
	} {
		_, err := due(text, "")
		assert.ErrorContains(t, err, want)
	}
	_, err := due("25/03/2027", importer.MonthFirst)
	assert.ErrorContains(t, err, "is not a date with --date-order mdy")
}
