package servecmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
)

type filterArgs struct {
	Profile       *string  `json:"profile" help:"all (the default), read, or safe: all but destructive tools"`
	ReadOnly      bool     `json:"read_only" help:"The same as --profile read"`
	Groups        []string `json:"groups" help:"Only these groups"`
	ExcludeGroups []string `json:"exclude_groups" help:"Not these groups"`
	Tools         []string `json:"tools" help:"Only these tools"`
	ExcludeTools  []string `json:"exclude_tools" help:"Not these tools"`
}

// filter returns what the flags say. An empty one is refused: it is more likely an unset variable than a wish for full access.
func (f filterArgs) filter() (mcp.Filter, error) {
	filter := mcp.Filter{
		ReadOnly: f.ReadOnly,
		Groups:   splitCommas(f.Groups), ExcludeGroups: splitCommas(f.ExcludeGroups),
		Tools: splitCommas(f.Tools), ExcludeTools: splitCommas(f.ExcludeTools),
	}
	if f.Profile != nil {
		if filter.Profile = strings.TrimSpace(*f.Profile); filter.Profile == "" {
			return filter, errors.New("--profile is empty: give read, safe or all")
		}
	}
	return filter, cmp.Or(
		refuseEmpty("--groups", filter.Groups), refuseEmpty("--exclude-groups", filter.ExcludeGroups),
		refuseEmpty("--tools", filter.Tools), refuseEmpty("--exclude-tools", filter.ExcludeTools),
	)
}

func refuseEmpty(flag string, names []string) error {
	if names != nil && len(names) == 0 {
		return fmt.Errorf("%s is empty: name at least one, or leave it out", flag)
	}
	return nil
}

// filterOrEnv lets each flag replace its own variable.
func (f filterArgs) filterOrEnv(a *app.App) (mcp.Filter, error) {
	flags, err := f.filter()
	warnOfEmptyVariables(a)
	return mcp.Filter{
		Profile:       cmp.Or(flags.Profile, a.Getenv("CLICKUP_MCP_PROFILE")),
		ReadOnly:      flags.ReadOnly || readOnlyVariable(a),
		Groups:        listSetting(a, flags.Groups, "CLICKUP_MCP_GROUPS"),
		ExcludeGroups: listSetting(a, flags.ExcludeGroups, "CLICKUP_MCP_EXCLUDE_GROUPS"),
		Tools:         listSetting(a, flags.Tools, "CLICKUP_MCP_TOOLS"),
		ExcludeTools:  listSetting(a, flags.ExcludeTools, "CLICKUP_MCP_EXCLUDE_TOOLS"),
	}, err
}

// warnOfEmptyVariables does not refuse them, since clickup-cli takes them as unset, and its host configs must keep working.
func warnOfEmptyVariables(a *app.App) {
	for _, name := range []string{"PROFILE", "READ_ONLY", "EXCLUDE_GROUPS", "EXCLUDE_TOOLS", "TOOLSET"} {
		if value, set := a.LookupEnv("CLICKUP_MCP_" + name); set && strings.Trim(value, " ,") == "" {
			a.Notef("Warning: CLICKUP_MCP_%s is set but empty, so it takes no tool away. Give it a value, or unset it.", name)
		}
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
