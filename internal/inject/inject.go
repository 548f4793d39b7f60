// Package inject holds the source of the packages that are compiled into users' test binaries.
//
// They import only the standard library and each other, and keep to the language of Go 1.22,
// so that they build in any module. An overlay puts them there; no file is written.
package inject

import "embed"

// Source holds those packages, each in its folder.
//
//go:embed */*.go
var Source embed.FS
