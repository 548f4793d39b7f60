package load

import (
	"fmt"
	"go/version"
	"strings"
)

// compareToolchains refuses a Go that is newer than the one that built this program,
// whose parser and type checker would not know its language or library.
func compareToolchains(found, own string) error {
	// A version may be followed by the experiments that it was built with.
	language := func(v string) string { return version.Lang(strings.Split(v, " ")[0]) }
	if language(own) != "" && version.Compare(language(found), language(own)) > 0 {
		return fmt.Errorf("the go command here is %s, and fencepost was built with %s: reinstall fencepost with the newer Go", found, own)
	}
	return nil
}
