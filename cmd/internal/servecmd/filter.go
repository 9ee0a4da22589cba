package servecmd

import (
	"cmp"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
)

type filterArgs struct {
	Profile       string   `json:"profile" help:"all (the default), read, or safe: all but destructive tools"`
	ReadOnly      bool     `json:"read_only" help:"The same as --profile read"`
	Groups        []string `json:"groups" help:"Only these groups"`
	ExcludeGroups []string `json:"exclude_groups" help:"Not these groups"`
	Tools         []string `json:"tools" help:"Only these tools"`
	ExcludeTools  []string `json:"exclude_tools" help:"Not these tools"`
}

// filterOrEnv lets each flag replace its own variable.
func (f filterArgs) filterOrEnv(a *app.App) mcp.Filter {
	return mcp.Filter{
		Profile:       cmp.Or(f.Profile, a.Getenv("CLICKUP_MCP_PROFILE")),
		ReadOnly:      f.ReadOnly || readOnlyVariable(a),
		Groups:        listSetting(a, f.Groups, "CLICKUP_MCP_GROUPS"),
		ExcludeGroups: listSetting(a, f.ExcludeGroups, "CLICKUP_MCP_EXCLUDE_GROUPS"),
		Tools:         listSetting(a, f.Tools, "CLICKUP_MCP_TOOLS"),
		ExcludeTools:  listSetting(a, f.ExcludeTools, "CLICKUP_MCP_EXCLUDE_TOOLS"),
	}
}

// readOnlyVariable takes any case, since passing over TRUE would leave writes on.
func readOnlyVariable(a *app.App) bool {
	switch value := a.Getenv("CLICKUP_MCP_READ_ONLY"); strings.ToLower(value) {
	case "1", "true", "yes", "on":
		return true
	case "", "0", "false", "no", "off":
	default:
		a.Notef("Warning: CLICKUP_MCP_READ_ONLY is %q, which leaves writes on. To turn them off, set it to true.", value)
	}
	return false
}

func (f filterArgs) filter() mcp.Filter {
	f.Groups, f.ExcludeGroups = splitCommas(f.Groups), splitCommas(f.ExcludeGroups)
	f.Tools, f.ExcludeTools = splitCommas(f.Tools), splitCommas(f.ExcludeTools)
	return mcp.Filter(f)
}

// listSetting is nil if neither is set. A variable that is set to nothing is an empty list.
func listSetting(a *app.App, flag []string, variable string) []string {
	if value, set := a.LookupEnv(variable); set && flag == nil {
		flag = []string{value}
	}
	return splitCommas(flag)
}

func splitCommas(values []string) []string {
	if values == nil {
		return nil
	}
	items := []string{}
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
