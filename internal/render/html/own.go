package html

import "regexp"

var opening = regexp.MustCompile(`\A<!doctype html>\s*<html lang="en">(\s*<meta [^>]*>)+\s*<title>fencepost [a-z ]*</title>`)

// IsOwn reports whether a file's content is a page that Write wrote.
func IsOwn(content []byte) bool { return opening.Match(content) }
