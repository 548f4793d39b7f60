// Package stdlib records what fencepost knows of the standard library: which
// packages are worth interpreting from source, and which calls reach outside
// the process or differ from run to run.
//
// The list of harmless calls is closed. Whatever it does not name is taken to
// have a side effect, so a package that a later Go adds is safe by default.
package stdlib

import (
	"slices"
	"strings"
)

// followed are the packages whose source the interpreter runs. A name ending
// in a slash stands for the packages below it.
var followed = strings.Fields(`
	bufio bytes cmp container/ encoding encoding/ascii85 encoding/base32 encoding/base64
	encoding/binary encoding/csv encoding/hex encoding/pem errors go/token hash hash/adler32
	hash/fnv html image image/color image/color/palette io io/fs iter maps math math/bits
	math/cmplx net/textproto net/url path path/filepath regexp regexp/syntax slices sort strconv
	strings sync/atomic text/scanner text/tabwriter time unicode unicode/
	internal/bytealg internal/byteorder internal/filepathlite internal/itoa internal/oserror
	internal/strconv internal/stringslite`)

// computing are the other packages that only compute, but in assembly, by
// reflection or at too great a length for the interpreter.
var computing = strings.Fields(`
	compress/ context crypto/aes crypto/cipher crypto/hmac crypto/md5 crypto/sha1 crypto/sha256
	crypto/sha3 crypto/sha512 crypto/subtle encoding/ fmt go/ast go/build/constraint go/constant
	go/doc/comment go/format go/printer go/scanner go/version hash/crc32 hash/crc64 image/
	index/suffixarray math/big net/mail net/netip reflect sync unique unsafe`)

// exceptions are the calls in those packages that do more than compute, by
// the start of their names.
var exceptions = []struct{ pkg, prefixes, reason string }{
	{"time", "Now Since Until Sleep After Tick NewTi", Clock},
	{"time", "LoadLocation Local Unix Parse Time.Local", "depends on the time zone"},
	{"context", "WithTimeout WithDeadline AfterFunc", Clock},
	{"fmt", "Scan", Files},
	{"path/filepath", "Abs EvalSymlinks Glob Walk", Files},
	{"net/textproto", "Dial", Network},
	{"io", "Pipe", Concurrency},
	{"iter", "Pull", Concurrency},
	{"sync", "WaitGroup. Cond. NewCond Map.", Concurrency},
	{"reflect", "Value.Call Value.Method Value.Send Value.Recv Select MakeFunc", "calls code by reflection"},
}

// harmless are the calls that only compute, in packages that do more, and the
// exceptions to the exceptions. Printing counts as harmless.
var harmless = map[string]string{
	"time":     "ParseDuration ParseError. ParseInLocation",
	"log":      "Print",
	"net":      "IP. IPMask. IPNet. IPv4 CIDRMask ParseIP ParseCIDR ParseMAC HardwareAddr. SplitHostPort JoinHostPort",
	"net/http": "StatusText CanonicalHeaderKey Header.Get Header.Set Header.Add Header.Del Header.Values",
	"os":       "IsPathSeparator IsNotExist IsExist IsPermission",
	"runtime":  "KeepAlive",
}

// The commonest reasons why a call is not harmless.
const (
	Files       = "reaches files or the operating system"
	Network     = "reaches the network"
	Clock       = "uses the clock"
	Concurrency = "uses goroutines or channels"
)

var reasons = []struct{ packages, reason string }{
	{"os os/ syscall io/ioutil log/syslog plugin", Files},
	{"net net/ crypto/tls database/", Network},
	{"math/rand math/rand/ crypto/rand hash/maphash", "uses random numbers"},
}

// Followed reports whether the interpreter runs a standard package's source.
func Followed(path string) bool { return listed(followed, path) }

// Effect says what a standard function (Func or Type.Method) does besides
// computing, and is empty if it is harmless.
func Effect(path, name string) string {
	if startsWithAny(name, harmless[path]) {
		return ""
	}
	for _, e := range exceptions {
		if e.pkg == path && startsWithAny(name, e.prefixes) {
			return e.reason
		}
	}
	if Followed(path) || listed(computing, path) {
		return ""
	}
	for _, r := range reasons {
		if listed(strings.Fields(r.packages), path) {
			return r.reason
		}
	}
	return "calls into package " + path
}

func listed(list []string, path string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		return entry == path || strings.HasSuffix(entry, "/") && strings.HasPrefix(path, entry)
	})
}

func startsWithAny(name, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
