package token

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// MemoryStore is a [Store] whose tokens end with the process, such as those that a program gives
// to the agents it starts. The zero value is ready, and safe for concurrent use.
type MemoryStore struct {
	mu     sync.Mutex
	tokens []Token
}

func (s *MemoryStore) named(name string) int {
	return slices.IndexFunc(s.tokens, func(t Token) bool { return strings.EqualFold(t.Name, name) })
}

func (s *MemoryStore) hashed(hash Hash) int {
	return slices.IndexFunc(s.tokens, func(t Token) bool { return t.Hash == hash })
}

// Add implements [Store].
func (s *MemoryStore) Add(_ context.Context, token Token) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.named(token.Name) >= 0 {
		return ErrExists
	}
	s.tokens = append(s.tokens, token)
	return nil
}

// Find implements [Store].
func (s *MemoryStore) Find(_ context.Context, hash Hash) (Token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.hashed(hash); i >= 0 {
		return s.tokens[i], nil
	}
	return Token{}, ErrNotFound
}

// Touch implements [Store].
func (s *MemoryStore) Touch(_ context.Context, hash Hash, at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.hashed(hash); i >= 0 {
		s.tokens[i].LastUsed = at.Truncate(time.Minute)
	}
	return nil
}

// List implements [Store].
func (s *MemoryStore) List(context.Context) ([]Token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tokens), nil
}

// Revoke implements [Store].
func (s *MemoryStore) Revoke(_ context.Context, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.named(name)
	if i < 0 {
		return ErrNotFound
	}
	s.tokens = slices.Delete(s.tokens, i, i+1)
	return nil
}
