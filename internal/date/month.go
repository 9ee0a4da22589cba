package date

import (
	"strings"
	"time"
)

// Month reads the English name of a month, or its first three letters or more, in any case.
func Month(name string) (time.Month, bool) {
	name = strings.ToLower(name)
	for month := time.January; month <= time.December && len(name) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return month, true
		}
	}
	return 0, false
}
