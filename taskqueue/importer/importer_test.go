package importer_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func TestUnknownNamesAreListedOnce(t *testing.T) {
	m := newTeam(t)
	const file = "Title,Status,Assignee,Priority\nA,Closed,Jo Bloggs,P1\nB,closed,\"Jo Bloggs, Sam\"\nC,QA,Al\nD,Todo,designer\n"
	_, err := m.try(file, importer.Options{})
	unknown, isUnknown := errors.AsType[importer.UnknownNames](err)
	require.True(t, isUnknown, err)
	require.Len(t, unknown, 5)
	for _, line := range []string{`"Closed" at line 2 and 1 more: perhaps "Done"`, `"QA" at line 4`, `"Jo Bloggs" at line 2 and 1 more`, `"Al" at line 4`, `"P1"`, `--map "FROM=TO"`} {
		assert.Equal(t, 1, strings.Count(m.refuses(file), line), line)
	}
	assert.Contains(t, m.refuses(file, "QA=Testing"), `"QA" at line 4, which --map makes "Testing"`)

	result := m.add(file, "closed=done", "status:*=Backlog", "Jo Bloggs=zoë müller", "person:*=", "P1=high")
	assert.Equal(t, []string{"A | Done | high | @Zoë Müller", "B | Done | @Sam Chen+Zoë Müller", "C | Backlog", "D | ?Designer"}, m.tasks())
	assert.Equal(t, []string{`Took "Sam" to mean "Sam Chen".`}, result.Notes)
}

func TestMappingHeaders(t *testing.T) {
	m := newTeam(t)
	const file = "Name,Was,Wann,Dauer (min),Preis,Status\nJo,Backen,2027-02-01,90,\"2,5\",Offen\n"
	result := m.add(file, "Was=title", "Wann = Due date", "Dauer (min)=estimate", "preis=cost", "Status=")
	assert.Equal(t, []string{"Backen | due 2027-02-01 | 1 h 30 m | Cost=2.5"}, m.tasks())
	assert.Equal(t, []string{"Name", "Status"}, result.Unused)

	assert.Contains(t, m.refuses(file, "Wan=due"), `--map "Wan=due" fits nothing`)
	assert.Contains(t, m.refuses(file, "Wann=when"), "After a header goes title")
	assert.Contains(t, m.refuses(file, "Wann"), "is not FROM=TO")
	assert.Contains(t, m.refuses("Was,Wann\nBacken,"), `--map "HEADER=title"`)
}

func TestEveryFaultIsReportedAtOnce(t *testing.T) {
	message := newTeam(t).refuses(`ID;Title;Due;Estimate;Cost;Parent;Blocked by;Size;Status
1;Fine
2;Late;03/04/2027
3;Long;;a week
4;;2027-01-01
5;Dear;;;1.234
6;Orphan;;;;AQ-99
7;Chicken;;;;;8
8;Egg;;;;;7
1;Twin
9;Odd;;;;;;Medium;QA
10;Wide;;;;;;;;surplus
11;Fine
12;Which;;;;Fine
`)
	for _, want := range []string{
		"line 3: Due", "line 4: Estimate", "line 5: the title is empty", `line 6: Cost: "1.234" is ambiguous`, "line 7: ", "cycle",
		`line 10: its id "1" is also that of line 2`, `line 11: `, `"QA" at line 11`, "line 12: it has more cells", "line 14: several tasks have the title",
	} {
		assert.Contains(t, message, want)
	}
}

