package clickuptools

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// largestShown keeps an image, once in base64, under the 5 MB that models take.
const largestShown = 3 << 20

type attachmentDownloadArgs struct {
	Task       task   `json:"task_id" required:"" fallback:"task"`
	Attachment string `json:"attachment_id" cli:"<ATTACHMENT>" help:"Id or title, if it has several"`
	To         string `json:"to" cli:"to,out" mcp:"-" help:"File or directory to save it in; by default the working directory"`
	tool.LongText
}

var attachmentDownload = def[attachmentDownloadArgs]{
	Name: "clickup_attachment_download", Group: "attachment", Class: tool.Read,
	Description:    "Download a file attached to a task, to read its text or see the image.",
	CommandColumns: "path,id,title,size",
	Run: func(ctx context.Context, c *call, a attachmentDownloadArgs) (tool.Result, error) {
		if tool.IsCommand(ctx) && c.save == nil {
			return tool.Result{}, errors.New("this program saves no files: its session has no Save")
		}
		file, err := c.Attachments.Download(ctx, a.Task.Ref, a.Attachment)
		if err != nil {
			return tool.Result{}, err
		}
		defer file.Close()
		// A model never writes a file: this is a reading tool, which hosts run without asking.
		if !tool.IsCommand(ctx) {
			return show(ctx, file)
		}
		path, err := c.save(file, a.To)
		saved := row(file.Attachment)
		saved.JSON = withKey(saved.JSON, "path", path)
		return tool.Rows(saved), err
	},
}

// show gives a model a file that is text or an image, and else says where it is. It goes by the content, since a name may lie.
func show(ctx context.Context, file clickup.Download) (tool.Result, error) {
	content, err := io.ReadAll(io.LimitReader(file, largestShown+1))
	if err != nil {
		return tool.Result{}, err
	}
	about, text := file.Attachment, bytes.TrimPrefix(content, []byte("\ufeff"))
	elsewhere := func(why string) (tool.Result, error) {
		return tool.Messagef("%s %s. Open its url, or save it with the command `attachment download`.", about.Title, why).
			With("id", about.ID).With("size", about.Size).With("url", about.URL), nil
	}
	switch kind := http.DetectContentType(content); {
	case len(content) > largestShown:
		return elsewhere("is over 3 MiB, too large to show")
	case len(text) == 0:
		return tool.Messagef("%s is empty.", about.Title).With("id", about.ID), nil
	case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind):
		if !tool.ShowImage(ctx, kind, content) {
			return elsewhere("is an image, which this host cannot show")
		}
		return tool.Messagef("%s is the image that follows.", about.Title).With("id", about.ID), nil
	case kind != "application/pdf" && utf8.Valid(content) && !bytes.Contains(content, []byte{0}):
		return tool.Result{Plain: string(text)}, nil
	}
	return elsewhere("is neither UTF-8 text nor an image")
}
