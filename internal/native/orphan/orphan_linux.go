package orphan

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// inherited are children that this process did not start, such as a shell's for >(tee log).
var inherited = func() (pids []int) {
	list, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid())) // Without it, children finds none either.
	return numbers(list)
}()

// Adopt makes this process the parent of its descendants as their own parents end. Kill ends
// those that are in its process group, and is for when it is about to exit.
func Adopt() (kill func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // At worst they end by themselves.
	return func() {
		// Each round makes children of the grandchildren.
		for pids := children(); len(pids) > 0; pids = children() {
			for _, pid := range pids {
				if unix.Kill(pid, unix.SIGKILL) != nil {
					inherited = append(inherited, pid)
					continue
				}
				_, _ = unix.Wait4(pid, nil, 0, nil) // Whoever started it may have been first.
			}
		}
	}
}

func children() (pids []int) {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		list, _ := os.ReadFile("/proc/self/task/" + thread.Name() + "/children") // The thread may have ended.
		pids = append(pids, numbers(list)...)
	}
	return slices.DeleteFunc(pids, func(pid int) bool {
		group, err := unix.Getpgid(pid)
		return err != nil || group != unix.Getpgrp() || slices.Contains(inherited, pid)
	})
}

func numbers(list []byte) (pids []int) {
	for field := range bytes.FieldsSeq(list) {
		if pid, err := strconv.Atoi(string(field)); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
