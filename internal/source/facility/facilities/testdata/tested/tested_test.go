package tested

import "testing"

func init() {}

func TestWrite(*testing.T) { go New().Write() }
