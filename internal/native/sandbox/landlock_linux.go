package sandbox

import (
	"fmt"
	"os"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// landlockVersion is 0 where the kernel has no Landlock.
func landlockVersion() int {
	version, _ := landlock.LandlockGetABIVersion()
	return max(version, 0)
}

// restrictThread forbids as much as the kernel's Landlock knows of.
func restrictThread(policy Policy) error {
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
	if version >= 4 && policy.Network == NoNetwork {
		forbidden.HandledAccessNet = landlock.AccessNetBindTCP | landlock.AccessNetConnectTCP
	}
	rules, err := landlock.LandlockCreateRuleset(&forbidden, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(rules) }()
	for _, path := range append([]string{os.DevNull}, policy.Writable...) {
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
