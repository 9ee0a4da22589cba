package clickup

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// CommentRun is a piece of a rich comment: text in one style, or the one thing that Type names.
type CommentRun struct {
	Type        RunType       `json:"type,omitzero"`
	Text        string        `json:"text,omitzero"`
	Attributes  RunAttributes `json:"attributes,omitzero"`
	User        RunUser       `json:"user,omitzero"`
	LinkMention RunLink       `json:"link_mention,omitzero"`
	Bookmark    RunLink       `json:"bookmark,omitzero"`
	Emoticon    RunEmoji      `json:"emoticon,omitzero"`
	Image       RunFile       `json:"image,omitzero"`
	Attachment  RunFile       `json:"attachment,omitzero"`
	Table       RunTable      `json:"table-embed,omitzero"`
	Task        RunTask       `json:"task_mention,omitzero"` // its title is in Text
	Frame       RunFrame      `json:"frame,omitzero"`
}

// RunType is the kind of a [CommentRun]. Plain text has none, and ClickUp has more than are named here.
type RunType string

// The kinds of run.
const (
	RunMention     RunType = "tag"
	RunLinkMention RunType = "link_mention"
	RunBookmark    RunType = "bookmark"
	RunEmoticon    RunType = "emoticon"
	RunImage       RunType = "image"
	RunAttachment  RunType = "attachment"
	RunTableEmbed  RunType = "table-embed"
	RunTaskMention RunType = "task_mention"
	RunFrameEmbed  RunType = "frame"
)

// RunAttributes style a run.
type RunAttributes struct {
	Bold      bool   `json:"bold,omitzero"`
	Italic    bool   `json:"italic,omitzero"`
	Underline bool   `json:"underline,omitzero"`
	Strike    bool   `json:"strike,omitzero"`
	Code      bool   `json:"code,omitzero"`
	Link      string `json:"link,omitzero"`

	// These style a whole line, and go on the run "\n" that ends it.
	List      ListStyle `json:"list,omitzero"`
	CodeBlock CodeStyle `json:"code-block,omitzero"`
	Indent    int       `json:"indent,omitzero"`
	Header    int       `json:"header,omitzero"`
	// Blockquote is any JSON but false on a quoted line. ClickUp does not document it.
	Blockquote json.RawMessage `json:"blockquote,omitzero"`

	// These are set by [BookmarkRun] and [ImageRun].
	BodyType       string `json:"body-type,omitzero"`
	Unfurled       string `json:"unfurled,omitzero"`
	DataID         string `json:"data-id,omitzero"`
	DataAttachment string `json:"data-attachment,omitzero"`
}

// ListStyle makes a line an item of a list.
type ListStyle struct {
	Kind string `json:"list"` // bullet, ordered, checked, unchecked or toggled
}

// UnmarshalJSON reads the object, or the bare kind that ClickUp's app sometimes writes.
func (l *ListStyle) UnmarshalJSON(data []byte) error {
	l.Kind = styleName(data, "list")
	return nil
}

// styleName reads {key: name}, or the name alone.
func styleName(data []byte, key string) string {
	s := jsonscan.New(string(data))
	if s.Peek() == '{' && !s.Find(key) || s.Peek() != '"' {
		return ""
	}
	return jsonscan.Text(s.Value())
}

// CodeStyle makes a line part of a code block.
type CodeStyle struct {
	Language string `json:"code-block"` // "plain" for none
}

// UnmarshalJSON reads the object, the bare language, or true.
func (c *CodeStyle) UnmarshalJSON(data []byte) error {
	c.Language = styleName(data, "code-block")
	if string(data) == "true" {
		c.Language = "plain"
	}
	return nil
}

// RunTable is a table that was drawn in ClickUp's app.
type RunTable struct {
	// Rows and Columns hold only ids and sizes.
	Rows    []json.RawMessage `json:"rows"`
	Columns []json.RawMessage `json:"columns"`
	// Cells are keyed by "ROW:COLUMN", counted from 1. An empty one may be missing.
	Cells map[string]RunCell `json:"cells"`
}

// RunCell is a cell of a [RunTable].
type RunCell struct {
	Content []RunInsert `json:"content"`
}

// RunInsert is a piece of a [RunCell].
type RunInsert struct {
	// Insert is a JSON string, or an object for something embedded, such as a mention.
	Insert     json.RawMessage `json:"insert"`
	Attributes RunAttributes   `json:"attributes,omitzero"`
}

// RunTask is the task that a run mentions.
type RunTask struct {
	ID string `json:"task_id"`
}

// RunFrame is a recording or a page that a run embeds.
type RunFrame struct {
	ID  string `json:"id,omitzero"`
	URL string `json:"src"`
}

// RunUser is the person whom a run mentions.
type RunUser struct {
	ID       int64  `json:"id"`
	Username string `json:"username,omitzero"`
	Email    string `json:"email,omitzero"`
}

// RunLink is the page that a run previews.
type RunLink struct {
	URL     string `json:"url"`
	ID      string `json:"id,omitzero"`
	Service string `json:"service,omitzero"`
}

// RunEmoji is an emoji.
type RunEmoji struct {
	Code string `json:"code"` // its code points in hex, joined by hyphens
}

// RunFile is the attachment that a run shows.
type RunFile struct {
	ID              string `json:"id"`
	Name            string `json:"name,omitzero"`
	Title           string `json:"title,omitzero"`
	Extension       string `json:"extension,omitzero"`
	URL             string `json:"url"`
	ThumbnailSmall  string `json:"thumbnail_small,omitzero"`
	ThumbnailMedium string `json:"thumbnail_medium,omitzero"`
	ThumbnailLarge  string `json:"thumbnail_large,omitzero"`
	Uploaded        bool   `json:"uploaded,omitzero"`
}

// MentionRun mentions a person, which notifies them.
func MentionRun(userID int64) CommentRun {
	return CommentRun{Type: RunMention, User: RunUser{ID: userID}}
}

// LinkMentionRun previews a link within the line.
func LinkMentionRun(address string) CommentRun {
	return CommentRun{Type: RunLinkMention, LinkMention: RunLink{URL: address}}
}

// BookmarkRun previews a link as a card.
func BookmarkRun(address string) CommentRun {
	return CommentRun{
		Type:       RunBookmark,
		Bookmark:   RunLink{URL: address, ID: address, Service: "custom"},
		Attributes: RunAttributes{BodyType: "table", Unfurled: "true"},
	}
}

// EmoticonRun shows an emoji, given as itself.
func EmoticonRun(emoji string) CommentRun {
	var points []string
	for _, r := range emoji {
		points = append(points, fmt.Sprintf("%04x", r))
	}
	return CommentRun{Type: RunEmoticon, Text: emoji, Emoticon: RunEmoji{Code: strings.Join(points, "-")}}
}

// ImageRun shows an uploaded image. It takes the whole attachment, since a URL alone shows an empty tile.
func ImageRun(a Attachment) CommentRun {
	return CommentRun{
		Type: RunImage,
		Text: a.Title,
		Image: RunFile{
			ID: a.ID, Name: a.Title, Title: a.Title, Extension: a.Extension, URL: a.URL, Uploaded: true,
			ThumbnailSmall: a.ThumbnailSmall, ThumbnailMedium: a.ThumbnailMedium, ThumbnailLarge: a.ThumbnailLarge,
		},
		Attributes: RunAttributes{DataID: a.ID, DataAttachment: a.text},
	}
}
