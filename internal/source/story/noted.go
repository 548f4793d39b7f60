package story

import (
	"go/types"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Noted is what one stub of a story was called with.
type Noted struct {
	// Stub is the name of its type, and Of says what that stands in for.
	Stub, Of string
	Calls    []string
}

// Noted returns the stubs of a story that returned, in the order of their making.
func (c *Operations) Noted(sig *value.Signature, args []value.Value, o *value.Outcome) (all []Noted) {
	if o.End != value.Returned {
		return nil
	}
	for _, s := range c.SequenceOf(sig, args, o, nil).actions {
		op := c.ops[s.op]
		stub := c.stubOf(op)
		if stub == nil || op.form != building || s.end() != played {
			continue
		}
		noted := Noted{Stub: stub.Name}
		switch {
		case stub.IsShared():
			noted.Stub, noted.Of = stub.Constructor(), stub.declared.Name
		case stub.declared != nil:
			noted.Of = shortName(stub.declared.Implements)
		default:
			noted.Of = types.TypeString(stub.of, func(pkg *types.Package) string {
				if pkg == c.home {
					return ""
				}
				return pkg.Name()
			})
		}
		for _, call := range output(s.entry, op.results[0].slot).Elems {
			noted.Calls = append(noted.Calls, call.Text)
		}
		for _, one := range op.texts {
			// A text has a line for each call.
			lines := strings.Split(output(s.entry, one.slot).Text, "\n")
			for i := range min(len(lines), len(noted.Calls)) {
				noted.Calls[i] += " of " + lines[i]
			}
		}
		all = append(all, noted)
	}
	return all
}
