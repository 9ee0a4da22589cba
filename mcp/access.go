package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// toolCaller is the caller as tools see them. Their access is checked again by asking the Authenticator once more.
func (h *handler) toolCaller(r *http.Request, caller Caller) tool.Caller {
	seen := tool.Caller{ID: cmp.Or(caller.ID, caller.Name), Recheck: func(ctx context.Context) error {
		_, err := h.authenticate(r.WithContext(ctx))
		switch {
		case err == nil, ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, ErrUnauthorized):
			return fmt.Errorf("%w: your token was revoked or expired during this call", ErrUnauthorized)
		}
		h.server.config.Logger.ErrorContext(ctx, "cannot authenticate", "error", err)
		return errors.New("your token could not be checked: try again")
	}}
	if bearer, ok := caller.Value.(token.Bearer); ok {
		seen.Grant = &bearer.Grant
	}
	return seen
}

// access is what decides the tools of an HTTP caller.
type access struct {
	own, granted Filter
	confined     bool // to some lists
}

// accessOf reads the grant itself, so that it holds even if an Authenticator does not copy its filter.
func accessOf(caller Caller, grant *token.Grant) access {
	if grant == nil {
		return access{own: caller.Filter}
	}
	return access{own: caller.Filter, granted: Filter(grant.Filter), confined: len(grant.ListIDs) > 0}
}

// hides reports whether the server's filter or the caller's leaves out a group.
func (s *Server) hides(ctx context.Context, group string) bool {
	var a access
	if client, ok := ctx.Value(peerKey{}).(*peer); ok && client.caller != nil {
		a = accessOf(*client.caller, tool.CallerOf(ctx).Grant)
	}
	return !s.config.Filter.allowsGroup(group) || !a.own.allowsGroup(group) || !a.granted.allowsGroup(group)
}

func (h *handler) catalogueFor(a access) *catalogue {
	c, _ := h.catalogues.get(fmt.Sprintf("%#v", a), func() (*catalogue, error) { return h.server.catalogueFor(a), nil })
	return c
}

// catalogueFor does not list the tools that could leave a confined caller's lists. A call of one is told why.
func (s *Server) catalogueFor(a access) *catalogue {
	allowed := slices.DeleteFunc(slices.Clone(s.offers), func(o *offer) bool {
		return o.tool.Admin || !a.own.allows(o.tool) || !a.granted.allows(o.tool)
	})
	leavesLists := func(o *offer) bool { return a.confined && !o.tool.KeepsToLists }
	c := s.newCatalogue(slices.DeleteFunc(slices.Clone(allowed), leavesLists))
	for _, o := range allowed {
		if leavesLists(o) {
			c.byName[o.tool.Name] = s.refuseOutsideLists(o.tool)
		}
	}
	return c
}

func (s *Server) refuseOutsideLists(t tool.Tool) *offer {
	return &offer{tool: t, run: func(ctx context.Context, _ json.RawMessage) (string, error) {
		s.logCall(ctx, t.Name, "denied", 0)
		return "", fmt.Errorf("this token is confined to some lists, and %s could reach beyond them: use one of the tools that are listed", t.Name)
	}}
}
