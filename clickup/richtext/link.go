package richtext

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/markdown"
	"github.com/clickcrew/clickcrew/internal/match"
)

// longestName bounds the search after each @, in bytes.
const longestName = 200

// directory gives the id of each folded name and each id, or 0 for a name that people share.
type directory func() (map[string]int64, error)

func newDirectory(ctx context.Context, members func(context.Context) ([]clickup.User, error)) directory {
	return sync.OnceValues(func() (map[string]int64, error) {
		if members == nil {
			return nil, nil
		}
		users, err := members(ctx)
		if err != nil && !errors.Is(err, clickup.ErrForbidden) && !errors.Is(err, clickup.ErrNotFound) {
			return nil, fmt.Errorf("looking up the people that the comment mentions: %w", err)
		}
		ids := map[string]int64{}
		for _, user := range users {
			for _, name := range []string{match.Fold(user.Username), strconv.FormatInt(user.ID, 10)} {
				if other, taken := ids[name]; taken && other != user.ID {
					ids[name] = 0
				} else if name != "" {
					ids[name] = user.ID
				}
			}
		}
		return ids, nil
	})
}

// linker finds the mentions and URLs in prose.
type linker struct {
	preview Preview
	people  directory
}

func (l linker) link(spans []span) (linked []span, err error) {
	for _, s := range merged(spans) {
		switch {
		case l.preview != "" && s.kind <= literal && s.text == s.style.link && !s.style.code && markdown.URLLength(s.text) > 0:
			linked = append(linked, span{kind: preview, text: s.text})
		case s.kind != prose || s.style.link != "":
			linked = append(linked, s)
		default:
			if linked, err = l.split(linked, s); err != nil {
				return nil, err
			}
		}
	}
	return linked, nil
}

func (l linker) split(linked []span, s span) ([]span, error) {
	done := 0
	for at := 0; at < len(s.text); {
		found, size, err := l.match(s.text, at)
		if err != nil {
			return nil, err
		}
		if found.kind != prose {
			linked, done = append(linked, span{text: s.text[done:at], style: s.style}, found), at+size
		}
		at += max(size, 1)
	}
	return append(linked, span{text: s.text[done:], style: s.style}), nil
}

// match reads what starts at text[at]. Prose with a size is to be stepped over.
func (l linker) match(text string, at int) (found span, size int, err error) {
	rest := text[at:]
	switch rest[0] {
	case 'h', 'H':
		if size = markdown.URLLength(rest); size > 0 && l.preview != "" {
			found = span{kind: preview, text: rest[:size]}
		}
	case '<':
		if strings.HasPrefix(rest, "<@") {
			found, size = mentionByID(rest, len("<@"), ">")
		}
	case '[':
		label := rest[:min(len(rest), longestName)]
		if end := strings.IndexAny(label[1:], "[]\n") + 1; strings.HasPrefix(label, "[@") && strings.HasPrefix(rest[end:], "](user:") {
			found, size = mentionByID(rest, end+len("](user:"), ")")
		}
	case '@':
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(rest[1:])
		if len(rest) > 1 && !inWord(before) && before != '@' && !unicode.IsSpace(after) {
			return l.mentionByName(rest)
		}
	}
	return found, size, nil
}

func mentionByID(text string, start int, closer string) (found span, size int) {
	digits, _, closed := strings.Cut(text[start:min(len(text), start+20)], closer)
	if id, ok := userID(digits); ok && closed {
		return span{kind: mention, user: id}, start + len(digits) + len(closer)
	}
	return span{}, 0
}

func userID(digits string) (int64, bool) {
	id, err := strconv.ParseUint(digits, 10, 63)
	return int64(id), err == nil && id > 0
}

func (l linker) mentionByName(text string) (found span, size int, err error) {
	people, err := l.people()
	if len(people) == 0 {
		return span{}, 0, err
	}
	name := text[1:min(len(text), longestName)]
	if end := strings.IndexAny(name, "@\n"); end >= 0 {
		name = name[:end]
	}
	for i, r := range name {
		end := 1 + i + utf8.RuneLen(r)
		if unicode.IsSpace(r) || r == utf8.RuneError || !endsName(text[end:]) {
			continue
		}
		if id, ok := people[match.Fold(text[1:end])]; ok {
			found, size = span{kind: mention, user: id}, end
		}
	}
	if found.user == 0 {
		return span{}, 0, nil
	}
	return found, size, nil
}

func inWord(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) }

// endsName reports whether a name can stop before rest, as it cannot within @ana-bot, @ana/lib or @ana.example.
func endsName(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune(".-/@", next) {
		next, _ = utf8.DecodeRuneInString(rest[size:])
	}
	return !inWord(next)
}
