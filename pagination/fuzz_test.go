package pagination

import (
	"encoding/base64"
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzResume(f *testing.F) {
	f.Add(bookmark{At: Position{Page: 3}, Skip: 2, NextItem: 7}.encode(CursorStyle))
	f.Add(bookmark{At: Position{Cursor: "é/+", Timestamp: -1}, LastPage: 1 << 63, Tail: 9}.encode(CursorStyle))
	f.Add("\x01\x02\x03\x04\x05\x06\x07cursor")
	f.Add("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00\x00\x00\x00\x00\x00")
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		// A fuzzer would seldom guess a checksum, so the text is also tried under a true one.
		signed := binary.BigEndian.AppendUint32([]byte(text), checksum(CursorStyle, []byte(text)))
		for _, resume := range []string{text, "r" + base64.RawURLEncoding.EncodeToString(signed)} {
			mark, err := decodeBookmark(resume, CursorStyle)
			if err != nil {
				require.ErrorIs(t, err, ErrBadResume)
				continue
			}
			again, err := decodeBookmark(mark.encode(CursorStyle), CursorStyle)
			require.NoError(t, err)
			require.Equal(t, mark, again)
			require.Contains(t, []int{0, 1, 2, 3}, mark.firstUnseen([]digest{4, 5, 6}))
		}
	})
}
