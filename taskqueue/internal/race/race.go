// Package race lets a long test do less under the race detector, where it runs ten times slower.
package race

import (
	"runtime/debug"
	"slices"
)

// Enabled reports whether the program was built with -race.
func Enabled() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
