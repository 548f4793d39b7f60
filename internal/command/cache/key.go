package cache

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
)

// Key is a digest. The zero Key stands for something that could not be read, and a key
// that is made from it is zero too.
type Key [sha256.Size]byte

// IsZero reports whether the key is unfit for use.
func (k Key) IsZero() bool { return k == Key{} }

// KeyOf digests a label and some other keys.
func KeyOf(label string, parts ...Key) Key {
	data := fmt.Appendf(nil, "%d:%s", len(label), label)
	for _, part := range parts {
		if part.IsZero() {
			return Key{}
		}
		data = append(data, part[:]...)
	}
	return sha256.Sum256(data)
}

// FileKey digests a file's content.
func FileKey(path string) Key {
	file, err := os.Open(path)
	if err != nil {
		return Key{}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if errors.Join(err, file.Close()) != nil {
		return Key{}
	}
	return Key(hash.Sum(nil))
}
