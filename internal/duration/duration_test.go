package duration

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for _, text := range []string{"1.5", "1.5h", "1h 30m", "1H30M", " 90m ", "1 h 30 m", "1:30", "1 hour 30 minutes", "5400s"} {
		got, err := Parse(text, time.Hour)
		require.NoError(t, err, text)
		require.Equal(t, 90*time.Minute, got, text)
	}
	got, err := Parse("5400000", time.Millisecond)
	require.NoError(t, err)
	require.Equal(t, "1 h 30 m", Format(got))

	for _, text := range []string{"", "soon", "-1h", "1d", "1h 30", "30m 1h", "1h 1h", "1,5", "1 2", "1:75", "1e9", "99999999999999h"} {
		_, err := Parse(text, time.Hour)
		require.ErrorContains(t, err, `"1h 30m"`, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1h 30m", "1:30", ".5", "0", "12 ms"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text, time.Hour)
		if err != nil {
			return
		}
		again, err := Parse(Format(d), time.Hour)
		require.NoError(t, err)
		require.Equal(t, d, again)
	})
}

func TestBareMillisecondsUnderASecondAreRefused(t *testing.T) {
	for _, text := range []string{"0.5", "1.5", "90", "999.9"} {
		_, err := Parse(text, time.Millisecond)
		require.ErrorContains(t, err, `"`+text+`h"`)
	}
	for text, want := range map[string]time.Duration{"0": 0, "1000": time.Second, "90ms": 90 * time.Millisecond} {
		got, err := Parse(text, time.Millisecond)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}
