package bound

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const (
	// shortestInline is the size from which a data URL is left out.
	shortestInline = 1000
	// mostKept bounds the bytes of inline data that a server keeps for later edits.
	mostKept = 32 << 20
	// inlinePlaceholder has no character that JSON escapes, so it reads the same inside any string.
	inlinePlaceholder = "[inline data omitted: %d KB, ref %s]"
)

var (
	dataHeader   = regexp.MustCompile(`^data:[\w.+/-]*(;[\w.+=-]+)*,`)
	placeholders = regexp.MustCompile(`inline data omitted: \d+ KB, ref ([0-9a-f]{12})`)
	textMarkers  = regexp.MustCompile(`text cut: \d+ more characters, ` + RestArgument + ` `)
)

// InlineData keeps the data URLs that were left out of results, so that a text
// that comes back edited gets them again. The zero value is ready, and safe for concurrent use.
type InlineData struct {
	mu    sync.Mutex
	urls  map[inlineKey]string
	order []inlineKey // the oldest first
	size  int
}

// inlineKey has the caller in it, so that nobody gets data that only another could read.
type inlineKey struct{ caller, ref string }

// LeaveOut replaces each long data URL in a result with a placeholder, and reports whether there was one.
func (d *InlineData) LeaveOut(caller, result string) (_ string, found bool) {
	var out strings.Builder
	for {
		start, end := nextDataURL(result)
		if end == 0 {
			break
		}
		url := result[start:end]
		ref := refOf(url)
		d.keep(inlineKey{caller, ref}, url)
		out.WriteString(result[:start])
		fmt.Fprintf(&out, inlinePlaceholder, (len(url)+500)/1000, ref)
		result, found = result[end:], true
	}
	if !found {
		return result, false
	}
	return out.String() + result, true
}

// nextDataURL finds the first long data URL in text. Its end is zero if there is none.
func nextDataURL(text string) (start, end int) {
	const scheme = "data:"
	for {
		i := strings.Index(text[end:], scheme)
		if i < 0 {
			return 0, 0
		}
		start = end + i
		header := dataHeader.FindString(text[start:])
		end = start + max(len(header), len(scheme))
		for header != "" && end < len(text) && isPayload(text[end]) {
			end++
		}
		if end-start >= shortestInline {
			return start, end
		}
	}
}

// isPayload reports whether c can be part of base64 or of percent-encoded text.
func isPayload(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || strings.IndexByte("+/=%._~-", c) >= 0
}

func (d *InlineData) keep(key inlineKey, url string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, kept := d.urls[key]; kept || len(url) > mostKept {
		return
	}
	if d.urls == nil {
		d.urls = map[inlineKey]string{}
	}
	d.urls[key] = strings.Clone(url) // or it would keep its whole result alive
	d.order, d.size = append(d.order, key), d.size+len(url)
	for d.size > mostKept {
		d.size -= len(d.urls[d.order[0]])
		delete(d.urls, d.order[0])
		d.order = d.order[1:]
	}
}

// PutBack returns a write's arguments with the data in place of each placeholder, within limit bytes.
// It refuses a placeholder whose data it does not have, and a text that was cut: to write either would destroy the original.
func (d *InlineData) PutBack(caller, arguments string, limit int) (string, error) {
	if textMarkers.MatchString(arguments) {
		return "", errors.New("nothing was written: the text has a \"text cut\" marker, so it is only a part of the original, and the rest would be lost. " +
			"Append to the original, or read all of it with " + RestArgument + " and send it whole")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var out strings.Builder
	done := 0
	for _, at := range placeholders.FindAllStringSubmatchIndex(arguments, -1) {
		url, kept := d.urls[inlineKey{caller, arguments[at[2]:at[3]]}]
		bracketed := strings.HasSuffix(arguments[:at[0]], "[") && strings.HasPrefix(arguments[at[1]:], "]")
		if !kept || !bracketed {
			return "", errors.New("nothing was written: the text has an \"inline data omitted\" placeholder whose data this server cannot put back. " +
				"Read the text again and copy the placeholder exactly, or append to the original, or remove the placeholder to drop that data")
		}
		out.WriteString(arguments[done:at[0]-len("[")] + url)
		if done = at[1] + len("]"); out.Len() > limit {
			return "", fmt.Errorf("nothing was written: with its inline data put back, the call is over the limit of %d bytes", limit)
		}
	}
	return out.String() + arguments[done:], nil
}
