package goenv

import (
	"context"
	"os"
	"sync"
)

// scratch holds the folders that this process has made.
var scratch struct {
	sync.Mutex
	dirs      []string
	isRemoved bool
}

// MakeScratch makes a folder for builds, which is the caller's to remove. It is in GOTMPDIR
// where that is set, as it is by users whose temporary folder is small or cannot run programs.
func MakeScratch(ctx context.Context, dir string) (string, error) {
	env, err := Read(ctx, dir)
	if err != nil {
		return "", err
	}
	scratch.Lock()
	defer scratch.Unlock()
	if scratch.isRemoved {
		return "", context.Canceled
	}
	made, err := os.MkdirTemp(env.Temp, "fencepost-")
	if err == nil {
		scratch.dirs = append(scratch.dirs, made)
	}
	return made, err
}

// RemoveScratch removes the folders that their makers have not, and lets no more be made. It is
// for a process that exits without waiting for its work.
func RemoveScratch() {
	scratch.Lock()
	defer scratch.Unlock()
	scratch.isRemoved = true
	for _, dir := range scratch.dirs {
		// Work that still runs may add a file meanwhile.
		if os.RemoveAll(dir) != nil {
			_ = os.RemoveAll(dir)
		}
	}
}
