package clickuptools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func attachmentTools() group { return group{attachmentList, attachmentUpload, attachmentDownload} }

// upload is a file to send, named by its path or given inline.
type upload struct {
	Path   string `json:"file_path" required:"" xor:"file" cli:"<FILE>" help:"Local file"`
	Base64 string `json:"content_base64" required:"" xor:"file" file:"" help:"Or its bytes, in base64"`
	Name   string `json:"file_name" help:"Needed with content_base64"`
}

// send opens the file for as long as to takes.
func (u upload) send(c *call, to func(clickup.File) (clickup.Attachment, error)) (clickup.Attachment, error) {
	if strings.TrimSpace(u.Path) == "" {
		file, err := u.inline()
		if err != nil {
			return clickup.Attachment{}, err
		}
		return to(file)
	}
	content, err := u.open(c)
	if err != nil {
		return clickup.Attachment{}, err
	}
	defer content.Close()
	return to(clickup.File{Name: cmp.Or(u.Name, filepath.Base(u.Path)), Content: content})
}

func (u upload) inline() (clickup.File, error) {
	if strings.TrimSpace(u.Name) == "" {
		return clickup.File{}, errors.New("content_base64 needs file_name, such as report.pdf")
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(u.Base64, "=\r\n "))
	if err != nil {
		return clickup.File{}, fmt.Errorf("content_base64 must be the file's bytes in standard base64: %w", err)
	}
	return clickup.File{Name: u.Name, Content: bytes.NewReader(data)}, nil
}

func (u upload) open(c *call) (io.ReadCloser, error) {
	if c.open == nil {
		return nil, errors.New("this server reads no files: in place of file_path, give content_base64 and file_name")
	}
	content, err := c.open(u.Path)
	if file, ok := content.(fs.File); ok && err == nil {
		// A directory opens, and would fail only once the request is under way.
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, errors.Join(fmt.Errorf("%s is a directory: name a file", u.Path), file.Close())
		}
	}
	return content, err
}

// attachmentRow gives a field's files, which have only date_created, the date of a task's.
func (c *call) attachmentRow(ctx context.Context) func(clickup.Attachment) compact.Row {
	return func(a clickup.Attachment) compact.Row {
		r := row(a)
		if a.Date.IsZero() && !a.DateCreated.IsZero() {
			r.Computed = []compact.Cell{{Key: "date", Text: a.DateCreated.In(c.names.Zone(ctx)).Format(dateLayout("date"))}}
		}
		return r
	}
}

type attachmentListArgs struct {
	inWorkspace
	Task  task   `json:"task_id" required:"" xor:"on" fallback:"task"`
	Field string `json:"field_id" required:"" xor:"on" help:"Or a files custom field"`
}

var attachmentList = def[attachmentListArgs]{
	Name: "clickup_attachment_list", Group: "attachment", Class: tool.Read,
	Description: "List the files attached to a task, with URLs to download them.",
	Columns:     "id,title,url,date",
	Run: func(ctx context.Context, c *call, a attachmentListArgs) (_ tool.Result, err error) {
		if a.Task.given() {
			return many(c.Attachments.List(ctx, a.Task.Ref))
		}
		field := clickup.Field{ID: strings.TrimSpace(a.Field)}
		if !resolve.IsFieldID(field.ID) {
			if field, err = c.names.FieldIn(ctx, resolve.Scope{}, a.Field); err != nil {
				return tool.Result{}, err
			}
		}
		files := c.Attachments.ListOn(a.Workspace.ID, clickup.FieldEntity(field.ID), clickup.PageSize{Limit: 100})
		return tool.Paged(ctx, files, tool.Walk{Options: pagination.Options{All: true}}, c.attachmentRow(ctx)), nil
	},
}

type attachmentUploadArgs struct {
	Task task `json:"task_id" required:"" fallback:"task"`
	upload
	Field string `json:"field_id" help:"Put it in this files custom field"`
}

var attachmentUpload = def[attachmentUploadArgs]{
	Name: "clickup_attachment_upload", Group: "attachment", Class: tool.Write,
	Description: "Attach a file, such as an image or a PDF, to a task. Its URL is public.",
	Columns:     "id,title,url,date",
	Run: func(ctx context.Context, c *call, a attachmentUploadArgs) (tool.Result, error) {
		file, err := a.send(c, func(file clickup.File) (clickup.Attachment, error) {
			if a.Field == "" {
				return c.Attachments.Upload(ctx, a.Task.Ref, file)
			}
			return c.uploadToField(ctx, a.Task.Ref, a.Field, file)
		})
		return confirmed(c.attachmentRow(ctx)(file), "Uploaded %s", file.Title).With("id", file.ID).With("url", file.URL), err
	},
}

func (c *call) uploadToField(ctx context.Context, ref clickup.TaskRef, name string, file clickup.File) (clickup.Attachment, error) {
	task, err := c.Tasks.Get(ctx, ref, clickup.TaskOptions{})
	if err != nil {
		return clickup.Attachment{}, err
	}
	field, err := c.names.FieldAmong(task.CustomFields, name)
	if err != nil {
		return clickup.Attachment{}, err
	}
	if field.Type != clickup.FieldAttachment {
		return clickup.Attachment{}, fmt.Errorf("%s is a %s field, which holds no files: leave it out to attach the file to the task", field.Name, field.Type)
	}
	return c.Attachments.UploadToField(ctx, task.WorkspaceID, ref, field.ID, file)
}
