package clickup

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
)

// Download is the content of an attachment as it arrives. Close it when done.
type Download struct {
	io.ReadCloser
	Attachment Attachment
}

// Download opens one of a task's attachments, given by its id, whole title or URL. Which may be
// empty if the task has only one.
//
// It fetches only a URL that the task lists, and only from ClickUp's attachment hosts or the host
// of the API URL, redirects included. The token is not sent, since an attachment's URL needs none.
func (s AttachmentService) Download(ctx context.Context, task TaskRef, which string) (Download, error) {
	files, err := s.List(ctx, task)
	if err != nil {
		return Download{}, err
	}
	file, err := chooseAttachment(task, files, strings.TrimSpace(which))
	if err != nil {
		return Download{}, err
	}
	content, err := s.c.conn.openFile(ctx, file.URL)
	if err != nil {
		return Download{}, fmt.Errorf("downloading %q: %w", file.Title, err)
	}
	return Download{content, file}, nil
}

func chooseAttachment(task TaskRef, files []Attachment, which string) (Attachment, error) {
	choices := make([]string, len(files))
	for i, file := range files {
		choices[i] = fmt.Sprintf("%s (id %s)", file.Title, file.ID)
	}
	const mostListed = 20
	listed := strings.Join(match.Nearest(which, choices, mostListed), ", ")
	found := slices.DeleteFunc(slices.Clone(files), func(file Attachment) bool {
		return which != "" && which != file.ID && which != file.URL && match.Fold(which) != match.Fold(file.Title)
	})
	switch {
	case len(files) == 0:
		return Attachment{}, fmt.Errorf("task %s has no attachments: %w", task, ErrNotFound)
	case len(found) == 0:
		return Attachment{}, fmt.Errorf("the attachment %.200q of task %s: %w; choose from: %s", which, task, ErrNotFound, listed)
	case len(found) > 1:
		return Attachment{}, invalidf("task %s has %d such attachments, so give one by its id: %s", task, len(found), listed)
	}
	return found[0], nil
}

// checkFileHost keeps a URL that someone put in a task from reaching any other machine.
func (c *connection) checkFileHost(u *url.URL) error {
	host := strings.ToLower(u.Host)
	api, err := url.Parse(c.baseURL)
	isAPI := err == nil && u.Scheme == api.Scheme && strings.EqualFold(host, api.Host)
	isClickUp := u.Scheme == "https" &&
		(host == "attachments.clickup.com" || host == "attachments-public.clickup.com" || strings.HasSuffix(host, ".clickup-attachments.com"))
	if u.User != nil || !isAPI && !isClickUp {
		return invalidf("the file is at %.200q, which is not one of ClickUp's attachment hosts, so it was not fetched: open its URL yourself if you trust it", u.Scheme+"://"+u.Host)
	}
	return nil
}

// openFile gives up once nothing has arrived for the client's timeout, however long the whole file takes.
func (c *connection) openFile(ctx context.Context, address string) (_ io.ReadCloser, err error) {
	const mostRedirects = 5
	ctx, cancel := context.WithCancelCause(ctx)
	file := &arrivingFile{ctx: ctx, cancel: cancel, timeout: c.timeout, body: http.NoBody}
	file.timer = time.AfterFunc(c.timeout, func() { cancel(fmt.Errorf("nothing arrived for %s", c.timeout)) })
	defer func() {
		if err != nil {
			_ = file.Close() // the first error is the one to report
		}
	}()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, invalidf("%.200q is not a URL", address)
	}
	if err := c.checkFileHost(req.URL); err != nil {
		return nil, err
	}
	client := http.Client{Transport: c.http.GetClient().Transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if len(earlier) > mostRedirects {
			return fmt.Errorf("it was redirected more than %d times", mostRedirects)
		}
		return c.checkFileHost(next.URL)
	}}
	resp, err := client.Do(req) //nolint:bodyclose // closed with file
	if err != nil {
		return nil, unanswered(ctx, err)
	}
	file.body = resp.Body
	switch {
	case resp.StatusCode == http.StatusOK:
		return file, nil
	case resp.StatusCode == http.StatusNotFound:
		return nil, fmt.Errorf("its host answered %s: %w", resp.Status, ErrNotFound)
	case resp.StatusCode >= http.StatusInternalServerError:
		return nil, fmt.Errorf("its host answered %s: %w", resp.Status, ErrServer)
	}
	return nil, fmt.Errorf("its host answered %s, so open it in ClickUp: %w", resp.Status, ErrForbidden)
}

// arrivingFile is the body of a download, which fails when it stalls.
type arrivingFile struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	body    io.ReadCloser
	timer   *time.Timer
	timeout time.Duration
}

func (f *arrivingFile) Read(p []byte) (int, error) {
	f.timer.Reset(f.timeout)
	defer f.timer.Stop() // a slow reader is no stall
	n, err := f.body.Read(p)
	if err != nil && f.ctx.Err() != nil {
		err = context.Cause(f.ctx)
	}
	return n, err
}

func (f *arrivingFile) Close() error {
	f.timer.Stop()
	defer f.cancel(nil)
	return f.body.Close()
}
