package subjects

import (
	"net"
	"os"
	"path/filepath"
)

// wroteEarly tries the package's own folder, of which the tests run a copy.
var wroteEarly = os.WriteFile("early.txt", nil, 0o600) == nil

func Write() (early, here, temp, null, readHere bool) {
	_, err := os.Stat("effects.go")
	return wroteEarly, writes("late.txt"), writes(filepath.Join(os.TempDir(), "a.txt")), writes(os.DevNull), err == nil
}

func writes(name string) bool { return os.WriteFile(name, []byte("x"), 0o600) == nil }

func Dial(address string) bool {
	_, err := net.Dial("tcp", address)
	return err == nil
}
