package clickup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Save writes the download to a new file, and returns its path. If path is a directory, the file goes
// in it under the attachment's title. It never overwrites a file, and leaves none behind if it fails.
func (d Download) Save(path string) (saved string, _ error) {
	path = cmp.Or(path, ".")
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, safeFileName(d.Attachment.Title))
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%w: remove it, or save under another name", err)
	}
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, d)
	if err = cmp.Or(err, file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("downloading %q: %w", d.Attachment.Title, err), os.Remove(path))
	}
	return path, nil
}

// safeFileName keeps a title, which anyone may have chosen, from naming another directory or a hidden file of settings.
func safeFileName(title string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"|?*`, r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, title[strings.LastIndexAny(title, `/\`)+1:])
	name = strings.TrimRight(strings.TrimLeft(name, ".- "), ". ")
	if !filepath.IsLocal(name) { // empty, or a device on Windows
		return "attachment"
	}
	return name
}
