package clickuptest

import (
	"net/http"
	"net/url"
	"strings"
)

// A handler returns a value to send as JSON with status 200, or a response.
type handler func(*call) any

// routes maps patterns such as "GET /v2/task/{task}" to their handlers.
type routes map[string]handler

type route struct {
	method    string
	segments  []string
	wildcards int
	handle    handler
}

func allRoutes() []route {
	var all []route
	for _, resource := range []routes{
		authRoutes(), workspaceRoutes(), spaceRoutes(), folderRoutes(), listRoutes(),
		taskRoutes(), moveRoutes(), relationRoutes(), timeInStatusRoutes(), checklistRoutes(),
		commentRoutes(), tagRoutes(), fieldRoutes(), attachmentRoutes(), groupRoutes(),
		docRoutes(), channelRoutes(), messageRoutes(), goalRoutes(), viewRoutes(), webhookRoutes(),
		templateRoutes(), timeEntryRoutes(), memberRoutes(), sharingRoutes(), auditRoutes(),
	} {
		for pattern, handle := range resource {
			method, path, _ := strings.Cut(pattern, " ")
			all = append(all, route{method, strings.Split(path, "/"), strings.Count(path, "{"), handle})
		}
	}
	return all
}

// route finds the most literal pattern that fits, and fills c.params. http.ServeMux cannot do
// this: it rejects ClickUp's overlapping v3 patterns, and redirects unclean paths.
func (c *call) route() handler {
	segments := strings.Split(strings.TrimSuffix(c.path, "/"), "/") // ClickUp allows a slash at the end
	var best *route
	for i := range c.routes {
		r := &c.routes[i]
		if r.fits(c.method, segments) && (best == nil || r.wildcards < best.wildcards) {
			best = r
		}
	}
	if best == nil {
		fail(http.StatusNotFound, "APP_001", "Route not found")
	}
	c.params = map[string]string{}
	for i, segment := range best.segments {
		if strings.HasPrefix(segment, "{") {
			c.params[strings.Trim(segment, "{}")], _ = url.PathUnescape(segments[i]) // net/url escaped it
		}
	}
	return best.handle
}

func (r *route) fits(method string, segments []string) bool {
	if len(r.segments) != len(segments) || r.method != method {
		return false
	}
	for i, want := range r.segments {
		if want != segments[i] && (segments[i] == "" || !strings.HasPrefix(want, "{")) {
			return false
		}
	}
	return true
}
