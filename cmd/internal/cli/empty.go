package cli

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// refuseEmptyFlags refuses an empty value for a global flag that says who acts, or on what. It
// most often comes from an unset shell variable, and the default would act as someone else, or elsewhere.
func refuseEmptyFlags(parsed *kong.Context) error {
	advice := map[string]string{
		"as":        "name a member, or leave it out to act as the owner",
		"backend":   "give clickup or board, or leave it out",
		"db":        "give a file or a postgres:// URL, or leave it out for the default database",
		"lists":     "name at least one list, or leave it out",
		"workspace": "name a workspace, or leave it out",
	}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil || advice[flag.Name] == "" {
			continue
		}
		value, _ := flag.Target.Interface().(string)
		if several, ok := flag.Target.Interface().([]string); ok {
			value = strings.Join(several, "")
		}
		if strings.TrimSpace(value) == "" {
			return fmt.Errorf("--%s is empty: %s", flag.Name, advice[flag.Name])
		}
	}
	return nil
}
