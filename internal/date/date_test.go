package date

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"
)

func zone(t testing.TB, name string) *time.Location {
	loc, err := time.LoadLocation(name)
	require.NoError(t, err)
	return loc
}

func TestParse(t *testing.T) {
	friday := time.Date(2027, 3, 12, 23, 30, 0, 0, zone(t, "America/New_York")) // clocks change on the 14th
	for text, want := range map[string]string{
		"2027-01-15": "2027-01-15", "2027/1/5": "2027-01-05", " Today ": "2027-03-12", "tomorrow": "2027-03-13",
		"friday": "2027-03-12", "Thurs": "2027-03-18", "+3d": "2027-03-15", "-1w": "2027-03-05",
		"2 days ago": "2027-03-10", "1 Hour ago": "2027-03-12 22:30",
		"+2h": "2027-03-13 01:30", "2027-01-15 09:30": "2027-01-15 09:30", "2027-01-15T09:30:00Z": "2027-01-15 04:30",
		"2027-01-15T09:30+01:00": "2027-01-15 03:30", "1800000000000": "2027-01-15 03:00",
	} {
		got, err := Parse(text, friday)
		require.NoError(t, err, text)
		layout := time.DateOnly
		if got.HasTime {
			layout += " 15:04"
		}
		require.Equal(t, want, got.Time.Format(layout), text)
	}
	for text, want := range map[string]string{
		"01/02/2027": "ambiguous", "1.2.27": "ambiguous", "1800000000": "multiply seconds", "2027-02-30": "not a date", "": "not a date",
	} {
		_, err := Parse(text, friday)
		require.ErrorContains(t, err, want, text)
	}
}

func TestADayWithoutMidnightKeepsItsBounds(t *testing.T) {
	day, err := Parse("2026-09-06", time.Now().In(zone(t, "America/Santiago")))
	require.NoError(t, err)
	require.Equal(t, "2026-09-06 01:00:00", day.Start().Format(time.DateTime))
	require.Equal(t, "2026-09-06 23:59:59", day.End().Format(time.DateTime))
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2027-01-15", "2027-01-15T09:30:00Z", "+3d", "fri", "1800000000000"} {
		f.Add(seed)
	}
	now := time.Date(2027, 4, 3, 12, 0, 0, 0, zone(f, "Pacific/Auckland"))
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := Parse(text, now); err == nil {
			require.False(t, v.Time.Before(v.Start()) || v.Time.After(v.End()))
		}
	})
}
