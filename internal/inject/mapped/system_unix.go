//go:build unix

package mapped

import "syscall"

func mapFile(name string) ([]byte, error) {
	file, size, err := openState(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
}

// capMemory is the net for growth in code that has no ticks. It leaves room for
// the race detector and for the programs that a test starts.
func capMemory(maxBytes int64) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) == nil {
		lower(&limit.Cur, 2<<30+4*maxBytes)
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
	}
}

// lower is generic because systems differ on the type of a limit.
func lower[T int64 | uint64](limit *T, to int64) { *limit = min(*limit, T(to)) }
