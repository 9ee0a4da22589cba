package workcmd

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
)

func TestACommandGetsNoSecretUnderAnyName(t *testing.T) {
	const database = "postgres://ada:hunter2@localhost/crew"
	a := app.New(app.Process{Environ: []string{
		"CLICKUP_TOKEN=pk_1_FROMENV", "COPY=Bearer pk_1_FROMENV", "FLAG=pk_1_FROMFLAG",
		"CLICKUP_DB=" + database, "DATABASE_URL=" + database, "PGPASSWORD=hunter2", "EDITOR=ed",
	}})
	a.Settings = app.Settings{Token: "pk_1_FROMFLAG", DB: database}
	require.Equal(t, []string{"EDITOR=ed"}, childEnv(a))
}

func TestACommandsOutputBecomesSafeLines(t *testing.T) {
	transcribe := func(output string) (shown, kept string) {
		var stdout strings.Builder
		screen := newScreen(app.New(app.Process{Stdout: &stdout, Stderr: io.Discard}), nil)
		s := &stream{transcript: &transcript{screen: screen, key: "AQ-1"}, to: screen.stdout}
		for _, b := range []byte(output) {
			_, err := s.Write([]byte{b})
			require.NoError(t, err)
		}
		s.flush()
		return stdout.String(), s.end()
	}

	shown, kept := transcribe("\x1b[32mone\x1b[0m\r\n50%\r100%\nno newline")
	require.Equal(t, "[AQ-1] one\n[AQ-1] 50%\n[AQ-1] 100%\n[AQ-1] no newline\n", shown)
	require.Equal(t, "one\n50%\n100%\nno newline", kept)

	shown, kept = transcribe("\x1b]0;title\a\x00\xff")
	require.NotRegexp(t, "[\x1b\a\x00]", shown+kept)
	require.True(t, utf8.ValidString(shown+kept))

	shown, kept = transcribe(strings.Repeat("€", longestLine/2))
	require.Equal(t, []int{2, longestLine / 2}, []int{strings.Count(shown, "\n"), strings.Count(shown, "€")})
	require.Regexp(t, "^…€+$", kept)
	require.InDelta(t, tailBytes, len(kept), 4)
}
