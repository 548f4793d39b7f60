package sandbox

// Use is something outside itself that a process asks for.
type Use struct {
	Kind UseKind
	// Target is an absolute path as the process spelt it, a variable's name or an address.
	Target string
}

// UseKind sorts uses by what their outcome depends on.
type UseKind uint8

// The kinds of use.
const (
	Stat    UseKind = iota + 1 // whether a file is there, its mode and its size
	Open                       // also its content, or a folder's list of names
	Move                       // also all that is below it
	Socket                     // a socket file
	Peer                       // an address at which the process itself does not listen
	Program                    // another process
	Unseen                     // what could not be made out

	// The kernel has no part in these, so a process has to tell of them.

	Begin       // from here on, it does tell
	Variable    // one environment variable
	Environment // all of them
	Times       // the time of some file
)

// NoteDescriptor is no open file. A process tells of a use by calling faccessat with it, no
// path, the kind, and the address and length of the target. The call only fails.
const NoteDescriptor = 0x7fe9c0de
