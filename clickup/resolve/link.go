package resolve

import (
	"net/url"
	"slices"
	"strings"
)

// kind is a sort of thing with an id, as errors call it.
type kind string

const (
	spaceKind  kind = "space"
	folderKind kind = "folder"
	listKind   kind = "list"
	taskKind   kind = "task"
	viewKind   kind = "view"
)

// parentKind reads the number by which ClickUp says what a view belongs to.
func parentKind(number string) kind {
	return map[string]kind{"4": spaceKind, "5": folderKind, "6": listKind}[number]
}

// link is what a URL of ClickUp's app points at. Any part may be empty.
type link struct {
	kind          kind
	id, workspace string
	view          string // also for a default view, whose URL stands for its list, folder or space
}

// parseLink reports whether text is a URL of ClickUp's, with or without its scheme.
func parseLink(text string) (link, bool) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || !strings.HasSuffix(strings.ToLower(u.Hostname()), ".clickup.com") {
		return link{}, false
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	switch {
	case len(parts) == 2 && parts[0] == "t":
		return link{kind: taskKind, id: parts[1]}, true
	case len(parts) > 2 && parts[0] == "t" && isID(parts[1]):
		return link{kind: taskKind, id: parts[2], workspace: parts[1]}, true
	case len(parts) == 0 || !isID(parts[0]):
		return link{}, true
	}
	found := link{workspace: parts[0]}
	if len(parts) >= 4 && parts[1] == "v" {
		found.kind, found.id = viewTarget(parts[2:])
		if found.kind == viewKind || found.kind != "" && strings.Contains(parts[3], "-") {
			found.view = parts[3]
		}
	}
	return found, true
}

// viewTarget reads what follows /v/: "li/9", "o/f/9", "l/6-9-1" (a list's default view) or "b/abc-12" (a saved view).
func viewTarget(parts []string) (kind, string) {
	for i, part := range parts[:2] {
		if k := map[string]kind{"s": spaceKind, "f": folderKind, "li": listKind}[part]; k != "" && i+1 < len(parts) && isID(parts[i+1]) {
			return k, parts[i+1]
		}
	}
	if id := strings.Split(parts[1], "-"); len(id) == 3 && parentKind(id[0]) != "" && isID(id[1]) {
		return parentKind(id[0]), id[1]
	}
	if notViews := []string{"dc", "db", "cn"}; slices.Contains(notViews, parts[0]) || !isSlug(parts[1]) {
		return "", ""
	}
	return viewKind, parts[1]
}

// isSlug reports whether text is made of what the ids of tasks and views are made of.
func isSlug(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_'
	})
}
