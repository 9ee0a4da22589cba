package bound

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	marker   = regexp.MustCompile(` \[text cut: \d+ more characters, read_rest (\S+)\]$`)
	listNote = regexp.MustCompile(`read_rest: "(\S+)"`)
)

// awkward is text with all that JSON or a dense cell escapes.
func awkward(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "%d \"é\"\t\\ 日本 <😀> \\\"\n", i)
	}
	return text.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	return value
}

func within(t *testing.T, limit Limit, text string, notes []string) {
	t.Helper()
	require.LessOrEqual(t, utf8.RuneCountInString(text+strings.Join(notes, "")), limit.Characters)
}

// readOn follows the markers from the first part of a text to its end.
func readOn(t *testing.T, limit Limit, result, part string) (whole string) {
	for {
		place := marker.FindStringSubmatch(part)
		if place == nil {
			return whole + part
		}
		whole += strings.TrimSuffix(part, place[0])
		text, notes, err := limit.Rest(result, place[1])
		require.NoError(t, err)
		within(t, limit, text, notes)
		part = decode[struct{ Text string }](t, text).Text
	}
}

func TestTheLongestTextIsCutFirstAndCanBeReadToItsEnd(t *testing.T) {
	limit, long, medium, id := Limit{Characters: 3000, Repeatable: true}, awkward(900), awkward(20), strings.Repeat("7", 400)
	result := fmt.Sprintf(`{"id":%q,"long":%s,"medium":%s,"n":9007199254740993}`, id, quote(long), quote(medium))
	text, notes := limit.Fit(result)
	within(t, limit, text, notes)
	assert.Greater(t, utf8.RuneCountInString(text), 2700, "the room is used")
	assert.Contains(t, text, `"n":9007199254740993`)
	got := decode[struct{ ID, Long, Medium string }](t, text)
	assert.Equal(t, id, got.ID)
	assert.Equal(t, medium, got.Medium)
	assert.Equal(t, long, readOn(t, limit, result, got.Long))

	_, _, err := limit.Rest(strings.Replace(result, "899", "998", 1), marker.FindStringSubmatch(got.Long)[1])
	assert.ErrorContains(t, err, "it has changed")
}

func TestAResultThatFitsIsLeftAlone(t *testing.T) {
	result := quote(strings.Repeat("日", 998))
	text, notes := Limit{Characters: 1000}.Fit(result)
	assert.Equal(t, result, text)
	assert.Empty(t, notes)
}

func TestALongListLosesItsLastItemsAndCanBeReadToItsEnd(t *testing.T) {
	type row struct{ ID string }
	var rows []row
	for i := range 1000 {
		rows = append(rows, row{fmt.Sprint(i)})
	}
	encoded, err := json.Marshal(rows)
	require.NoError(t, err)
	limit, result := Limit{Characters: 2000, Repeatable: true}, `{"pages":`+string(encoded)+`,"next_cursor":"c"}`

	text, notes := limit.Fit(result)
	within(t, limit, text, notes)
	assert.Contains(t, text, `"next_cursor":"c"`)
	shifted := strings.Replace(result, `[`, `[{"ID":"new"},`, 1)
	_, _, err = limit.Rest(shifted, listNote.FindStringSubmatch(notes[0])[1])
	require.ErrorContains(t, err, "it has changed")

	got := decode[struct{ Pages []row }](t, text).Pages
	for len(notes) > 0 {
		text, notes, err = limit.Rest(result, listNote.FindStringSubmatch(notes[0])[1])
		require.NoError(t, err)
		within(t, limit, text, notes)
		got = append(got, decode[[]row](t, text)...)
	}
	assert.Equal(t, rows, got)
}

func TestDenseRowsStayDense(t *testing.T) {
	limit, long := Limit{Characters: 1500, Repeatable: true}, awkward(300)
	result := "id\ttext\n1\t" + escapeCell(long) + "\n2\tshort\npagination: {}"
	text, notes := limit.Fit(result)
	within(t, limit, text, notes)
	lines := strings.Split(text, "\n")
	require.Len(t, lines, 4)
	assert.Equal(t, []string{"2\tshort", "pagination: {}"}, lines[2:])
	assert.Equal(t, long, readOn(t, limit, result, unescapeCell(strings.TrimPrefix(lines[1], "1\t"))))
}

