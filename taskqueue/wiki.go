package taskqueue

import "time"

// WikiRef is a tree of pages.
type WikiRef struct {
	ID   string
	Name string
}

// Page is a wiki page.
type Page struct {
	ID       string
	Wiki     WikiRef
	ParentID string
	Title    string
	Content  string // markdown
	Updated  time.Time
}

// NewPage is a page to create.
type NewPage struct {
	WikiID   string
	ParentID string
	Title    string
	Content  string
}

// PageUpdate is a change to a page. Nil leaves a value alone.
type PageUpdate struct {
	Title   *string
	Content *string
	Append  string
}
