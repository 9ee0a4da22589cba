package importer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clickcrew/clickcrew/taskqueue"
)

var (
	errTooLarge = taskqueue.Invalidf("the file is larger than %d MiB: split it, and import each part", MaxBytes>>20)
	errTooLong  = taskqueue.Invalidf("the file has more than 100,000 rows: split it, and import each part")
)

// readText returns a file's text, with \n at the end of every line.
func readText(file io.Reader) (string, error) {
	var text strings.Builder
	size := sizeOf(file)
	if size > MaxBytes {
		return "", errTooLarge
	}
	text.Grow(int(size) + 1)
	limited := &io.LimitedReader{R: file, N: MaxBytes + 1}
	_, err := io.Copy(&text, transform.NewReader(limited, unicode.BOMOverride(encoding.UTF8Validator)))
	switch {
	case limited.N == 0:
		return "", errTooLarge
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return "", taskqueue.Invalidf(`line %d is not UTF-8 text: save the file as UTF-8, or a workbook as "CSV UTF-8"`, strings.Count(text.String(), "\n")+1)
	case err != nil:
		return "", fmt.Errorf("reading the file: %w", err)
	}
	text.WriteByte('\n')
	return strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r\n", "\n"), "\r", "\n"), nil
}

// sizeOf returns the size of a file on disk, and otherwise 0.
func sizeOf(file io.Reader) int64 {
	if onDisk, ok := file.(fs.File); ok {
		if info, err := onDisk.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}
