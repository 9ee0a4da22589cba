package clickuptest

import (
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

const (
	maxUpload = 1 << 30
	maxKept   = 8 << 20 // a larger file is only counted
)

func attachmentRoutes() routes {
	return routes{
		"POST /v2/task/{task}/attachment":                        uploadToTask,
		"GET /v3/workspaces/{team}/{kind}/{entity}/attachments":  getEntityAttachments,
		"POST /v3/workspaces/{team}/{kind}/{entity}/attachments": uploadToEntity,
	}
}

// form is what is left of a multipart body once it has been read.
type form struct {
	files    []upload
	filename string // replaces the file's own name
}

type upload struct {
	part, name, mimeType string
	size                 int64
	content              []byte // nil for a file over maxKept
}

func (f *form) size() (total int64) {
	if f != nil {
		for _, file := range f.files {
			total += file.size
		}
	}
	return total
}

func readForm(parts *multipart.Reader) (*form, error) {
	f := &form{}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut short
			return f, nil
		} else if err != nil {
			return f, err
		}
		if part.FileName() == "" {
			value, err := io.ReadAll(io.LimitReader(part, 4096))
			if err != nil {
				return f, err
			}
			if part.FormName() == "filename" {
				f.filename = string(value)
			}
			continue
		}
		content, err := io.ReadAll(io.LimitReader(part, maxKept))
		if err != nil {
			return f, err
		}
		rest, err := io.Copy(io.Discard, io.LimitReader(part, maxUpload))
		if err != nil {
			return f, err
		}
		size := int64(len(content)) + rest
		if rest > 0 {
			content = nil
		}
		if size > maxUpload {
			return f, errors.New("a file may be 1 GB at most")
		}
		f.files = append(f.files, upload{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), size, content})
	}
}

type attachment struct {
	ID        string  `json:"id"`
	Version   int     `json:"version"`
	Date      millis  `json:"date"`
	MimeType  string  `json:"mimetype"`
	User      *user   `json:"user"`
	URLWQuery fileURL `json:"url_w_query"`
	URLWHost  fileURL `json:"url_w_host"`
	Deleted   bool    `json:"deleted"`
	Hidden    bool    `json:"hidden"`
	fileFacts
	content []byte
}

// fileFacts is what v2 and v3 say alike.
type fileFacts struct {
	Title           string   `json:"title"`
	Extension       string   `json:"extension"`
	Size            int64    `json:"size"`
	ParentID        string   `json:"parent_id"`
	URL             fileURL  `json:"url"`
	ThumbnailSmall  *fileURL `json:"thumbnail_small"`
	ThumbnailMedium *fileURL `json:"thumbnail_medium"`
	ThumbnailLarge  *fileURL `json:"thumbnail_large"`
}

func (c *call) newAttachment(parentID string, file upload) *attachment {
	id, extension := c.newUUID(), path.Ext(file.name)
	link := fileURL{c.Server, filesPath + id + "/" + url.PathEscape(file.name)}
	a := &attachment{
		ID: id + extension, Date: c.now, MimeType: file.mimeType, User: c.user, content: file.content,
		URLWQuery: fileURL{c.Server, link.path + "?view=open"}, URLWHost: link,
		fileFacts: fileFacts{Title: file.name, Extension: strings.TrimPrefix(extension, "."), Size: file.size, ParentID: parentID, URL: link},
	}
	if strings.HasPrefix(file.mimeType, "image/") {
		a.ThumbnailSmall, a.ThumbnailMedium, a.ThumbnailLarge = &link, &link, &link
	}
	c.files[id] = a
	return a
}

// received returns the files sent in parts whose names start with prefix.
func (c *call) received(parentID, prefix string) []*attachment {
	if c.form == nil {
		fail(http.StatusBadRequest, "ATTCH_045", "Request is not multipart/form-data")
	}
	files := where(c.form.files, func(file upload) bool { return strings.HasPrefix(file.part, prefix) })
	if len(files) == 0 {
		fail(http.StatusBadRequest, "ATTCH_039", "No attachment supplied")
	}
	if c.off[Storage] {
		fail(http.StatusBadRequest, "GBUSED_005", "Over allocated storage")
	}
	files[0].name = cmp.Or(c.form.filename, files[0].name)
	return each.Of(files, func(file upload) *attachment { return c.newAttachment(parentID, file) })
}

func (c *call) attach(t *task, files ...*attachment) {
	c.edit(t, func(t *task) { t.attachments = with(t.attachments, files...) })
}

func uploadToTask(c *call) any {
	t := c.task()
	files := c.received(t.id, "attachment")
	c.attach(t, files...)
	return struct {
		*attachment
		Version int   `json:"version,string"`
		Date    int64 `json:"date"`
	}{attachment: files[0], Date: int64(c.now)}
}

// entity returns the task or the field that a v3 path names. Tasks go by "attachments".
func (c *call) entity() (*task, *field) {
	ws, id := c.workspace(), c.params["entity"]
	switch c.params["kind"] {
	case "attachments":
		return c.nativeTask(id), nil
	case "custom_fields":
		fields := ws.fields
		for _, l := range where(c.lists, func(l *list) bool { return l.ws == ws && c.sees(&l.place) }) {
			fields = with(fields, l.allFields()...)
		}
		return nil, found(find(fields, func(f *field) bool { return f.ID == id }), "Custom field")
	case "task":
		panic(refusal(http.StatusBadRequest, "Entity type invalid"))
	}
	panic(notFound("Entity"))
}

type entityAttachment struct {
	ID         string `json:"id"`
	Created    int64  `json:"date_created"`
	Updated    int64  `json:"date_updated"`
	MimeType   string `json:"mime_type"`
	ParentType string `json:"parent_entity_type"`
	Signed     bool   `json:"signed"`
	UserID     int64  `json:"user_id"`
	fileFacts
}

func (c *call) entityAttachment(a *attachment) entityAttachment {
	return entityAttachment{
		ID: a.ID, Created: int64(a.Date), Updated: int64(a.Date), MimeType: a.MimeType,
		ParentType: c.params["kind"], UserID: a.User.ID, fileFacts: a.fileFacts,
	}
}

func getEntityAttachments(c *call) any {
	var files []*attachment
	if t, f := c.entity(); t != nil {
		files = t.attachments
	} else {
		files = f.files
	}
	return paged(c, each.Of(files, c.entityAttachment), func(a entityAttachment) string { return a.ID })
}

func uploadToEntity(c *call) any {
	t, f := c.entity()
	files := c.received(c.params["entity"], "")
	if t != nil {
		c.attach(t, files...)
	} else {
		f.files = append(f.files, files...)
	}
	return c.entityAttachment(files[0])
}