func TestAFileThatCannotBeRead(t *testing.T) {
	m := newTeam(t)
	for text, want := range map[string]string{
		"":                                   "has no tasks",
		"Title,Due\n":                        "has no tasks",
		"[]":                                 "has no tasks",
		"Title\nCaf\xe9\n":                   "line 2 is not UTF-8",
		"Title,Tags\nA,x\n\"B,y\nC,z\n":      "line 3: a cell begins with a quote",
		"Title,Tags\n\"Big\" job,y\nC,z\n":   "line 2: a cell begins with a quote",
		"[{\"title\":\"A\"},\n{\"title\":}]": "line 2 is not JSON",
		`[{"title":"A"},"B"]`:                "tasks[1]: it is not an object",
		`[{"headline":"A"}]`:                 `no task has a "title"`,
		"ID,Type,Status\n1,Task,Todo\n2,Bug,Done":                                "no header names the titles",
		"Nr,Art\n1,Task\n2,Bug":                                                  "no header names the titles",
		"Title,Tags,Notes\n\"Big\" job,\"y\",z\n":                                "line 2: a cell begins with a quote",
		"Title,Tags\nA,x\nTags,Title\ny,B":                                       "line 3 is a header with other columns",
		"Title\tEstimate\tCost\nA\t1,5\t1.234":                                   `"1.234" is ambiguous`,
		"Title,Estimate\nA,\"1,125\"":                                            `"1,125" is ambiguous`,
		"Title,Estimate\nA,2 days":                                               `"2 days" is not a duration`,
		`{"format":1,"exported":"2027-01-01T00:00:00Z","tasks":[{"title":"A"}]}`: "board import",
		"Title,Due,Due\nA,today,tomorrow":                                        "two values",
	} {
		assert.Contains(t, m.refuses(text), want, text)
	}
}

func TestLimits(t *testing.T) {
	m := newTeam(t)
	const over = importer.MaxRows + 1
	for _, text := range []string{"Title\n" + strings.Repeat("A\n", over), strings.Repeat("- A\n", over), "[" + strings.Repeat("{},", over) + "{}]"} {
		assert.Contains(t, m.refuses(text), "more than 100,000 rows")
	}
	file := ok(os.Create(filepath.Join(t.TempDir(), "large.csv")))(t)
	defer file.Close()
	require.NoError(t, file.Truncate(importer.MaxBytes+1))
	_, err := importer.Import(t.Context(), m.Editor, "AQ", file, importer.Options{})
	require.ErrorContains(t, err, "larger than 256 MiB")
	assert.Zero(t, ok(file.Seek(0, 1))(t), "it is refused unread")
}

