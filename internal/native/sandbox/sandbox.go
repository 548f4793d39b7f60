// Package sandbox starts a process that can change nothing outside the folders it is
// given, and says what it was refused.
//
// On Linux a seccomp filter hands each system call that could reach outside to a
// supervisor in this process, which lets it go on or fails it. That covers what Landlock
// does not, such as modes, times and most sockets, and it tells the caller of each
// refusal, so that a failure can be put down to the sandbox. Landlock stands behind it,
// and alone where the kernel has no such filter. Both pass to all that the process starts.
// Other systems give a parent no such means, and the process is started as it is.
//
// On request the supervisor also observes what the process reads.
//
// It guards against accidents, not against hostile code.
package sandbox

// Policy says what a process may do besides reading.
type Policy struct {
	// Writable are files and folders.
	Writable []string
	Network  Network
	// Refused hears of each refusal before the process does, on another goroutine. It may be nil.
	Refused func(Refusal)
	// Observed, if set, hears of each use in the same way, one at a time, where the system [Notices].
	Observed func(Use)
}

// Network says which addresses a process may reach.
type Network uint8

// The networks. Sockets in writable folders are always allowed.
const (
	NoNetwork Network = iota
	Loopback
	AnyNetwork
)

// Refusal is something that a process was kept from doing.
type Refusal struct {
	Kind Kind
	// Target is the file, the address, or the name of the system call.
	Target string
}

// Kind sorts refusals by what would allow them.
type Kind uint8

// The kinds of refusal.
const (
	Write Kind = iota + 1
	Connect
	System // a signal to another process, or a change to the machine
)

// String returns the refusal as what follows "tries to".
func (r Refusal) String() string {
	return [...]string{Write: "change ", Connect: "reach ", System: "call "}[r.Kind] + r.Target
}
