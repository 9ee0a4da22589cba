package pagination

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
)

// ErrBadResume is a resume value that this listing did not give out.
var ErrBadResume = errors.New("that is not a resume value of this listing: pass it exactly as it was given, with the same other arguments, or leave it out to start again")

// bookmark is a place between two items.
type bookmark struct {
	At       Position
	Skip     int    // items of that page that were already handed out
	NextItem digest // the first that was not
	LastPage digest
	LastItem digest
	Tail     uint64 // see tailOf
}

const tailLength = 7

// tailOf packs a byte from each of the last few keys.
func tailOf(keys []digest) (tail uint64) {
	for _, key := range keys[max(len(keys)-tailLength, 0):] {
		tail = tail<<8 | uint64(byte(key))
	}
	return tail
}

// firstUnseen finds the bookmark in its page, which may have shifted since.
func (b bookmark) firstUnseen(page []digest) int {
	if b.Skip < len(page) && page[b.Skip] == b.NextItem {
		return b.Skip
	}
	if i := slices.Index(page, b.NextItem); i >= 0 {
		return i
	}
	// New items push the end of one page onto the next. What comes before the last item
	// must match too: had that item merely moved down, its new neighbours would be lost.
	if i := slices.Index(page, b.LastItem); i >= 0 && i <= tailLength && tailOf(page[:i]) == b.Tail&(1<<(8*i)-1) {
		return i + 1
	}
	return min(b.Skip, len(page))
}

// The form is binary because a model pays for, and must copy, every character.
// The checksum covers the style, and catches a value that was copied wrongly.
func (b bookmark) encode(style Style) string {
	var data []byte
	for _, n := range []uint64{
		uint64(b.At.Page), uint64(b.At.Timestamp), uint64(b.Skip), uint64(b.NextItem), uint64(b.LastPage), uint64(b.LastItem), b.Tail,
	} {
		data = binary.AppendUvarint(data, n)
	}
	data = append(data, b.At.Cursor+b.At.ID...)
	data = binary.BigEndian.AppendUint32(data, checksum(style, data))
	// The prefix keeps a shell flag's value from starting with a hyphen.
	return "r" + base64.RawURLEncoding.EncodeToString(data)
}

func decodeBookmark(resume string, style Style) (bookmark, error) {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(resume), "r"))
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != checksum(style, data[:end]) {
		return bookmark{}, ErrBadResume
	}
	data = data[:end]
	var numbers [7]uint64
	for i := range numbers {
		n, size := binary.Uvarint(data)
		if size <= 0 {
			return bookmark{}, ErrBadResume
		}
		numbers[i], data = n, data[size:]
	}
	b := bookmark{
		At:   Position{Page: int(numbers[0]), Timestamp: int64(numbers[1])},
		Skip: int(numbers[2]), NextItem: digest(numbers[3]), LastPage: digest(numbers[4]), LastItem: digest(numbers[5]), Tail: numbers[6],
	}
	if style == CursorStyle {
		b.At.Cursor = string(data)
	} else {
		b.At.ID = string(data)
	}
	if b.At.Page < 0 || b.Skip < 0 {
		return bookmark{}, ErrBadResume
	}
	return b, nil
}

func checksum(style Style, data []byte) uint32 {
	return crc32.ChecksumIEEE(append([]byte(style), data...))
}
