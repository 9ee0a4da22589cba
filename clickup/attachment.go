package clickup

import (
	"context"
	"fmt"

	"github.com/clickcrew/clickcrew/pagination"
)

// AttachmentService uploads files and lists them.
type AttachmentService struct{ c *Client }

// Attachment is an uploaded file. Anyone who has its URL can read it.
type Attachment struct {
	Raw
	ID              string `json:"id"`
	Title           string `json:"title"`
	Extension       string `json:"extension"`
	Size            int64  `json:"size"`
	URL             string `json:"url"`
	ThumbnailSmall  string `json:"thumbnail_small"`
	ThumbnailMedium string `json:"thumbnail_medium"`
	ThumbnailLarge  string `json:"thumbnail_large"`
	ParentID        string `json:"parent_id"`
	Date            Time   `json:"date"`         // on a task
	DateCreated     Time   `json:"date_created"` // from ListOn and UploadTo
}

// List returns the attachments of a task, by reading the task.
func (s AttachmentService) List(ctx context.Context, task TaskRef) ([]Attachment, error) {
	got, err := s.c.Tasks.Get(ctx, task, TaskOptions{})
	return got.Attachments, err
}

// Upload attaches a file of up to 1 GB to a task.
//
// ClickUp operation: CreateTaskAttachment.
func (s AttachmentService) Upload(ctx context.Context, task TaskRef, file File) (Attachment, error) {
	return fetch[Attachment](ctx, s.c.post("/v2/task/{task_id}/attachment", task).file("attachment", file))
}

// Entity is what holds attachments in v3 of the API: see [TaskEntity] and [FieldEntity].
type Entity struct {
	kind string
	id   any
}

// TaskEntity is a task. It cannot be named by a custom id.
func TaskEntity(task TaskRef) Entity { return Entity{"attachments", task} }

// FieldEntity is a custom field of the attachment type.
func FieldEntity(fieldID string) Entity { return Entity{"custom_fields", fieldID} }

const entityAttachments = "/v3/workspaces/{workspace_id}/{entity_type}/{entity_id}/attachments"

// ListOn lists the attachments of a task or a field.
//
// ClickUp operation: getParentEntityAttachments.
func (s AttachmentService) ListOn(workspaceID string, on Entity, opts PageSize) pagination.Pager[Attachment] {
	r := s.c.get(entityAttachments, workspaceID, on.kind, on.id).nativeOnly().query(opts)
	return cursorPages(r, func(a Attachment) string { return a.ID })
}

// UploadTo uploads a file to a task or a field. For a field, [FilesValue] then puts it on a task.
//
// ClickUp operation: postEntityAttachment.
func (s AttachmentService) UploadTo(ctx context.Context, workspaceID string, to Entity, file File) (Attachment, error) {
	r := s.c.post(entityAttachments, workspaceID, to.kind, to.id).nativeOnly()
	return fetch[Attachment](ctx, r.file("attachment", file, "filename"))
}

// UploadToField uploads a file and adds it to a task's custom field of the attachment type.
// If only the upload succeeds, the attachment is returned beside the error.
func (s AttachmentService) UploadToField(ctx context.Context, workspaceID string, task TaskRef, fieldID string, file File) (Attachment, error) {
	uploaded, err := s.UploadTo(ctx, workspaceID, FieldEntity(fieldID), file)
	if err != nil {
		return uploaded, err
	}
	if err := s.c.Fields.Set(ctx, task, fieldID, FilesValue(Change[string]{Add: []string{uploaded.ID}})); err != nil {
		return uploaded, fmt.Errorf("the file was uploaded as attachment %s, but adding it to the task's field failed: %w", uploaded.ID, err)
	}
	return uploaded, nil
}
