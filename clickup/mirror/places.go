package mirror

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
)

// A place is known by a key, since nothing says that a list and a folder cannot have one id.
func spaceKey(id string) string  { return "space:" + id }
func folderKey(id string) string { return "folder:" + id }
func listKey(id string) string   { return "list:" + id }

func idOf(key string) string {
	_, id, _ := strings.Cut(key, ":")
	return id
}

// These select the keys of the places that are in, or are, one of a JSON array; and of those that are in, or are, an archived one.
const (
	placesUnder    = `(SELECT place FROM lineage WHERE above` + among + `)`
	archivedPlaces = `(SELECT place FROM lineage JOIN places ON key = above WHERE archived)`
)

// place is a space, a folder or a list.
type place struct {
	key, name, parent string
	archived          bool
	tasks             int // as many as a list says that it has
}

func (c *change) putPlace(p place) {
	c.exec(`REPLACE INTO places VALUES (?, ?, ?, ?, ?)`, p.key, p.name, p.parent, p.archived, c.Pass)
}

// putPlacesOf stores what a task says of its list and folder, which may be new, or hidden from a guest's listings.
func (c *change) putPlacesOf(t clickup.Task) {
	const upsert = `INSERT INTO places VALUES (?1, ?2, ?3, false, ?4) ON CONFLICT DO UPDATE SET pass = ?4, name = iif(?2 = '', name, ?2)`
	parent := spaceKey(t.Space.ID)
	c.exec(upsert, parent, t.Space.Name, "", c.Pass)
	if t.Folder.ID != "" && !t.Folder.Hidden {
		c.exec(upsert, folderKey(t.Folder.ID), t.Folder.Name, parent, c.Pass)
		parent = folderKey(t.Folder.ID)
	}
	c.exec(upsert+`, parent = ?3`, listKey(t.List.ID), t.List.Name, parent, c.Pass)
}

// Places returns the spaces, folders and lists that are not archived, so that their names can be used while ClickUp is down.
func (m *Mirror) Places(ctx context.Context) ([]resolve.TreePlace, error) {
	var places []place
	err := m.use(ctx, func(f *file) (err error) {
		places, err = collect(ctx, f.reader, func(p *place) []any { return []any{&p.key, &p.name, &p.parent} },
			`SELECT key, name, parent FROM places WHERE name != '' AND key NOT IN `+archivedPlaces)
		return err
	})
	byKey := map[string]place{}
	for _, p := range places {
		byKey[p.key] = p
	}
	return each.Of(places, func(p place) resolve.TreePlace {
		const deepest = 3 // a space, a folder and a subfolder
		kind, id, _ := strings.Cut(p.key, ":")
		var in []string
		for above, ok := byKey[p.parent]; ok && len(in) < deepest; above, ok = byKey[above.parent] {
			in = slices.Insert(in, 0, above.name)
		}
		return resolve.TreePlace{Kind: kind, ID: id, Name: p.name, In: in}
	}), err
}

func (c *change) renamePlace(key, name string, archived bool) {
	c.exec(`UPDATE places SET name = ?, archived = ? WHERE key = ?`, name, archived, key)
}

// dropPlace removes a place that was deleted, with all that was in it.
func (c *change) dropPlace(key string) {
	keys := toJSON([]string{key})
	c.dropTasks(c.ids(`SELECT id FROM tasks WHERE list IN `+placesUnder, keys)...)
	c.dropDocs(c.ids(`SELECT id FROM docs WHERE place IN `+placesUnder, keys)...)
	c.exec(`DELETE FROM places WHERE key IN `+placesUnder, keys)
}

// denied reports whether ClickUp has said that something is gone, or not this token's to see. A failure says neither.
func denied(err error) bool {
	return errors.Is(err, clickup.ErrNotFound) || errors.Is(err, clickup.ErrForbidden)
}

func (s *syncer) listSpaces(ctx context.Context) ([]listed[clickup.Space], error) {
	return listBoth(ctx, s, []string{s.workspace}, func(id string, which clickup.Listing) ([]clickup.Space, error) {
		return s.client.Spaces.List(ctx, id, which)
	})
}

// readPlaces reads the hierarchy, archived parts too, of some spaces or of all.
func (s *syncer) readPlaces(ctx context.Context, onlySpaces []string) ([]place, error) {
	spaces, err := s.listSpaces(ctx)
	if err != nil {
		return nil, err
	}
	var (
		places   []place
		spaceIDs []string
	)
	for _, space := range spaces {
		if len(onlySpaces) == 0 || slices.Contains(onlySpaces, space.item.ID) {
			places = append(places, place{key: spaceKey(space.item.ID), name: space.item.Name, archived: space.archived})
			spaceIDs = append(spaceIDs, space.item.ID)
		}
	}
	folders, err := listBoth(ctx, s, spaceIDs, func(id string, which clickup.Listing) ([]clickup.Folder, error) {
		return s.client.Folders.List(ctx, id, which)
	})
	if err != nil {
		return nil, err
	}
	listParents := each.Of(spaceIDs, spaceKey)
	inFolder := map[string][]clickup.List{}
	for _, folder := range folders {
		if folder.item.Hidden { // the stand-in folder of a list that is in none
			continue
		}
		p := place{key: folderKey(folder.item.ID), name: folder.item.Name, parent: spaceKey(folder.in), archived: folder.archived}
		if folder.item.ParentFolderID != "" {
			p.parent = folderKey(folder.item.ParentFolderID)
		}
		places, listParents = append(places, p), append(listParents, p.key)
		if !folder.archived {
			inFolder[p.key] = folder.item.Lists
		}
	}
	lists, err := listBoth(ctx, s, listParents, func(key string, which clickup.Listing) ([]clickup.List, error) {
		if live, ok := inFolder[key]; ok && !which.Archived {
			return slices.DeleteFunc(live, func(l clickup.List) bool { return l.Archived }), nil
		}
		if key == spaceKey(idOf(key)) {
			return s.client.Lists.List(ctx, clickup.InSpace(idOf(key)), which)
		}
		return s.client.Lists.List(ctx, clickup.InFolder(idOf(key)), which)
	})
	for _, list := range lists {
		places = append(places, place{listKey(list.item.ID), list.item.Name, list.in, list.archived, list.item.TaskCount})
	}
	return places, err
}

// listed is an item of a listing, and which listing that was.
type listed[T any] struct {
	item     T
	in       string
	archived bool
}

// listBoth lists what is live and what is archived in each parent. A guest may list nothing, and still sees tasks.
func listBoth[T any](ctx context.Context, s *syncer, parents []string, list func(parent string, which clickup.Listing) ([]T, error)) (all []listed[T], _ error) {
	var (
		mu       sync.Mutex
		requests []listed[T]
	)
	for _, parent := range parents {
		requests = append(requests, listed[T]{in: parent}, listed[T]{in: parent, archived: true})
	}
	err := inParallel(requests, func(r listed[T]) error {
		items, err := paced(ctx, s.pace, func() ([]T, error) { return list(r.in, clickup.Listing{Archived: r.archived}) })
		if denied(err) {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		for _, r.item = range items {
			all = append(all, r)
		}
		return err
	})
	return all, err
}
