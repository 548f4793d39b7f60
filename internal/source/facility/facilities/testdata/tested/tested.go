// Package tested has two methods of one name, of which its test can leave only one running.
package tested

var Far, Near int

func init() { Far = 1 }

type far struct{}

func (far) Write() int { return Far }

type near struct{}

func (near) Write() int { return Near }

func New() interface{ Write() int } { return near{} }
