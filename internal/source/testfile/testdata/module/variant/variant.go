// Package variant chooses between the right code and its two rivals.
package variant

import "os"

// One and Two say which rival runs, if any.
var One, Two = os.Getenv("VARIANT") == "1", os.Getenv("VARIANT") == "2"
