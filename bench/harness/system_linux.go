package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// interruptOnCancel has a command stopped as Ctrl-C would, with its children.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}

func peakKiB(state *os.ProcessState) int { return int(state.SysUsage().(*syscall.Rusage).Maxrss) }

// treeKiB returns the resident memory of a process and all its descendants.
func treeKiB(pid int) (kib int) {
	// These count from the field after the name.
	const flagsField, residentField, forkedOnly = 6, 21, 0x40
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= residentField {
		return 0
	}
	// Between fork and exec, a child shows its parent's memory.
	if flags, _ := strconv.ParseUint(fields[flagsField], 10, 64); flags&forkedOnly == 0 {
		pages, _ := strconv.Atoi(fields[residentField])
		kib = pages * (os.Getpagesize() >> 10)
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			kib += treeKiB(child)
		}
	}
	return kib
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		return string(model[1])
	}
	return ""
}
