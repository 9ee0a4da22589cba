package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
)

//go:embed assets templates
var files embed.FS

// assets are the stylesheet, the script and the icon, by name.
type assets map[string]asset

type asset struct {
	contentType string
	content     []byte
	version     string // in its URL, so that a browser can keep it for good
}

func (a *assets) load() error {
	*a = assets{}
	for name, contentType := range map[string]string{
		"console.css": "text/css; charset=utf-8",
		"console.js":  "text/javascript; charset=utf-8",
		"icon.svg":    "image/svg+xml",
	} {
		content, err := files.ReadFile(path.Join("assets", name))
		if err != nil {
			return err
		}
		(*a)[name] = asset{contentType, content, fmt.Sprintf("%.6x", sha256.Sum256(content))}
	}
	return nil
}

func (a assets) serve(w http.ResponseWriter, r *http.Request) {
	found, ok := a[r.PathValue("name")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.FormValue("v") == found.version {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	writeCompressed(w, r, found.contentType, found.content)
}
