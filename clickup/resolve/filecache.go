package resolve

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/internal/atomicfile"
)

// Cache keeps look-ups beyond the life of a [Resolver]. It must serve one token only, and be
// safe for concurrent use. The values carry their own age. A cache that fails just misses.
type Cache interface {
	Get(key string) (value []byte, ok bool)
	Put(key string, value []byte)
	Clear()
}

// FileCache returns a Cache in files under dir that only their owner can read. Each token has
// its own, named by a hash. To keep two API URLs apart as well, pass the URL and token joined.
func FileCache(dir, token string) Cache { return fileCache(filepath.Join(dir, hashed(token))) }

// fileCache has a file for each key, so that processes which share it never undo each other's work.
type fileCache string

func hashed(text string) string {
	sum := sha256.Sum256([]byte("clickcrew names\x00" + text))
	return hex.EncodeToString(sum[:16])
}

func (c fileCache) path(key string) string { return filepath.Join(string(c), hashed(key)+".json") }

func (c fileCache) Get(key string) ([]byte, bool) {
	value, err := os.ReadFile(c.path(key))
	return value, err == nil
}

func (c fileCache) Put(key string, value []byte) { _ = atomicfile.Write(c.path(key), value, 0o600) }

func (c fileCache) Clear() { _ = os.RemoveAll(string(c)) }
