package sqlboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Tokens returns the database's bearer tokens. One for [token.Board] must
// act as a member of this board, and stops working when they are removed.
func (s *Store) Tokens() token.Store { return tokens{s} }

type tokens struct{ *Store }

func (s tokens) Add(ctx context.Context, t token.Token) error {
	var member int64
	if t.Backend == token.Board {
		b, err := s.board(ctx, Actor{WorkspaceID: t.WorkspaceID, MemberID: t.MemberID}, taskqueue.Policy{})
		if err != nil {
			return err
		}
		member = b.member
	}
	granted, err := json.Marshal(t.Grant)
	if err != nil {
		return err
	}
	_, err = s.db.Exec(ctx, `
		INSERT INTO {tokens} (hash, name, folded, member_id, granted, sealed, created, expires)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		t.Hash[:], t.Name, match.Fold(t.Name), nullable(member), string(granted), t.Sealed, sqldb.Millis(t.Created), sqldb.Millis(t.Expires))
	if s.db.IsDuplicate(err) {
		return fmt.Errorf("%w: revoke %q first, or choose another name", token.ErrExists, t.Name)
	}
	return err
}

const selectTokens = `
	SELECT t.hash, t.name, t.granted, t.sealed, t.created, t.expires, t.last_used, coalesce(m.removed, FALSE)
	FROM {tokens} t LEFT JOIN {members} m ON m.id = t.member_id`

func scanToken(row sqldb.Row) (t token.Token, err error) {
	var hash, granted []byte
	err = row.Scan(&hash, &t.Name, &granted, &t.Sealed, sqldb.Time(&t.Created), sqldb.Time(&t.Expires), sqldb.Time(&t.LastUsed), &t.OwnerRemoved)
	if err == nil {
		copy(t.Hash[:], hash)
		err = json.Unmarshal(granted, &t.Grant)
	}
	return t, err
}

func (s tokens) Find(ctx context.Context, hash token.Hash) (token.Token, error) {
	t, err := scanToken(s.db.Row(ctx, selectTokens+` WHERE t.hash = $1`, hash[:]))
	if errors.Is(err, sql.ErrNoRows) {
		err = token.ErrNotFound
	}
	return t, err
}

func (s tokens) Touch(ctx context.Context, hash token.Hash, at time.Time) error {
	_, err := s.db.Exec(ctx, `UPDATE {tokens} SET last_used = $2 WHERE hash = $1 AND last_used < $2`, hash[:], sqldb.Millis(at))
	return err
}

func (s tokens) List(ctx context.Context) (all []token.Token, err error) {
	err = s.db.Each(ctx, func(row sqldb.Row) error {
		t, err := scanToken(row)
		all = append(all, t)
		return err
	}, selectTokens+` ORDER BY t.id`)
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (s tokens) Revoke(ctx context.Context, name string) error {
	deleted, err := s.db.Exec(ctx, `DELETE FROM {tokens} WHERE folded = $1`, match.Fold(name))
	if err == nil && deleted == 0 {
		return token.ErrNotFound
	}
	return err
}
