package sandbox

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// filter is a seccomp program, and the names of this processor's system calls.
type filter struct {
	program []unix.SockFilter
	names   map[int]string
}

// filters holds the filter for a policy that observes, and for one that does not.
var filters = map[bool]func() (*filter, error){
	true:  sync.OnceValues(func() (*filter, error) { return newFilter(observers) }),
	false: sync.OnceValues(func() (*filter, error) { return newFilter(nil) }),
}

func newFilter(observed map[string]func(*call)) (*filter, error) {
	info, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	group := seccomp.SyscallGroup{Action: seccomp.ActionUserNotify}
	names := slices.AppendSeq(slices.Collect(maps.Keys(rules)), maps.Keys(observed))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if _, exists := info.SyscallNames[name]; !exists {
			continue
		}
		if only, narrowed := onlyWhen[name]; narrowed && observed[name] == nil {
			group.NamesWithCondtions = append(group.NamesWithCondtions, seccomp.NameWithConditions{Name: name, Conditions: []seccomp.Condition{only}})
		} else {
			group.Names = append(group.Names, name)
		}
	}
	policy := seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{group}}
	instructions, err := policy.Assemble()
	if err != nil {
		return nil, err
	}
	raw, err := bpf.Assemble(instructions)
	f := &filter{names: info.SyscallNumbers}
	for _, r := range raw {
		f.program = append(f.program, unix.SockFilter{Code: r.Op, Jt: r.Jt, Jf: r.Jf, K: r.K})
	}
	return f, err
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id        uint64
		thread, _ uint32
		number    int32
		_         uint32
		_         uint64
		args      [6]uint64
	}
	response struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// supervise puts the filter on this thread, and answers it until the thread and all that
// it starts have ended.
func supervise(policy Policy) (ended <-chan struct{}, err error) {
	f, err := filters[policy.Observed != nil]()
	if err != nil {
		return nil, err
	}
	writable := []string{os.DevNull}
	for _, path := range policy.Writable {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, err
		}
		writable = append(writable, resolved)
	}
	policy.Writable = writable
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, err
	}
	program := unix.SockFprog{Len: uint16(len(f.program)), Filter: &f.program[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil, errno
	}
	done, p := make(chan struct{}), &process{Policy: policy, ports: map[uint16]bool{}}
	go func() {
		defer close(done)
		// Once it is closed, every call that the filter picks fails.
		defer func() { _ = unix.Close(int(listener)) }()
		for await(listener) {
			f.answer(listener, p)
		}
	}()
	return done, nil
}

// await returns false once nothing has the filter.
func await(listener uintptr) bool {
	for {
		polled := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		_, err := unix.Poll(polled, -1)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil || polled[0].Revents&(unix.POLLHUP|unix.POLLNVAL) != 0:
			return false
		case polled[0].Revents&unix.POLLIN != 0:
			return true
		}
	}
}

func (f *filter) answer(listener uintptr, p *process) {
	var n notification
	if !control(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &n) {
		return // A signal has ended the call.
	}
	c := &call{process: p, name: f.names[int(n.number)], thread: int(n.thread), args: n.args}
	r := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	var refusal Refusal
	if rule := rules[c.name]; rule != nil {
		refusal = rule(c)
	}
	if observer := observers[c.name]; observer != nil && p.Observed != nil {
		observer(c)
	}
	// What was read of a call that has since ended means nothing.
	if (refusal != Refusal{} || c.uses != nil) && !control(listener, unix.SECCOMP_IOCTL_NOTIF_ID_VALID, &n.id) {
		return
	}
	for _, use := range c.uses {
		p.Observed(use)
	}
	if refusal != (Refusal{}) {
		if p.Refused != nil {
			p.Refused(refusal)
		}
		r.errno, r.flags = -int32(unix.EACCES), 0
	}
	control(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &r)
}

func control[T notification | response | uint64](listener, request uintptr, arg *T) bool {
	for {
		if _, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, request, uintptr(unsafe.Pointer(arg))); errno != unix.EINTR {
			return errno == 0
		}
	}
}
