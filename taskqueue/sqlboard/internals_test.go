package sqlboard

import "github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"

// DatabaseOf lets tests fill and inspect a store's tables.
func DatabaseOf(s *Store) *sqldb.DB { return s.db }
