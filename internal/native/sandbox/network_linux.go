package sandbox

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// dnsPort is closed on loopback too, where a resolver would pass questions on.
const dnsPort = 53

// address judges the socket address that a call binds or sends to.
func (c *call) address(at, size uint64) Refusal {
	if at == 0 || size < 2 {
		return Refusal{}
	}
	raw := c.read(at, int(min(size, unix.SizeofSockaddrAny)))
	if len(raw) < 2 {
		return c.refuse()
	}
	c.observeAddress(raw)
	peer, isIP := ipAddress(raw)
	switch family := binary.NativeEndian.Uint16(raw); {
	case c.Network == AnyNetwork && c.name != "bind":
		return Refusal{}
	case family == unix.AF_UNIX:
		return c.socketFile(raw[2:])
	case family == unix.AF_UNSPEC, family == unix.AF_NETLINK, c.Network == AnyNetwork:
		return Refusal{}
	case isIP:
		return c.host(peer)
	}
	return Refusal{Connect, "a socket that is neither IP nor Unix"}
}

func (c *call) host(peer netip.AddrPort) Refusal {
	if c.Network == Loopback && isLocal(peer.Addr()) && peer.Port() != dnsPort {
		return Refusal{}
	}
	return Refusal{Connect, peer.String()}
}

func ipAddress(raw []byte) (address netip.AddrPort, isIP bool) {
	switch family := binary.NativeEndian.Uint16(raw); {
	case family == unix.AF_INET && len(raw) >= 8:
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:])), true
	case family == unix.AF_INET6 && len(raw) >= 24:
		return netip.AddrPortFrom(netip.AddrFrom16([16]byte(raw[8:])).Unmap(), binary.BigEndian.Uint16(raw[2:])), true
	}
	return address, false
}

func isLocal(host netip.Addr) bool { return host.IsLoopback() || host.IsUnspecified() }

// socketFile counts a socket outside the writable folders as the network, since a
// database or a container engine may listen there.
func (c *call) socketFile(name []byte) Refusal {
	path, _, _ := bytes.Cut(name, []byte{0})
	if len(path) == 0 && c.Network == NoNetwork {
		return Refusal{Connect, "@" + string(bytes.Trim(name, "\x00"))}
	} else if len(path) == 0 {
		return Refusal{}
	}
	kind, u := Connect, followed
	if c.name == "bind" {
		kind, u = Write, created
	}
	if target, possible := resolve(c.from(unix.AT_FDCWD, string(path)), u); possible && !c.mayWrite(target) {
		return Refusal{kind, target}
	}
	return Refusal{}
}

// messages judges the addresses in a list of message headers.
func (c *call) messages(count uint64) Refusal {
	const (
		pointer = uint64(unsafe.Sizeof(uintptr(0)))
		stride  = unix.SizeofMsghdr + pointer
		// The kernel sends no more in one call.
		most = 1024
	)
	for i := range min(count, most) {
		var header struct {
			name uintptr
			size uint32
		}
		fields := unsafe.Slice((*byte)(unsafe.Pointer(&header)), unsafe.Sizeof(header))
		if copy(fields, c.read(c.args[1]+i*stride, len(fields))) < len(fields) {
			return c.refuse()
		}
		if refusal := c.address(uint64(header.name), uint64(header.size)); refusal != (Refusal{}) {
			return refusal
		}
	}
	return Refusal{}
}
