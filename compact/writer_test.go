package compact_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/compact"
)

var formats = []compact.Format{compact.Table, compact.JSON, compact.JSONCompact, compact.CSV, compact.Dense, compact.IDs}

func render(t testing.TB, opts compact.Options, rows ...string) string {
	t.Helper()
	var out strings.Builder
	w, err := compact.NewWriter(&out, opts)
	require.NoError(t, err)
	for _, r := range rows {
		require.NoError(t, w.Write(row(r)))
	}
	require.NoError(t, w.Close())
	return out.String()
}

func TestFormats(t *testing.T) {
	rows := []string{`{"id": 1, "name": "日本語", "kind": "a"}`, `{"id": "22", "name": "<b>, c", "kind": "a", "key": "K"}`}
	fields := []string{"id", "name", "kind", "due", "key?", "never?"}
	for _, c := range []struct {
		opts       compact.Options
		want, none string
	}{
		{compact.Options{}, "id  name    kind  due  key\n1   日本語  a     -    -\n22  <b>, c  a     -    K\n", "id  name  kind  due\n"},
		{compact.Options{NoHeader: true}, "1   日本語  a  -  -  -\n22  <b>, c  a  -  K  -\n", ""},
		{compact.Options{Format: compact.CSV}, "id,name,kind,due,key,never\n1,日本語,a,-,-,-\n22,\"<b>, c\",a,-,K,-\n", "id,name,kind,due,key,never\n"},
		{compact.Options{Format: compact.CSV, NoHeader: true}, "1,日本語,a,-,-,-\n22,\"<b>, c\",a,-,K,-\n", ""},
		{compact.Options{Format: compact.Dense}, "kind: a\nid\tname\tkey\n1\t日本語\t-\n22\t<b>, c\tK\n", "id\tname\tkind\tdue\n"},
		{compact.Options{Format: compact.IDs}, "1\n22\n", ""},
		{compact.Options{Format: compact.JSON, Minify: true}, `[{"id":1,"name":"日本語","kind":"a"},{"id":"22","name":"<b>, c","kind":"a","key":"K"}]` + "\n", "[]\n"},
		{
			compact.Options{Format: compact.JSONCompact, Minify: true},
			`[{"id":"1","name":"日本語","kind":"a","due":"-"},{"id":"22","name":"<b>, c","kind":"a","due":"-","key":"K"}]` + "\n", "[]\n",
		},
	} {
		c.opts.Fields = fields
		assert.Equal(t, c.want, render(t, c.opts, rows...))
		assert.Equal(t, c.none, render(t, c.opts))
	}
	assert.Equal(t, "[\n  {\n    \"a\": 1\n  },\n  {}\n]\n", render(t, compact.Options{Format: compact.JSON}, `{"a":1} `, `{}`))
	assert.Equal(t, "b  a\n1  2\n", render(t, compact.Options{}, `{"b": 1, "a": 2}`))
	_, err := compact.NewWriter(io.Discard, compact.Options{Format: "yaml"})
	assert.ErrorContains(t, err, "choose from: table, json")
}

func TestTablesFitWithoutLosingText(t *testing.T) {
	const id = "0123456789abcdef0123"
	rows := []string{
		`{"id": "` + id + `", "name": "a name of several words and averyveryverylongwordindeed", "who": "日本語の長い名前です"}`,
		`{"id": "2", "name": "two\nlines", "who": "👩‍💻"}`,
	}
	sorted := func(text string) map[rune]int {
		counts := map[rune]int{}
		for _, r := range strings.Join(strings.Fields(strings.NewReplacer("id", "", "name", "", "who", "").Replace(text)), "") {
			counts[r]++
		}
		return counts
	}
	whole := render(t, compact.Options{}, rows...)
	require.Contains(t, whole, "a name of several words and averyveryverylongwordindeed")
	for width := 26; width < 110; width++ {
		got := render(t, compact.Options{Width: width}, rows...)
		require.Contains(t, got, id)
		require.Equal(t, sorted(whole), sorted(got), got)
		for line := range strings.Lines(got) {
			require.LessOrEqual(t, (&runewidth.Condition{}).StringWidth(line), width, got)
		}
	}
}

