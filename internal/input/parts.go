package input

// Parts returns the nodes that At has made so far, and makes none.
func (n *Node) Parts() []*Node { return n.parts }