func TestAnObjectOfVeryManyKeysIsReadAsOneText(t *testing.T) {
	object := map[string]int{}
	for i := range 500 {
		object[fmt.Sprint("key", i)] = i
	}
	encoded, err := json.Marshal(object)
	require.NoError(t, err)
	limit := Limit{Characters: 600, Repeatable: true}
	text, notes := limit.Fit(string(encoded))
	within(t, limit, text, notes)
	assert.Equal(t, string(encoded), readOn(t, limit, string(encoded), decode[struct{ Text string }](t, text).Text))
}

func TestRestRefusesAPlaceThatItDidNotGive(t *testing.T) {
	for _, place := range []string{"more", "-5", "abc-", "abc--1", "abc-1", refOf("list ") + "-3"} {
		_, _, err := Limit{Characters: 600}.Rest(`[1,2]`, place)
		assert.ErrorContains(t, err, RestArgument, place)
	}
}

func TestInlineDataGoesBackOnlyToItsCaller(t *testing.T) {
	var kept InlineData
	image, drawing := "data:image/png;base64,"+strings.Repeat("Ab+/", 500)+"==", "data:image/svg+xml;utf8,"+strings.Repeat("%3Cg%3E", 200)
	original := quote("metadata: x ![a](" + image + ") data:text/plain,small ![b](" + drawing + ")")
	shown, found := kept.LeaveOut("ada", original)
	require.True(t, found)
	assert.Regexp(t, `^"metadata: x !\[a\]\(\[inline data omitted: 2 KB, ref \w+\]\) data:text/plain,small !\[b\]\(\[inline [^]]+\]\)"$`, shown)

	restored, err := kept.PutBack("ada", shown, 1<<20)
	require.NoError(t, err)
	assert.Equal(t, original, restored)

	_, err = kept.PutBack("eve", shown, 1<<20)
	assert.ErrorContains(t, err, "nothing was written")
	_, err = kept.PutBack("ada", strings.ReplaceAll(shown, "]", `\\]`), 1<<20)
	assert.ErrorContains(t, err, "copy the placeholder exactly")
	_, err = kept.PutBack("ada", strings.Repeat(shown, 10), 10_000)
	assert.ErrorContains(t, err, "over the limit")
}

func TestTheOldestInlineDataIsForgotten(t *testing.T) {
	var kept InlineData
	for _, ref := range []string{"a", "b", "c"} {
		kept.keep(inlineKey{ref: ref}, strings.Repeat(ref, mostKept/2))
	}
	assert.Equal(t, []inlineKey{{ref: "b"}, {ref: "c"}}, kept.order)
	assert.Len(t, kept.urls, 2)
}

func FuzzFit(f *testing.F) {
	for _, seed := range []string{`[{"a":"b"}]`, "a\tb\n\\", `{"a":[[1],[2]]}`, "data:,"} {
		f.Add(seed, "abc-1")
	}
	f.Fuzz(func(t *testing.T, part, place string) {
		limit, result := Limit{Characters: 500, Repeatable: false}, "["+strings.Repeat(part+",", 200)+"0]"
		text, notes := limit.Fit(result)
		within(t, limit, text, notes)
		require.True(t, json.Valid([]byte(text)) || !json.Valid([]byte(result)))
		_, _, _ = limit.Rest(result, place)
		new(InlineData).LeaveOut("", result)
	})
}

func TestAListThatAWriteAnswersWithIsGivenNoPlaceToReadOn(t *testing.T) {
	_, notes := Limit{Characters: 500}.Fit("[" + strings.Repeat(`{"id":"1"},`, 200) + "0]")
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "do not repeat the call")
	assert.NotContains(t, notes[0], RestArgument)
}
