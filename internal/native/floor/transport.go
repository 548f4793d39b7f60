package floor

import (
	"os"
	"path/filepath"
	"regexp"
)

// connecting matches the start of each method by which an http.Transport makes a connection.
var connecting = regexp.MustCompile(`(?m)^func \(\w+ \*Transport\) (RoundTrip|NewClientConn)\(.*, error\) \{`)

// Dials is the call that such a method asks leave for.
const Dials = "Transport.RoundTrip"

const inHTTP = `package http

import "syscall"

const fencepostRefusal = syscall.EPERM

func fencepostRefuses() bool {
	return syscall.` + Refuses + ` != nil && syscall.` + Refuses + `("` + Dials + `", ^uintptr(0))
}
`

// guardTransport refuses a request before it is sent. A transport dials on another goroutine, by a
// function of the user's, and may ask the C library for an address, where no other guard stands.
func (t Target) guardTransport(files map[string][]byte) error {
	dir := filepath.Join("src", "net", "http")
	for i, name := range []string{"roundtrip.go", "clientconn.go"} {
		path := filepath.Join(dir, name)
		source, err := os.ReadFile(filepath.Join(t.Root, path))
		switch {
		case os.IsNotExist(err) && i > 0:
			continue
		case err != nil:
			return err
		case !connecting.Match(source):
			return t.unknown(path)
		}
		files[path] = connecting.ReplaceAll(source, []byte("$0 if fencepostRefuses() { return nil, fencepostRefusal };"))
	}
	files[filepath.Join(dir, addedFile)] = []byte(inHTTP)
	return nil
}
