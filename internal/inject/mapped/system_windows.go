package mapped

import (
	"syscall"
	"unsafe"
)

func mapFile(name string) ([]byte, error) {
	file, size, err := openState(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	mapping, err := syscall.CreateFileMapping(syscall.Handle(file.Fd()), nil, syscall.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.CloseHandle(mapping) }()
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_WRITE, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size), nil
}

// capMemory does nothing: here it is the parent that sets the cap.
func capMemory(int64) {}
