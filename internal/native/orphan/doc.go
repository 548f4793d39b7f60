// Package orphan ends what a go command that was stopped has left running.
//
// Package runner gives each of its children a process group, and kills that. The go commands
// that go/packages starts cannot be given one, and their compilers run on for seconds after them.
package orphan
