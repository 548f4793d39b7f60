package subjects

import "testing"

func TestMain(*testing.M) { panic("the package's own tests must be left out") }
