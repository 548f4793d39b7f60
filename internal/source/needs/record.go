package needs

import "go/types"

// Record is a row of values that code fills in from a source that has no types.
type Record struct {
	// Name suits its Type, which has none. In names the function that scans it.
	Name, In string
	Type     types.Type
}
