package match

import "strings"

// Closest returns the name that query is most likely a slip for, or false if none is near.
func Closest(query string, names []string) (string, bool) {
	near := Near(query, names, 1)
	if len(near) == 0 {
		return "", false
	}
	return near[0], true
}

// Near is [Nearest] without the names that bear no likeness to query.
func Near(query string, names []string, n int) []string {
	var near []string
	for _, name := range names {
		if alike(Fold(query), Fold(name)) {
			near = append(near, name)
		}
	}
	return Nearest(query, near, n)
}

// alike reports whether one name holds the other, or they differ by a few letters.
func alike(a, b string) bool {
	const shortestPart, mostSlips = 3, 4
	short, long := []rune(a), []rune(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) >= shortestPart && strings.Contains(string(long), string(short)) {
		return true
	}
	// Two swapped letters count as two slips, which a word of four letters must still allow.
	slips := min(len(long)/2, max(2, len(long)/4), mostSlips)
	return len(long)-len(short) <= slips && distance(short, long) <= slips
}
