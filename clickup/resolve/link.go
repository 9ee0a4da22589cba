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
	doc, page     string
	channel       string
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
	found, rest := link{workspace: parts[0]}, parts[1:]
	switch {
	case len(rest) < 3:
	case rest[1] == "h" && (rest[0] == "d" || rest[0] == "p"): // a shared doc: d/h/DOC/HASH/PAGE
		found.doc, found.page = rest[2], segment(rest, 4)
	case rest[1] == "h": // a shared view: b/h/VIEW/HASH
		found.setView([]string{rest[0], rest[2]})
	case rest[0] == "v" && rest[2] == "t" && segment(rest, 3) == found.workspace: // the Everything view: v/l/t/WORKSPACE
		if number := map[string]string{"l": "1", "b": "2"}[rest[1]]; number != "" {
			found.view = everythingType + "-" + found.workspace + "-" + number
		}
	case rest[0] == "v":
		found.setView(rest[1:])
	}
	if at := slices.IndexFunc(rest, func(part string) bool { return part == "dc" || part == "docs" }); at >= 0 {
		found.doc, found.page = segment(rest, at+1), segment(rest, at+2)
	}
	if at := slices.IndexFunc(rest, func(part string) bool { return part == "r" || part == "cn" }); at >= 0 {
		found.channel = segment(rest, at+1)
	}
	return found, true
}

// everythingType is the number by which ClickUp says that a view belongs to the whole workspace.
const everythingType = "7"

// segment returns parts[i], or "" if there is none.
func segment(parts []string, i int) string {
	if i >= len(parts) {
		return ""
	}
	return parts[i]
}

// setView reads a view's type and what follows it.
func (l *link) setView(parts []string) {
	l.kind, l.id = viewTarget(parts)
	if l.kind == viewKind || l.kind != "" && strings.Contains(parts[1], "-") {
		l.view = parts[1]
	}
}

// LinkedWorkspace returns the id of the workspace that a ClickUp URL names, or "" if text names none.
// Pass it to [Resolver.In], since it may not be the default one.
func LinkedWorkspace(text string) string {
	link, _ := parseLink(strings.TrimSpace(text))
	return link.workspace
}

// LinkedTask returns the id, or the custom id, of the task that text is the URL of. It is "" for any other text.
func LinkedTask(text string) string {
	link, _ := parseLink(strings.TrimSpace(text))
	if link.kind != taskKind || len(strings.Fields(text)) > 1 {
		return ""
	}
	return link.id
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
