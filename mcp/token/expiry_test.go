package token_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
)

func TestParseExpiry(t *testing.T) {
	now := time.Date(2027, 1, 15, 9, 0, 0, 0, time.UTC)
	for text, want := range map[string]time.Time{
		"90d": now.AddDate(0, 0, 90), "+2 days": now.AddDate(0, 0, 2), "12h": now.Add(12 * time.Hour), " Never": {},
	} {
		got, err := token.ParseExpiry(text, now)
		require.NoError(t, err, text)
		require.Equal(t, want, got, text)
	}
	day, err := token.ParseExpiry("2027-06-30", now)
	require.NoError(t, err)
	require.WithinDuration(t, time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC), day, time.Second)

	for _, text := range []string{"", "90", "0d", "2020-01-01", "soon"} {
		_, err := token.ParseExpiry(text, now)
		require.ErrorContains(t, err, "such as 90d", text)
	}
}
