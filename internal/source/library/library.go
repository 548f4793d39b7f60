// Package library records what fencepost knows of the standard library: which
// packages are worth interpreting from source, and which calls reach outside
// the process or differ from run to run.
//
// The list of harmless calls is closed. Whatever it does not name is taken to
// have a side effect, so a package that a later Go adds is safe by default.
//
// In every list a name stands for itself, and one that ends in a star for all
// that start with the rest. A method is named Type.Method.
package library

import (
	"database/sql"
	"os"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
)

// followed are the packages whose source the interpreter runs.
const followed = `
	bufio bytes cmp container/* context encoding encoding/ascii85 encoding/base32 encoding/base64
	encoding/binary encoding/csv encoding/hex encoding/pem errors flag go/ast go/build/constraint
	go/constant go/scanner go/token hash hash/adler32
	hash/fnv html image image/color image/color/palette io io/fs iter maps math math/big math/bits
	math/cmplx net/netip net/textproto net/url path path/filepath regexp regexp/syntax slices sort
	strconv strings sync sync/atomic text/scanner text/tabwriter time unicode unicode/*
	internal/bytealg internal/byteorder internal/filepathlite internal/itoa internal/oserror
	internal/strconv internal/stringslite`

// computing are the other packages that only compute, but in assembly, by
// reflection or at too great a length for the interpreter.
const computing = `
	compress/* crypto crypto/aes crypto/cipher crypto/des crypto/hkdf crypto/hmac crypto/md5
	crypto/rc4 crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle embed encoding/asn1
	encoding/json encoding/xml fmt go/doc/comment go/format
	go/printer go/types go/version hash/crc32 hash/crc64 html/template image/draw image/gif
	image/jpeg image/png index/suffixarray mime mime/quotedprintable net/mail reflect text/template
	text/template/parse unique unsafe`

type rule struct {
	pkg, names string
	why        reason.Reason
}

// exceptions are the calls whose reason is not that of their package.
var exceptions = []rule{
	{"context", "WithTimeout* WithDeadline*", reason.Clock},
	{"context", "AfterFunc", reason.Concurrency},
	{"crypto", "RegisterHash", reason.SharedState},
	{"crypto/rand", "Read Text", reason.Secrets},
	{"crypto/cipher", "NewGCMWithRandomNonce", reason.Random},
	{"flag", `Arg* Bool* CommandLine Duration* Float64* Func Int* Lookup NArg NFlag Parse* PrintDefaults Set String* TextVar
		Uint* Usage Var Visit*`, reason.Flags},
	{"fmt", "Scan Scanf Scanln", reason.Files},
	{"html/template", "ParseFiles ParseGlob Template.ParseFiles Template.ParseGlob", reason.Files},
	{"image", "RegisterFormat", reason.SharedState},
	{"io", "Pipe*", reason.Concurrency},
	{"iter", "Pull Pull2", reason.Concurrency},
	{"log", "Fatal* Logger.Fatal*", reason.Exit},
	{"math/big", "Int.Rand", reason.Random},
	{"mime", "AddExtensionType ExtensionsByType TypeByExtension", reason.Files},
	{"net/http", "Client.* DefaultClient Get Head Post PostForm", reason.Requests},
	{"net/mail", "ParseDate Header.Date", reason.TimeZone},
	{"net/textproto", "Dial", reason.Network},
	{"net/textproto", "Pipeline.*", reason.Concurrency},
	{"os", "Exit", reason.Exit},
	{"os", "Getenv LookupEnv", reason.Environment},
	{"path/filepath", "Abs EvalSymlinks Glob Walk WalkDir", reason.Files},
	{"reflect", "Value.Call* Value.Method* MakeFunc", reason.ReflectiveCall},
	{"reflect", "Value.Send Value.Recv Value.Seq Select", reason.Concurrency},
	{"reflect", "Value.Pointer Value.UnsafeAddr", reason.Address},
	{"sync", "WaitGroup.* Cond.* NewCond", reason.Concurrency},
	{"text/template", "ParseFiles ParseGlob Template.ParseFiles Template.ParseGlob", reason.Files},
	{"time", "Now Since Until Sleep After Tick NewTicker NewTimer Ticker.* Timer.*", reason.Clock},
	{"time", "AfterFunc", reason.Concurrency},
	{"time", "LoadLocation initLocal", reason.TimeZone},
}

// risks are the calls that are harmless for some arguments. The interpreter
// follows them, and stops if it comes to the harm.
var risks = []rule{
	{"flag", "FlagSet.Parse", reason.Exit},
	{"log", "New", reason.Clock},
	{"log/slog", "NewTextHandler NewJSONHandler", reason.Clock},
	{"math/big", "Int.Exp Int.Lsh Int.SetBit Int.Mul* Int.Binomial Int.ModSqrt Rat.Mul Rat.FloatString Float.SetPrec", reason.Unbounded},
	{"time", "Local Parse Unix UnixMilli UnixMicro Time.Local Time.Unmarshal* Time.GobDecode", reason.TimeZone},
}

