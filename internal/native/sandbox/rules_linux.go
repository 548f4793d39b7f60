package sandbox

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"
)

// process is what the supervisor knows of a command, and of all that it starts.
type process struct {
	Policy
	// ports are those that it was observed to listen at.
	ports map[uint16]bool
}

// call is a system call that waits for an answer.
type call struct {
	*process
	name   string
	thread int
	args   [6]uint64
	uses   []Use
}

// rule returns the zero Refusal to let a call go on.
type rule func(*call) Refusal

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// onlyWhen keeps the commonest calls in the kernel where they are harmless.
var onlyWhen = map[string]seccomp.Condition{
	"open":   {Argument: 1, Operation: seccomp.BitsSet, Value: writeFlags},
	"openat": {Argument: 2, Operation: seccomp.BitsSet, Value: writeFlags},
	"sendto": {Argument: 4, Operation: seccomp.NotEqual, Value: 0},
}

// rules holds the calls that can reach outside, by name. Numbers are places of arguments.
var rules = byName(map[string]rule{
	"creat":   changes(operand{none, 0, opened}),
	"open":    opens(1, operand{none, 0, opened}),
	"openat":  opens(2, operand{0, 1, opened}),
	"openat2": opensBy(2),

	"chmod chown chown32 utime utimes truncate truncate64 setxattr removexattr":                 changes(operand{none, 0, followed}),
	"fchmodat fchmodat2 fchownat utimensat utimensat_time64 futimesat setxattrat removexattrat": changes(operand{0, 1, followed}),
	"fchmod fchown fchown32 fsetxattr fremovexattr":                                             changes(operand{0, none, followed}),

	"unlink rmdir lchown lchown32 lsetxattr lremovexattr": changes(operand{none, 0, existing}),
	"unlinkat":                  changes(operand{0, 1, existing}),
	"mkdir mknod":               changes(operand{none, 0, created}),
	"mkdirat mknodat":           changes(operand{0, 1, created}),
	"symlink":                   changes(operand{none, 1, created}),
	"symlinkat":                 changes(operand{1, 2, created}),
	"rename link":               changes(operand{none, 0, existing}, operand{none, 1, replaced}),
	"renameat renameat2 linkat": changes(operand{0, 1, existing}, operand{2, 3, replaced}),

	"bind":     func(c *call) Refusal { return c.address(c.args[1], c.args[2]) },
	"connect":  func(c *call) Refusal { return c.address(c.args[1], c.args[2]) },
	"sendto":   func(c *call) Refusal { return c.address(c.args[4], c.args[5]) },
	"sendmsg":  func(c *call) Refusal { return c.messages(1) },
	"sendmmsg": func(c *call) Refusal { return c.messages(c.args[2]) },

	"kill":              func(c *call) Refusal { return c.signals(int(int32(c.args[0]))) },
	"pidfd_send_signal": func(c *call) Refusal { return c.signals(number(c.proc("fdinfo/%d", c.args[0]), "Pid")) },

	// The calls made through io_uring would pass the filter unseen.
	"io_uring_setup mount umount2 reboot sethostname setdomainname settimeofday clock_settime swapon swapoff": (*call).refuse,
})

func byName[T any](groups map[string]T) map[string]T {
	all := map[string]T{}
	for names, r := range groups {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}

func (c *call) refuse() Refusal { return Refusal{System, c.name} }

// proc returns a path under the calling thread's folder in /proc.
func (c *call) proc(format string, args ...any) string {
	return fmt.Sprintf("/proc/%d/", c.thread) + fmt.Sprintf(format, args...)
}

// read returns as much of the caller's memory as can be read, up to a size.
func (c *call) read(address uint64, size int) []byte {
	memory, err := os.Open(c.proc("mem"))
	if err != nil {
		return nil
	}
	defer func() { _ = memory.Close() }()
	data := make([]byte, size)
	n, _ := memory.ReadAt(data, int64(address))
	return data[:n]
}

func (c *call) text(address uint64) (string, bool) {
	text, _, ends := bytes.Cut(c.read(address, unix.PathMax), []byte{0})
	return string(text), ends
}

// opens is the rule for a call that opens a file, given the place of its flags.
func opens(flags int, file operand) rule {
	return func(c *call) Refusal {
		if c.args[flags]&writeFlags == 0 {
			return Refusal{}
		}
		return changes(file)(c)
	}
}

// opensBy is the rule for openat2, whose flags are the first field of a struct.
func opensBy(how int) rule {
	return func(c *call) Refusal {
		if flags := c.read(c.args[how], 8); len(flags) == 8 && binary.NativeEndian.Uint64(flags)&writeFlags == 0 {
			return Refusal{}
		}
		return changes(operand{0, 1, opened})(c)
	}
}

// signals lets a process signal its own group, and what it has started.
func (c *call) signals(pid int) Refusal {
	group, _ := unix.Getpgid(c.thread)
	switch {
	case c.args[1] == 0 || pid == 0:
		return Refusal{}
	case pid == -1 && c.name == "kill":
		return c.refuse()
	case pid == -1:
		return Refusal{} // The descriptor's process has ended.
	}
	pid = max(pid, -pid)
	if _, err := unix.Getpgid(pid); err != nil {
		return Refusal{}
	}
	for ; pid > 1; pid = number(fmt.Sprintf("/proc/%d/status", pid), "PPid") {
		if other, _ := unix.Getpgid(pid); other == group || pid == number(c.proc("status"), "Tgid") {
			return Refusal{}
		}
	}
	return c.refuse()
}

var numberLine = regexp.MustCompile(`(?m)^(\w+):\s+(-?\d+)$`)

// number returns a field of a file in /proc, or 0.
func number(file, field string) int {
	content, _ := os.ReadFile(file)
	for _, line := range numberLine.FindAllSubmatch(content, -1) {
		if string(line[1]) == field {
			n, _ := strconv.Atoi(string(line[2]))
			return n
		}
	}
	return 0
}
