package goenv

import (
	"path/filepath"
	"strings"
)

// OverlayFlags returns the flags that the go command needs beside an overlay of some files. It
// reads vendor/modules.txt past any overlay, so a version with another cannot use vendoring.
func OverlayFlags(files map[string][]byte) []string {
	for path := range files {
		if strings.HasSuffix(filepath.ToSlash(path), "/vendor/modules.txt") {
			return []string{"-mod=readonly"}
		}
	}
	return nil
}
