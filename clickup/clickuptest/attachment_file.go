package clickuptest

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
)

// filesPath is where the server serves the content of attachments.
const filesPath = "/attachments/"

// fileURL is an address on the server itself, whose host is known only from the requests that it gets.
type fileURL struct {
	server *Server
	path   string
}

// MarshalText runs with the server's lock held, as every reply is written.
func (u fileURL) MarshalText() ([]byte, error) { return []byte(u.server.origin + u.path), nil }

func originOf(r *http.Request) string {
	scheme := cmp.Or(r.URL.Scheme, "http")
	if r.TLS != nil {
		scheme = "https"
	}
	return scheme + "://" + cmp.Or(r.Host, r.URL.Host)
}

// serveFile asks for no token: in ClickUp, anyone who has an attachment's URL can read it.
func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	id, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, filesPath), "/")
	s.mu.Lock()
	file := s.files[id]
	s.mu.Unlock()
	if file == nil || int64(len(file.content)) != file.Size {
		http.Error(w, "clickuptest: no such file, or one too large to keep", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", cmp.Or(file.MimeType, "application/octet-stream"))
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Length", strconv.Itoa(len(file.content)))
	w.WriteHeader(http.StatusOK)
	_, _ = w.Write(file.content) // a client that has left needs no answer
}
