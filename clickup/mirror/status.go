package mirror

import (
	"cmp"
	"context"
	"os"

	"github.com/clickcrew/clickcrew/clickup/search"
)

// Status is what a mirror holds.
type Status struct {
	search.Coverage
	Path  string
	Bytes int64

	Tasks, Docs, Pages int
	CommentCount       int
}

// Status makes no request. It fails with [search.ErrNoMirror] if there is no file.
func (m *Mirror) Status(ctx context.Context) (status Status, _ error) {
	err := m.use(ctx, func(f *file) (err error) {
		status, err = m.status(ctx, f)
		return err
	})
	return status, err
}

func (m *Mirror) status(ctx context.Context, f *file) (Status, error) {
	status := Status{Path: m.path}
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(m.path + suffix); err == nil {
			status.Bytes += info.Size()
		}
	}
	err := f.reader.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM tasks), (SELECT count(*) FROM docs),
		count(*) FILTER (WHERE kind = 'doc'), count(*) FILTER (WHERE kind = 'comment') FROM entries`).
		Scan(&status.Tasks, &status.Docs, &status.Pages, &status.CommentCount)
	if err == nil {
		status.Coverage, err = m.coverage(ctx, f)
	}
	return status, err
}

// isBehind is the condition that some changes are known of, and not read yet.
const isBehind = `EXISTS (SELECT 1 FROM errands) OR EXISTS (SELECT 1 FROM spans WHERE catch_up)`

// coverage runs before every answer, so it counts nothing large.
func (m *Mirror) coverage(ctx context.Context, f *file) (search.Coverage, error) {
	st, err := loadState(ctx, f.reader)
	if err != nil {
		return search.Coverage{}, err
	}
	coverage := search.Coverage{
		HistoryFrom: st.Began, Partial: !st.Whole, Checked: st.Checked, FullPass: st.FullPass,
		DocsChecked: st.DocsChecked, Comments: st.Comments, Rebuilt: st.Rebuilt,
	}
	if pruned := st.FullPass.Add(-HistoryKept); pruned.After(st.Began) {
		coverage.HistoryFrom = pruned
	}
	var behind bool
	err = f.reader.QueryRowContext(ctx, `SELECT `+isBehind+`,
		iif(?, (SELECT count(*) FROM tasks WHERE comments = ?), 0)`, st.Comments, commentsUnread).Scan(&behind, &coverage.TasksWithUnreadComments)
	switch {
	case err != nil:
		return search.Coverage{}, err
	case st.Failure != "":
		coverage.Stale, coverage.Offline = "ClickUp could not be asked for changes: "+st.Failure, true
	case behind:
		coverage.Stale = errSpent.Error()
	}
	for _, id := range st.Spaces {
		names, err := column[string](ctx, f.reader, `SELECT name FROM places WHERE key = ?`, spaceKey(id))
		if err != nil {
			return search.Coverage{}, err
		}
		coverage.Spaces = append(coverage.Spaces, cmp.Or(append(names, id)...))
	}
	if st.Rebuilt != "" {
		err = m.change(ctx, f, func(c *change) { c.Rebuilt = "" })
	}
	return coverage, err
}
