// Package internal holds the source of the packages that also run inside users'
// programs. It is here because a package can only embed what lies beneath it.
package internal

import "embed"

// Portable holds those packages, each in its folder.
//
//go:embed value/*.go border/*.go search/*.go shift/probe/*.go shift/gauge/*.go replay/agent/*.go
var Portable embed.FS