func TestOneLongRecordIsWrittenAsLines(t *testing.T) {
	require.Equal(t, "id    1\ntext  one\n\n        two\n", render(t, compact.Options{}, `{"id": 1, "text": "one\r\n\r\n  two\n"}`))
	require.Equal(t, "id    1\ntext  one two three\n      four\n", render(t, compact.Options{Width: 20}, `{"id": 1, "text": "one two three four"}`))
}

func TestCSVGuardsFormulas(t *testing.T) {
	for cell, guarded := range map[string]bool{
		"=1+1": true, "+A1": true, "-2+3": true, "@SUM(A1)": true, " =1": true, "\t=1": true, "-.": true,
		"-": false, "-12": false, "+1.5": false, "a=b": false, "": false,
	} {
		got, err := csv.NewReader(strings.NewReader(render(t, compact.Options{Format: compact.CSV}, fmt.Sprintf(`{"a": %q}`, cell)))).ReadAll()
		require.NoError(t, err)
		if guarded {
			cell = "'" + cell
		}
		require.Equal(t, [][]string{{"a"}, {cell}}, got)
	}
}

// randomRows returns awkward cells, under the keys c0, c1 and so on.
func randomRows(random *rand.Rand, pieces ...string) (cells [][]string, rows []string) {
	columns := 1 + random.IntN(4)
	for range 1 + random.IntN(4) {
		line, object := make([]string, columns), map[string]string{}
		for c := range line {
			for range random.IntN(4) {
				line[c] += pieces[random.IntN(len(pieces))]
			}
			if len(cells) > 0 && random.IntN(2) == 0 {
				line[c] = cells[0][c]
			}
			object["c"+strconv.Itoa(c)] = line[c]
		}
		text, _ := json.Marshal(object)
		cells, rows = append(cells, line), append(rows, string(text))
	}
	return cells, rows
}

func TestCSVParsesBackToItsCells(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		want, rows := randomRows(random, "a", "é", ",", `"`, "\n", "\t", " ", ";", "=", "-", "+", "@", "1", `\`)
		got, err := csv.NewReader(strings.NewReader(render(t, compact.Options{Format: compact.CSV, NoHeader: true}, rows...))).ReadAll()
		require.NoError(t, err)
		for _, line := range got {
			for c := range line {
				line[c] = strings.TrimPrefix(line[c], "'")
			}
		}
		require.Equal(t, want, got)
	}
}

func TestDenseHoldsEveryFact(t *testing.T) {
	unescape := func(cell string) (text string) {
		require.NoError(t, json.Unmarshal([]byte(`"`+strings.ReplaceAll(cell, `"`, `\"`)+`"`), &text))
		return text
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		want, rows := randomRows(random, "a", "n", `"`, "\n", "\r", "\t", ": ", `\`, "\x1b")
		lines := strings.Split(strings.TrimSuffix(render(t, compact.Options{Format: compact.Dense}, rows...), "\n"), "\n")
		facts := map[string]string{}
		for ; len(lines) > 0 && strings.Contains(lines[0], ": "); lines = lines[1:] {
			key, value, _ := strings.Cut(lines[0], ": ")
			facts[key] = unescape(value)
		}
		require.Len(t, want, max(len(lines)-1, 1))
		for r, cells := range want {
			if len(lines) > 0 {
				for c, key := range strings.Split(lines[0], "\t") {
					facts[key] = unescape(strings.Split(lines[r+1], "\t")[c])
				}
			}
			for c, cell := range cells {
				require.Equal(t, cell, facts["c"+strconv.Itoa(c)])
			}
		}
	}
}

func TestStreamingFormatsStopAtAClosedPipe(t *testing.T) {
	for _, format := range []compact.Format{compact.JSON, compact.JSONCompact, compact.CSV, compact.IDs} {
		reader, pipe := io.Pipe()
		require.NoError(t, reader.Close())
		w, err := compact.NewWriter(pipe, compact.Options{Format: format})
		for i := 0; i < 1000 && err == nil; i++ {
			err = w.Write(row(`{"id": "0123456789"}`))
		}
		require.ErrorIs(t, err, io.ErrClosedPipe, format)
		require.ErrorIs(t, w.Close(), io.ErrClosedPipe, format)
	}
}
