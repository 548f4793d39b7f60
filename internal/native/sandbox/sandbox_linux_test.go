package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// attempts are what the confined process tries, on a folder that holds a file and a socket.
var attempts = map[string]func(dir string) error{
	"write":    func(dir string) error { return os.WriteFile(dir+"/file", nil, 0o600) },
	"create":   func(dir string) error { return os.WriteFile(dir+"/new", nil, 0o600) },
	"chmod":    func(dir string) error { return os.Chmod(dir+"/file", 0o400) },
	"chtimes":  func(dir string) error { return os.Chtimes(dir+"/file", time.Unix(1, 0), time.Unix(1, 0)) },
	"truncate": func(dir string) error { return os.Truncate(dir+"/file", 0) },
	"remove":   func(dir string) error { return os.RemoveAll(dir + "/file") },
	"mkdir":    func(dir string) error { return os.MkdirAll(dir+"/a/b", 0o700) },
	"rename":   func(dir string) error { return os.Rename(dir+"/file", dir+"/new") },
	"symlink":  func(dir string) error { return os.Symlink("file", dir+"/new") },
	"relative": func(dir string) error { return errors.Join(os.Chdir(dir), os.Chmod("file", 0o400)) },
	"child":    func(dir string) error { return exec.Command("chmod", "400", dir+"/file").Run() },
	"fchmod": func(dir string) error {
		file, err := os.Open(dir + "/file")
		return errors.Join(err, file.Chmod(0o400))
	},
	"through a link": func(dir string) error {
		link := os.Getenv("OWN") + "/link"
		return errors.Join(os.Symlink(dir+"/file", link), os.Chmod(link, 0o400))
	},
	"unix socket": func(dir string) error { return dial("unix", dir+"/socket") },
}

// others are tried on an argument of the test's choosing.
var others = map[string]func(arg string) error{
	"tcp": func(address string) error { return dial("tcp", address) },
	"udp": func(address string) error { return dial("udp", address) },
	"listen": func(address string) error {
		_, err := net.Listen("tcp", address)
		return err
	},
	"remove what is missing": func(dir string) error {
		if err := os.Remove(dir + "/missing"); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("got %w", err)
		}
		return nil
	},
	"signal": func(pid string) error {
		n, _ := strconv.Atoi(pid)
		return syscall.Kill(n, syscall.SIGCONT)
	},
	"kill a child": func(string) error {
		child := exec.Command("sleep", "60")
		child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		return errors.Join(child.Start(), child.Process.Kill())
	},
}

func dial(network, address string) error {
	_, err := net.Dial(network, address)
	return err
}

func TestMain(m *testing.M) {
	name := os.Getenv("ATTEMPT")
	if name == "" {
		m.Run()
		return
	}
	attempt := attempts[name]
	if attempt == nil {
		attempt = others[name]
	}
	if err := attempt(os.Getenv("ARGUMENT")); err != nil {
		os.Exit(1)
	}
}

// try makes an attempt in a confined process, which may write in own.
func try(t *testing.T, name, arg, own string, network Network) (passed bool, refused []Refusal) {
	t.Helper()
	if !Notices() {
		t.Skip("no supervisor can run here")
	}
	var mu sync.Mutex
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "ATTEMPT="+name, "ARGUMENT="+arg, "OWN="+own)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := Start(cmd, Policy{Writable: []string{own}, Network: network, Refused: func(r Refusal) {
		mu.Lock()
		defer mu.Unlock()
		refused = append(refused, r)
	}})
	if err != nil {
		t.Fatal(err)
	}
	passed = cmd.Wait() == nil
	mu.Lock()
	defer mu.Unlock()
	return passed, refused
}

func furnished(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	listener, err := net.Listen("unix", dir+"/socket")
	if err := errors.Join(err, os.WriteFile(dir+"/file", []byte("kept"), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return dir
}

func listing(dir string) (text string) {
	_ = filepath.Walk(dir, func(name string, info fs.FileInfo, _ error) error {
		text += fmt.Sprintln(name, info.Mode(), info.Size(), info.ModTime())
		return nil
	})
	return text
}

func TestOnlyTheWritableFolderChanges(t *testing.T) {
	for name := range attempts {
		t.Run(name, func(t *testing.T) {
			own, outside := furnished(t), furnished(t)
			before := listing(outside)
			if passed, refused := try(t, name, outside, t.TempDir(), Loopback); passed || refused == nil || listing(outside) != before {
				t.Errorf("outside: passed %t, refused %v, and left\n%s", passed, refused, listing(outside))
			}
			if passed, refused := try(t, name, own, own, Loopback); !passed || refused != nil {
				t.Errorf("inside: passed %t, refused %v", passed, refused)
			}
		})
	}
}

func TestOtherCalls(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	local := listener.Addr().String()
	for _, c := range []struct {
		name, arg string
		network   Network
		allowed   bool
	}{
		{"tcp", local, NoNetwork, false},
		{"udp", local, NoNetwork, false},
		{"listen", "127.0.0.1:0", NoNetwork, false},
		{"tcp", local, Loopback, true},
		{"udp", local, Loopback, true},
		{"listen", "127.0.0.1:0", Loopback, true},
		{"unix socket", furnished(t), AnyNetwork, true},
		{"remove what is missing", t.TempDir(), NoNetwork, true},
		{"signal", strconv.Itoa(os.Getpid()), AnyNetwork, false},
		{"kill a child", "", NoNetwork, true},
	} {
		if passed, refused := try(t, c.name, c.arg, t.TempDir(), c.network); passed != c.allowed || (refused == nil) != c.allowed {
			t.Errorf("%+v: passed %t, refused %v", c, passed, refused)
		}
	}
}

// The rule is asked directly, so that a fault in it could send nothing anywhere.
func TestLoopbackIsTheOnlyNetwork(t *testing.T) {
	c := &call{process: &process{Policy: Policy{Network: Loopback}}}
	for address, allowed := range map[string]bool{
		"127.0.0.1:80": true, "[::1]:80": true, "0.0.0.0:80": true,
		"127.0.0.53:53": false, "192.0.2.1:80": false, "[2001:db8::1]:80": false,
	} {
		if refusal := c.host(netip.MustParseAddrPort(address)); (refusal == Refusal{}) != allowed {
			t.Errorf("%s: got %+v", address, refusal)
		}
	}
}