// logging are the calls that only print, or that prepare to.
var logging = map[string]string{
	"fmt": "Print Printf Println",
	"log": "Print* Panic* Output Default New SetFlags SetPrefix Logger.Print* Logger.Panic* Logger.Output",
	"log/slog": `Debug* Info* Warn* Error* Log LogAttrs With Default New NewTextHandler NewJSONHandler
		Logger.Debug* Logger.Info* Logger.Warn* Logger.Error* Logger.Log Logger.LogAttrs Logger.With Logger.WithGroup
		Any Bool Duration Float64 Group GroupAttrs Int Int64 String Time Uint64`,
}

// harmless are the other calls and variables that only compute, in packages that do more.
var harmless = map[string]string{
	"log/slog": "DiscardHandler Attr.String Attr.Equal Level.* TextHandler.* JSONHandler.* AnyValue BoolValue " +
		"DurationValue Float64Value GroupValue IntValue Int64Value StringValue Uint64Value",
	"net": `IP.* IPMask.* IPNet.* IPv4* IPv6* CIDRMask ParseIP ParseCIDR ParseMAC HardwareAddr.* SplitHostPort
		JoinHostPort AddrError.* ParseError.* IPAddr.* TCPAddr.* UDPAddr.*`,
	"net/http": `StatusText CanonicalHeaderKey DetectContentType ParseHTTPVersion ParseCookie ParseSetCookie ParseTime
		Header.* Request.* Response.* Cookie.* NewRequest* NoBody noBody.* Error NotFound* Redirect* SetCookie MaxBytes*
		NewServeMux ServeMux.* HandlerFunc.* StripPrefix`,
	"net/http/httptest": "NewRecorder NewRequest* ResponseRecorder.*",
	"database/sql":      "Null*",
	"os":                "Stdout Stderr IsPathSeparator IsNotExist IsExist IsPermission IsTimeout NewSyscallError SyscallError.* LinkError.*",
	"runtime":           "KeepAlive",
	"syscall":           "Errno.*",
}

var reasons = []struct {
	packages string
	why      reason.Reason
}{
	{"os os/* syscall io/ioutil log/syslog plugin", reason.Files},
	{"net net/* crypto/tls", reason.Network},
	{"database/*", reason.Database},
	{"math/rand math/rand/* crypto/rand hash/maphash", reason.Random},
}

// Followed reports whether the interpreter runs a standard package's source.
func Followed(path string) bool { return listed(followed, path) }

// Logs reports whether a standard function only prints, or prepares to.
func Logs(path, name string) bool { return listed(logging[path], name) }

// Effect says what a standard function or variable does besides computing, and
// is empty if the interpreter may go on.
func Effect(path, name string) reason.Reason {
	if Logs(path, name) || listed(harmless[path], name) {
		return reason.None
	}
	if why := reasonIn(exceptions, path, name); why != reason.None || Followed(path) || listed(computing, path) {
		return why
	}
	for _, r := range reasons {
		if listed(r.packages, path) {
			return r.why
		}
	}
	return reason.UnknownPackage.Of(path)
}

// Risk says what a standard function with no Effect does for some arguments.
func Risk(path, name string) reason.Reason { return reasonIn(risks, path, name) }

// WorldOf returns the part of the world that a reason is about, if there is a reason.
func WorldOf(why reason.Reason) value.World {
	if part, known := worlds[why]; known {
		return part
	}
	return value.Elsewhere
}

var worlds = map[reason.Reason]value.World{
	reason.None: 0, reason.Clock: value.Clock, reason.TimeZone: value.Zone, reason.Environment: value.Environment, reason.Requests: value.Requests, reason.Secrets: value.Secrets,
}

func reasonIn(rules []rule, path, name string) reason.Reason {
	for _, r := range rules {
		if r.pkg == path && listed(r.names, name) {
			return r.why
		}
	}
	return reason.None
}

func listed(list, name string) bool {
	for entry := range strings.FieldsSeq(list) {
		if start, open := strings.CutSuffix(entry, "*"); entry == name || open && strings.HasPrefix(name, start) {
			return true
		}
	}
	return false
}

// Sentinel returns the message of a common error variable in a package that is not
// followed, and the package that first declares it. The message is empty for others.
func Sentinel(path, name string) (message, origin string) {
	if path == "os" && listed("ErrInvalid ErrPermission ErrExist ErrNotExist ErrClosed", name) {
		path = "internal/oserror"
	}
	return sentinels[path+"."+name], path
}

var sentinels = map[string]string{
	"internal/oserror.ErrInvalid":    os.ErrInvalid.Error(),
	"internal/oserror.ErrPermission": os.ErrPermission.Error(),
	"internal/oserror.ErrExist":      os.ErrExist.Error(),
	"internal/oserror.ErrNotExist":   os.ErrNotExist.Error(),
	"internal/oserror.ErrClosed":     os.ErrClosed.Error(),
	"database/sql.ErrNoRows":         sql.ErrNoRows.Error(),
}
