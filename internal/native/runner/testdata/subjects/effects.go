package subjects

import (
	"net"
	"os"
	"path/filepath"
)

// Start-up code has only the sandbox to hold it. The package's folder is a copy.
var (
	_, unread = os.Stat("effects.go")
	early     = [...]bool{writes("early.txt"), os.Chmod("effects.go", 0o600) == nil, listens(), writes(filepath.Join(os.TempDir(), "a.txt")), writes(os.DevNull), unread == nil}
)

func Early() [6]bool { return early }

func writes(name string) bool { return os.WriteFile(name, []byte("x"), 0o600) == nil }

func listens() bool {
	_, err := net.Listen("tcp", "127.0.0.1:0")
	return err == nil
}

func Write() bool { return writes(filepath.Join(os.TempDir(), "b.txt")) }

func Dial(address string) bool {
	_, err := net.Dial("tcp", address)
	return err == nil
}
