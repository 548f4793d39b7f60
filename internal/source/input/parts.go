package input

import (
	"cmp"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// Parts returns the nodes that At has made so far, and makes none. Through a view, a field
// that is not shared has a node with no variable.
func (n *Node) Parts() []*Node {
	if n.view == nil {
		return n.parts
	}
	count := len(n.shared.parts)
	if n.Shape.Kind == value.Struct && count > 0 {
		count = n.Shape.Len
	}
	parts := make([]*Node, count)
	for i := range parts {
		parts[i] = cmp.Or(n.At(i), &Node{Shape: n.Shape.At(i)})
	}
	return parts
}
