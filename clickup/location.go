package clickup

import (
	"cmp"
	"slices"
	"strings"
)

// Location is a place in ClickUp's hierarchy, for calls that work at several levels.
type Location struct {
	level string // as v2 paths spell it
	id    string
}

// InWorkspace is the top of a workspace.
func InWorkspace(id string) Location { return Location{"team", id} }

// InSpace is a space.
func InSpace(id string) Location { return Location{"space", id} }

// InFolder is a folder.
func InFolder(id string) Location { return Location{"folder", id} }

// InList is a list.
func InList(id string) Location { return Location{"list", id} }

// ID returns the id of the workspace, space, folder or list.
func (l Location) ID() string { return l.id }

// path is the template for a resource under l. It takes l's id.
func (l Location) path(resource string) string {
	return "/v2/" + l.level + "/{" + cmp.Or(l.level, "location") + "_id}/" + resource
}

func (l Location) mustBe(levels ...string) error {
	if !slices.Contains(levels, l.level) {
		return invalidf("the location must be a %s", strings.Join(levels, " or a "))
	}
	return nil
}

// Container is the list, folder or space that holds something.
type Container struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Hidden marks the stand-in folder of a list that is in no folder.
	Hidden bool `json:"hidden"`
	Access bool `json:"access"`
}

// Listing chooses which spaces, folders or lists to list.
type Listing struct {
	// Archived lists the archived ones in place of the live ones.
	Archived bool `url:"archived"`
}

// Parent is what a doc, a view or a channel belongs to.
type Parent struct {
	ID   string     `json:"id"`
	Type ParentType `json:"type"`
}

// ParentType is the level of a [Parent].
type ParentType int

// The levels.
const (
	ParentSpace      ParentType = 4
	ParentFolder     ParentType = 5
	ParentList       ParentType = 6
	ParentEverything ParentType = 7
	ParentWorkspace  ParentType = 12
)
