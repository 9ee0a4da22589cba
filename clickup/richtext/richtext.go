// Package richtext converts between markdown and the runs that make up a rich ClickUp comment.
//
// ClickUp shows a comment's text as it is: markdown stays punctuation, an @name notifies nobody
// and a URL gets no preview. [Runs] makes all three real, and [Markdown] reads a comment back.
//
// A person is mentioned as [@Name](user:ID), <@ID>, @ID or @Display Name, in markdown and in plain
// text. The longest name wins, in any case. Code, emails and names that two people share stay text.
//
// What a comment cannot show stays readable: tables, HTML and rules as they were typed,
// images as links, and quotes as indented lines. Markup stays text past 32 levels of
// nesting or 2,000 marks in one paragraph, which keeps any comment quick to read.
package richtext

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// Preview is how a bare URL is shown.
type Preview string

// The previews. With none, a URL stays text.
const (
	Inline Preview = "inline"
	Card   Preview = "card"
)

// Options say how to read a comment's text.
type Options struct {
	Markdown bool // otherwise only mentions and previews are looked for
	Preview  Preview
	// Members returns the people whom an @name or @ID may mean. It is called at most once, and only
	// if the text has one. If it is nil, or the token may not see the members, those stay text.
	Members func(context.Context) ([]clickup.User, error)
}

// Runs returns the runs of a comment.
func Runs(ctx context.Context, text string, opts Options) ([]clickup.CommentRun, error) {
	if opts.Preview != "" && opts.Preview != Inline && opts.Preview != Card {
		return nil, fmt.Errorf("%w: %q is not a link preview: use inline or card", clickup.ErrInvalid, opts.Preview)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	var spans []span
	if opts.Markdown {
		spans = parse(text)
	}
	// Markup with nothing in it, such as a lone "#", was meant as text.
	if !slices.ContainsFunc(spans, span.visible) {
		spans = plainSpans(text)
	}
	l := linker{preview: opts.Preview, people: newDirectory(ctx, opts.Members)}
	spans, err := l.link(spans)
	if err != nil {
		return nil, err
	}
	return toRuns(spans, opts.Preview), nil
}

// Body returns a comment as ClickUp takes it: as text if it is plain
// and has no mention or preview, and otherwise as runs. The other is empty.
func Body(ctx context.Context, text string, opts Options) (plain string, runs []clickup.CommentRun, err error) {
	runs, err = Runs(ctx, text, opts)
	if err == nil && (!opts.Markdown && isPlain(runs) || strings.TrimSpace(text) == "") {
		return text, nil, nil
	}
	return "", runs, err
}

// Read returns a comment for a person or a model to read: its own text
// if that is all there is to it, and otherwise its [Markdown].
func Read(comment clickup.Comment) string {
	if comment.Text != "" && isPlain(comment.Runs) {
		return strings.TrimRight(comment.Text, "\n")
	}
	return Markdown(comment.Runs)
}

func isPlain(runs []clickup.CommentRun) bool {
	return !slices.ContainsFunc(runs, func(run clickup.CommentRun) bool {
		return run.Type != "" || len(run.Table.Cells) > 0 || styleOf(run.Attributes) != style{} || blockOf(run.Attributes) != block{}
	})
}
