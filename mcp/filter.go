package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// The profiles of a [Filter].
const (
	ProfileAll  = "all"
	ProfileRead = "read" // only tools that read
	ProfileSafe = "safe" // all but destructive tools
)

// Filter chooses tools. Each field narrows what the others leave, and none adds to it.
// A nil list is unset; an empty Groups or Tools leaves nothing. The zero value leaves all.
type Filter struct {
	Profile       string
	ReadOnly      bool // the same as ProfileRead
	Groups        []string
	ExcludeGroups []string
	Tools         []string
	ExcludeTools  []string
}

// Apply returns the tools that the filter leaves, in order. It is an error
// if the filter contradicts itself, names what is not among tools, or leaves nothing.
func (f Filter) Apply(tools []tool.Tool) ([]tool.Tool, error) {
	if err := f.check(tools); err != nil {
		return nil, err
	}
	left := slices.DeleteFunc(slices.Clone(tools), func(t tool.Tool) bool { return !f.allows(t) })
	if len(left) == 0 {
		return nil, fmt.Errorf("the filter leaves no tools (%s): each of its parts narrows the others, so remove one", f.describe())
	}
	return left, nil
}

func (f Filter) check(tools []tool.Tool) error {
	if f.ReadOnly && f.Profile != "" && f.Profile != ProfileRead {
		return fmt.Errorf("--read-only conflicts with the profile %q: give one of them", f.Profile)
	}
	if !slices.Contains([]string{ProfileAll, ProfileRead, ProfileSafe}, f.profile()) {
		return fmt.Errorf("unknown profile %q; the profiles are: all, read, safe", f.Profile)
	}
	if len(tools) == 0 {
		return errors.New("there are no tools to serve")
	}
	var groups, names []string
	for _, t := range tools {
		if names = append(names, t.Name); !slices.Contains(groups, t.Group) {
			groups = append(groups, t.Group)
		}
	}
	for _, group := range slices.Concat(f.Groups, f.ExcludeGroups) {
		if !slices.Contains(groups, group) {
			return fmt.Errorf("unknown group %q; the groups are: %s", group, strings.Join(groups, ", "))
		}
	}
	for _, name := range slices.Concat(f.Tools, f.ExcludeTools) {
		if slices.Contains(names, name) {
			continue
		}
		if nearest, ok := match.Closest(name, names); ok {
			return fmt.Errorf("unknown tool %q; did you mean %q?", name, nearest)
		}
		return fmt.Errorf("unknown tool %q: give a tool's whole name, such as %s", name, names[0])
	}
	for _, name := range f.Tools {
		if t := tools[slices.Index(names, name)]; !f.allowsClass(t.Class) {
			return fmt.Errorf("the profile %q excludes %s, which is a %s tool: --tools narrows a profile and never adds to it", f.profile(), name, t.Class)
		}
	}
	return nil
}

func (f Filter) profile() string {
	if f.ReadOnly {
		return ProfileRead
	}
	return cmp.Or(f.Profile, ProfileAll)
}

// allowsClass allows nothing to an unknown profile, since a caller's filter is not checked first.
func (f Filter) allowsClass(class tool.Class) bool {
	switch f.profile() {
	case ProfileAll:
		return true
	case ProfileSafe:
		return class == tool.Read || class == tool.Write
	case ProfileRead:
		return class == tool.Read
	}
	return false
}

func (f Filter) allowsGroup(group string) bool {
	return (f.Groups == nil || slices.Contains(f.Groups, group)) && !slices.Contains(f.ExcludeGroups, group)
}

func (f Filter) allows(t tool.Tool) bool {
	return f.allowsClass(t.Class) &&
		f.allowsGroup(t.Group) &&
		(f.Tools == nil || slices.Contains(f.Tools, t.Name)) && !slices.Contains(f.ExcludeTools, t.Name)
}

func (f Filter) describe() string {
	text := "profile=" + f.profile()
	if f.Groups != nil {
		text += ", groups=[" + strings.Join(f.Groups, ",") + "]"
	}
	if f.ExcludeGroups != nil {
		text += ", exclude-groups=[" + strings.Join(f.ExcludeGroups, ",") + "]"
	}
	return text
}
