package testfile

import (
	"bytes"
	"errors"
	"strings"
)

// ErrDamaged marks a generated file with rows that cannot be read.
var ErrDamaged = errors.New("its rows cannot be read")

// SourceOf is the inverse of PathFor.
func SourceOf(path string) string { return strings.TrimSuffix(path, suffix) + ".go" }

// Clean returns a file's content with plain line ends and no byte-order mark.
func Clean(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}
