package replay

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// capMemory runs its arguments in 3 GiB of address space, of which Go's runtime
// reserves over one. It fails only where the limit is already lower.
const capMemory = `ulimit -v 3145728 2>/dev/null; exec "$@"`

// launchConfined starts a command with its memory capped, no TCP, and only one
// folder to write in.
func launchConfined(cmd *exec.Cmd, writable string) error {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", capMemory, "sh"}, cmd.Args...)
	return launchRestricted(cmd, []string{writable}, landlock.AccessNetBindTCP|landlock.AccessNetConnectTCP)
}

// launchWriting starts a command that can write only in the given files and folders.
func launchWriting(cmd *exec.Cmd, writable []string) error { return launchRestricted(cmd, writable, 0) }

// ConfinesWrites reports whether this system can keep a process from writing.
func ConfinesWrites() bool { return landlockVersion() > 0 }

// launchRestricted relies on a child taking its Landlock rules from the thread
// that starts it, so that they hold from its first instruction.
func launchRestricted(cmd *exec.Cmd, writable []string, forbiddenNet uint64) error {
	started := make(chan error)
	go func() {
		// The thread is never unlocked, so that it ends with this goroutine.
		runtime.LockOSThread()
		if err := restrictThread(writable, forbiddenNet); err != nil {
			started <- fmt.Errorf("setting up Landlock: %w", err)
			return
		}
		started <- cmd.Start()
	}()
	return <-started
}

// landlockVersion is 0 where the kernel has no Landlock.
func landlockVersion() int {
	version, _ := landlock.LandlockGetABIVersion()
	return max(version, 0)
}

// restrictThread forbids as much as the kernel's Landlock knows of.
func restrictThread(writable []string, forbiddenNet uint64) error {
	version := landlockVersion()
	if version == 0 {
		return nil
	}
	forbidden := landlock.RulesetAttr{
		HandledAccessFS: landlock.AccessFSWriteFile | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile |
			landlock.AccessFSMakeChar | landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSock |
			landlock.AccessFSMakeFifo | landlock.AccessFSMakeBlock | landlock.AccessFSMakeSym,
	}
	if version >= 2 {
		forbidden.HandledAccessFS |= landlock.AccessFSRefer
	}
	if version >= 3 {
		forbidden.HandledAccessFS |= landlock.AccessFSTruncate
	}
	if version >= 4 {
		forbidden.HandledAccessNet = forbiddenNet
	}
	rules, err := landlock.LandlockCreateRuleset(&forbidden, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(rules) }()
	for _, path := range append([]string{os.DevNull}, writable...) {
		if err := allow(rules, path, forbidden.HandledAccessFS); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return landlock.LandlockRestrictSelf(rules, 0)
}

func allow(rules int, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	var status unix.Stat_t
	if err := unix.Fstat(fd, &status); err != nil {
		return err
	}
	if status.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &= landlock.AccessFSWriteFile | landlock.AccessFSTruncate
	}
	return landlock.LandlockAddPathBeneathRule(rules, &landlock.PathBeneathAttr{AllowedAccess: access, ParentFd: fd}, 0)
}
