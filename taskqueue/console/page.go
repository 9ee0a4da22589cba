package console

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// page is what goes into the frame that all pages share.
type page struct {
	Title    string
	Section  string // the entry of the menu that is marked
	Template string
	Data     any
	// Once is a page that answers a form, or tells of a failure, and so is never refreshed.
	Once bool
}

// pageFunc reads what one page shows.
type pageFunc func(context.Context, *visit) (page, error)

// frame is what the template "frame" shows.
type frame struct {
	page
	Body       template.HTML
	Notice     string
	Me         *taskqueue.Identity // nil unless signed in
	NeedCount  string              // empty for none
	HasTokens  bool
	CanSignOut bool
}

func (c *console) page(read pageFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(liveHeader) != "" {
			c.serveLive(w, r, read)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		v, err := c.begin(ctx, r)
		var html []byte
		if err == nil {
			html, err = v.show(ctx, read)
		}
		if err != nil {
			c.showFailure(w, r, v, err)
			return
		}
		if v.metered != nil {
			c.renderingOf(r, visible).expire()
		}
		setFresh(w, v.fresh())
		writeCompressed(w, r, htmlType, html)
	}
}

// show reads a page, and renders it in its frame.
func (v *visit) show(ctx context.Context, read pageFunc) ([]byte, error) {
	p, err := read(ctx, v)
	if err != nil {
		return nil, err
	}
	// The count is a courtesy on most pages, so a failure to read it does not fail them.
	_, _ = v.inbox(ctx)
	return v.console.render(v, p)
}

// render puts a page in its frame. v is nil for someone who has not signed in.
func (c *console) render(v *visit, p page) ([]byte, error) {
	f, zone := frame{page: p, Notice: c.Notice}, time.UTC
	if v != nil {
		_, f.CanSignOut = c.SignIn.(*Links)
		f.Me, f.HasTokens, zone = &v.me, v.Keyring != nil, v.Zone
		if v.needs != nil && len(v.needs.Needs) > 0 {
			f.NeedCount = needCount(*v.needs)
		}
	}
	body, err := c.execute(zone, p.Template, p.Data)
	if err != nil {
		return nil, err
	}
	f.Body = body
	whole, err := c.execute(zone, "frame", f)
	return []byte(whole), err
}

func needCount(page taskqueue.NeedPage) string {
	if page.More && len(page.Needs) >= taskqueue.DefaultNeedLimit {
		return fmt.Sprintf("%d+", len(page.Needs))
	}
	return strconv.Itoa(len(page.Needs))
}

const htmlType = "text/html; charset=utf-8"

// writeCompressed is for pages and assets. The answer to a form may hold a secret, which compression could leak.
func writeCompressed(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		var packed bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid, and a buffer never fails
		_, _ = writer.Write(body)
		_ = writer.Close()
		w.Header().Set("Content-Encoding", "gzip")
		body = packed.Bytes()
	}
	_, _ = w.Write(body) // a visitor who has left needs no answer
}
