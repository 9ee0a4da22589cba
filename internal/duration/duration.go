// Package duration reads and writes lengths of time as people type them.
package duration

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	clock = regexp.MustCompile(`^(\d+):([0-5]\d)$`)
	part  = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*`)
)

// Parse reads "1h 30m", "90 min", "1.5h" or "1:30". A bare number counts in units of bare.
// Days are refused, since a day of work has no agreed length. So is a bare number of
// milliseconds that is under a second, since whoever typed it meant minutes or hours.
func Parse(text string, bare time.Duration) (time.Duration, error) {
	invalid := fmt.Errorf(`%.200q is not a duration: use hours and minutes, as in "1h 30m", "90m" or "1.5h"`, text)
	rest := clock.ReplaceAllString(strings.ToLower(strings.Join(strings.Fields(text), " ")), "${1}h ${2}m")
	var total float64
	for previous := time.Duration(math.MaxInt64); ; {
		found := part.FindStringSubmatch(rest)
		if found == nil {
			return 0, invalid
		}
		rest = rest[len(found[0]):]
		size := unit(found[2])
		isBare := found[2] == "" && rest == "" && previous == math.MaxInt64
		if isBare {
			size = bare
		}
		count, err := strconv.ParseFloat(found[1], 64)
		total += count * float64(size)
		if err != nil || size == 0 || size >= previous || total > math.MaxInt64/2 {
			return 0, invalid
		}
		if isBare && bare == time.Millisecond && count > 0 && count < 1000 {
			return 0, fmt.Errorf(`%.20[1]s alone means %.20[1]s milliseconds here: give it a unit, as in "%.20[1]sh", "%.20[1]sm", "1h 30m" or "%.20[1]sms"`, found[1])
		}
		if rest == "" {
			return time.Duration(total).Round(time.Millisecond), nil
		}
		previous = size
	}
}

func unit(name string) time.Duration {
	switch name {
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "ms":
		return time.Millisecond
	}
	return 0
}

// Format writes d as "1 h 30 m", which Parse reads back.
func Format(d time.Duration) string {
	var parts []string
	for _, name := range []string{"h", "m", "s", "ms"} {
		if count := d / unit(name); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, name))
			d %= unit(name)
		}
	}
	if parts == nil {
		return "0 m"
	}
	return strings.Join(parts, " ")
}
