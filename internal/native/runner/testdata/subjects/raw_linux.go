package subjects

import (
	"syscall"
	"unsafe"
)

func RawChmod() bool {
	name, here := []byte("effects.go\x00"), -100
	_, _, errno := syscall.Syscall(syscall.SYS_FCHMODAT, uintptr(here), uintptr(unsafe.Pointer(&name[0])), 0o600)
	return errno == 0
}