func TestImportingAgainAddsOnlyWhatIsNew(t *testing.T) {
	created := func(r importer.Result) int { return r.Batch.Count(taskqueue.RowDone) }
	t.Run("by title", func(t *testing.T) {
		m := newTeam(t)
		m.add("- A\n  - Test\n- B\n  - Test\n- Same\n- Same")
		assert.Equal(t, 3, created(m.add("- C\n- B\n  - Test\n  - More\n- a\n  - Test\n- Same\n- Same\n- Same")))
		assert.Equal(t, []string{"A", "B", "C", "More | in B", "Same", "Same", "Same", "Test | in A", "Test | in B"}, m.tasks())
	})
	t.Run("by id", func(t *testing.T) {
		m := newTeam(t)
		m.add("id,title\n1,A\n2,B")
		assert.Equal(t, 1, created(m.add("id,title,blocked by\n3,C,2\n2,B renamed\n1,A")))
		assert.Equal(t, 2, created(m.add("id,title\n1,X\n2,Y")), "another file has ids of its own")
		assert.Equal(t, 0, created(m.add("id,title\n1,X\n2,Y")))
		assert.Equal(t, []string{"A", "B", "C | after B", "X", "Y"}, m.tasks())
	})
	t.Run("with the rows numbered afresh", func(t *testing.T) {
		m := newTeam(t)
		m.add("id,title\n1,A\n2,B\n3,C\n4,D")
		const grown = "id,title,blocked by\n1,A\n2,B\n3,X,2\n4,C,3\n5,D"
		result := m.add(grown)
		assert.Equal(t, []string{"These rows had other ids in an earlier import, and were known by their titles: line 5, line 6."}, result.Notes)
		assert.Equal(t, 0, created(m.add(grown)))
		assert.Equal(t, 1, created(m.add("id,title\n1,Y\n2,A\n3,B\n4,X\n5,C\n6,D")))
		assert.Equal(t, 1, created(m.add("id,title\n1,A\n2,Z\n3,D")))
		assert.Equal(t, []string{"A", "B", "C | after X", "D", "X | after B", "Y", "Z"}, m.tasks())
	})
	t.Run("once it has gained ids", func(t *testing.T) {
		m := newTeam(t)
		m.add("title\nA\nB")
		m.add("id,title,blocked by\n1,A\n2,B\n3,C,2")
		assert.Equal(t, []string{"A", "B", "C | after B"}, m.tasks())
	})
	t.Run("saying what it assumed", func(t *testing.T) {
		m := newTeam(t)
		m.add("id,title\n1,A\n2,B")
		assert.Contains(t, fmt.Sprint(m.add("id,title\n1,A\n2,Other").Notes), `taken to be that task: line 3 for "B"`)
		assert.Contains(t, fmt.Sprint(m.add("id,title\n1,X\n2,Y").Notes), "counts as another file")
	})
	t.Run("an export in parts", func(t *testing.T) {
		m := newTeam(t)
		m.add("Summary,Issue key\nEpic,J-1")
		assert.Equal(t, 1, created(m.add("Summary,Issue key,Parent key\nStory,J-2,J-1")))
		assert.Equal(t, 0, created(m.add("Summary,Issue key\nRenamed,J-1")))
		assert.Equal(t, []string{"Epic", "Story | in Epic"}, m.tasks())
	})
	t.Run("the list's own listing", func(t *testing.T) {
		m := newTeam(t)
		ok(m.Create(t.Context(), "AQ", plan.Task{Title: "A"}))(t)
		ok(m.Create(t.Context(), "AQ", plan.Task{Title: "B"}))(t)
		const header = "key,title,state,priority,assignees,parent\n"
		assert.Equal(t, 1, created(m.add(header+"AQ-1,A,Todo,-,-,-\n,New,,,,AQ-2")))
		assert.Equal(t, 2, created(m.add(header+"AQ-1,Elsewhere,Todo,-,-,-\nAQ-5,Child,Todo,-,-,AQ-2")), "another board has the same keys")
		assert.Equal(t, []string{"A", "B", "Child", "Elsewhere", "New | in B"}, m.tasks())
	})
	t.Run("the list's own listing, again and again", func(t *testing.T) {
		m := newTeam(t)
		for _, title := range []string{"A", "B"} {
			ok(m.Create(t.Context(), "AQ", plan.Task{Title: title}))(t)
		}
		const grown = "key,title,state,priority,assignees,parent\nAQ-1,A\nAQ-2,B\nAQ-3,C\nnew1,D"
		assert.Equal(t, 2, created(m.add(grown)))
		assert.Equal(t, 0, created(m.add(grown)))
		next := ok(m.admin.AddList(t.Context(), sqlboard.NewList{Name: "Next"}))(t)
		ok(m.Board.(taskqueue.Batcher).UpdateTasks(t.Context(), taskqueue.UpdateBatch{Tasks: []string{"AQ-2"}, MoveTo: next.ID}))(t)
		assert.Equal(t, 0, created(m.add(grown)), "B has moved")
		assert.Contains(t, m.refuses(grown+"\nnew2,E,,,,AQ-2"), "its parent NEX-1 is in another")
		assert.Equal(t, []string{"A", "B", "C", "D"}, m.tasks())
	})
}

func TestCustomFieldsAsPeopleFillThem(t *testing.T) {
	m := newTeam(t)
	m.add("Title,Signed off,Ships on,Areas,Areas,custom_fields\nA,x,25 Mar 2027,API; Web\nB,FALSE,TBD,Web,API,\"Cost: 7\nSize: small\"")
	assert.Equal(t, []string{"A | Signed off=true | Ships on=2027-03-25 | Areas=API+Web", "B | Cost=7 | Signed off=false | Size=Small | Areas=API+Web"}, m.tasks())
}

// fuzz checks that whatever a reader accepts, it has given each task a name of its own.
func fuzz(f *testing.F, name string, samples ...string) {
	m := newTeam(f)
	for _, file := range samples {
		f.Add(sample(f, file))
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := team{t, m.admin, m.Editor}.try(text, importer.Options{Name: name, DryRun: true})
		if err != nil {
			require.ErrorIs(t, err, taskqueue.ErrInvalid)
			return
		}
		require.Len(t, result.Batch.Rows, len(result.Tasks))
		seen := map[string]bool{}
		for _, task := range result.Tasks {
			require.NotEmpty(t, strings.TrimSpace(task.Title))
			require.False(t, seen[task.Identity], fmt.Sprint(task))
			seen[task.Identity] = true
		}
	})
}

func FuzzTable(f *testing.F) {
	fuzz(f, "tasks.csv", "plain.csv", "clickup.csv", "jira.csv", "jira-french.csv", "linear.csv")
}
func FuzzOutline(f *testing.F) { fuzz(f, "plan.md", "outline.md") }
func FuzzJSON(f *testing.F)    { fuzz(f, "tasks.json", "tasks.json") }
