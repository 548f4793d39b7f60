package library

import (
	"errors"
	"os"
	"strings"
	"unicode"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// table holds an entry for each import path. A key that ends in /* stands for the packages below
// it that have none of their own, and one that starts with */ for a package and its forks.
var table = map[string]*entry{
	"bufio": {class: interpreted},
	"bytes": {
		class:  interpreted,
		traits: traits{Classified: "ToUpper* ToLower* ToTitle* Title EqualFold", Allocates: "Repeat Buffer.Grow"},
		ranges: []ranges{{"Index* LastIndex*", places}, {"Count Buffer.Len", counts}},
	},
	"cmp":         {class: interpreted},
	"compress/*":  {class: computing, traits: traits{Encoded: "NewWriter* Writer.*"}},
	"container/*": {class: interpreted, traits: traits{Stateful: "*"}},
	"context": {
		class:   interpreted,
		effects: []rule{{"WithTimeout* WithDeadline*", reason.Clock}, {"AfterFunc", reason.Concurrency}},
		traits:  traits{Starts: "AfterFunc", Unwatched: "*"},
		lookups: []lookups{{"Context.Value", Lookup{Key: Carried}}, {"WithValue", Lookup{Key: SentCarried, Arg: 1}}},
	},
	"crypto":         {class: computing, effects: []rule{{"RegisterHash", reason.SharedState}}},
	"crypto/aes":     {class: computing},
	"crypto/cipher":  {class: computing, effects: []rule{{"NewGCMWithRandomNonce", reason.Random}}},
	"crypto/des":     {class: computing},
	"crypto/ed25519": {class: computing, effects: []rule{{"GenerateKey", reason.Random}}},
	"crypto/hkdf":    {class: computing},
	"crypto/hmac":    {class: computing},
	"crypto/md5":     {class: computing},
	"crypto/rand":    {class: effectful, effect: reason.Random, effects: []rule{{"Read Text", reason.Secrets}}},
	"crypto/rc4":     {class: computing},
	"crypto/sha1":    {class: computing},
	"crypto/sha256":  {class: computing},
	"crypto/sha3":    {class: computing},
	"crypto/sha512":  {class: computing},
	"crypto/subtle":  {class: computing},
	"crypto/tls":     {class: effectful, effect: reason.Network},
	"database/*":     {class: computing},
	"database/sql": {
		class: effectful, effect: reason.Connection,
		harmless:  "Null* Named IsolationLevel.*",
		effects:   []rule{{"DB.* Conn.* Tx.* Stmt.* Row.* Rows.* ColumnType.*", reason.Database}},
		traits:    pool,
		sentinels: map[string]error{"ErrNoRows": errors.New("sql: no rows in result set")},
	},
	"embed":            {class: computing},
	"encoding":         {class: interpreted},
	"encoding/ascii85": {class: interpreted},
	"encoding/asn1":    {class: computing, traits: traits{Fills: "Unmarshal"}},
	"encoding/base32":  {class: interpreted, traits: traits{Inert: "Encoding"}},
	"encoding/base64":  {class: interpreted, traits: traits{Inert: "Encoding"}},
	"encoding/binary": {
		class:  interpreted,
		traits: traits{ByProcessor: "NativeEndian", Fills: "Read Decode"},
	},
	"encoding/csv": {class: interpreted},
	"encoding/gob": {traits: traits{Fills: "Decoder.Decode"}},
	"encoding/hex": {class: interpreted},
	"encoding/json": {
		class:   computing,
		traits:  traits{Mended: "*", Fills: "Unmarshal Decoder.Decode"},
		lookups: []lookups{{"Unmarshal", Lookup{Key: Document, Arg: 1}}, {"Decoder.Decode", Lookup{Key: Document}}},
	},
	"encoding/json/*": {traits: traits{Mended: "*"}},
	"encoding/pem":    {class: interpreted},
	"encoding/xml":    {class: computing, traits: traits{Fills: "Unmarshal Decoder.Decode"}},
	"errors":          {class: interpreted},
	"flag": {
		class: interpreted,
		effects: []rule{
			{`Arg* Bool* CommandLine Duration* Float64* Func Int* Lookup NArg NFlag Parse* PrintDefaults Set
			String* TextVar Uint* Usage Var Visit*`, reason.Flags},
		},
		risks: []rule{{"FlagSet.Parse", reason.Exit}},
	},
	"fmt": {
		class:   computing,
		effects: []rule{{"Scan Scanf Scanln", reason.Files}},
		traits:  traits{Logs: "Print Printf Println", ZoneFree: "*"},
	},
	"go/ast":              {class: interpreted},
	"go/build/constraint": {class: interpreted},
	"go/constant":         {class: interpreted},
	"go/doc/comment":      {class: computing},
	"go/format":           {class: computing},
	"go/printer":          {class: computing},
	"go/scanner":          {class: interpreted},
	"go/token":            {class: interpreted},
	"go/types":            {class: computing},
	"go/version":          {class: computing},
	"hash":                {class: interpreted},
	"hash/adler32":        {class: interpreted},
	"hash/crc32":          {class: computing},
	"hash/crc64":          {class: computing},
	"hash/fnv":            {class: interpreted},
	"hash/maphash":        {class: effectful, effect: reason.Random},
	"html":                {class: interpreted},
	"html/template": {
		class:   computing,
		effects: []rule{{"ParseFiles ParseGlob Template.ParseFiles Template.ParseGlob", reason.Folder}},
		traits:  traits{Mended: "*", Unwatched: "*", OnlyReads: "Template.Execute*"},
	},
	"image":                 {class: interpreted, effects: []rule{{"RegisterFormat", reason.SharedState}}},
	"image/color":           {class: interpreted},
	"image/color/palette":   {class: interpreted},
	"image/draw":            {class: computing},
	"image/gif":             {class: computing, traits: traits{Encoded: "Encode*"}},
	"image/jpeg":            {class: computing, traits: traits{Encoded: "Encode*"}},
	"image/png":             {class: computing, traits: traits{Encoded: "Encode*"}},
	"index/suffixarray":     {class: computing},
	"internal/bytealg":      {class: interpreted},
	"internal/byteorder":    {class: interpreted},
	"internal/filepathlite": {class: interpreted},
	"internal/itoa":         {class: interpreted},
	"internal/oserror":      {class: interpreted},
	"internal/strconv":      {class: interpreted},
	"internal/stringslite":  {class: interpreted},
	"io": {
		class:   interpreted,
		effects: []rule{{"Pipe*", reason.Concurrency}},
		traits:  traits{Console: "Discard", Stream: "*"},
	},
	"io/fs": {class: interpreted, traits: traits{Stream: "*"}, lookups: []lookups{{"ReadFile Stat", Lookup{Key: Path, Arg: 1}}}},
	"io/ioutil": {
		class: effectful, effect: reason.Folder,
		harmless: "ReadAll NopCloser Discard",
		lookups:  []lookups{{"ReadFile WriteFile", Lookup{Key: Path}}, {"ReadDir TempDir TempFile", Lookup{Key: Folder}}},
	},
	"iter": {class: interpreted, effects: []rule{{"Pull Pull2", reason.Concurrency}}},
	"log": {
		effects: []rule{{"Fatal* Logger.Fatal*", reason.Exit}},
		risks:   []rule{{"New", reason.Clock}},
		traits: traits{
			Logs:           "Print* Panic* Output Default New SetFlags SetPrefix Logger.Print* Logger.Panic* Logger.Output",
			PrintsToWriter: "New",
			Inert:          "Logger",
			Unwatched:      "*",
		},
	},
	"log/slog": {
		harmless: `DiscardHandler Attr.String Attr.Equal Level.* TextHandler.* JSONHandler.* AnyValue BoolValue
			DurationValue Float64Value GroupValue IntValue Int64Value StringValue Uint64Value`,
		risks: []rule{{"NewTextHandler NewJSONHandler", reason.Clock}},
		traits: traits{
			Logs: `Debug* Info* Warn* Error* Log LogAttrs With Default New NewTextHandler NewJSONHandler
				Logger.Debug* Logger.Info* Logger.Warn* Logger.Error* Logger.Log Logger.LogAttrs Logger.With Logger.WithGroup
				Any Bool Duration Float64 Group GroupAttrs Int Int64 String Time Uint64`,
			PrintsToWriter: "NewTextHandler NewJSONHandler",
			Inert:          "Logger",
			Unwatched:      "*",
		},
	},
	"log/syslog": {class: effectful, effect: reason.Files},
	"maps":       {class: interpreted, traits: traits{Unordered: "All Keys Values DeleteFunc EqualFunc"}},
	"math": {
		class: interpreted,
		traits: traits{
			Approximate: "Sincos Lgamma Erfinv Erfcinv J0 J1 Jn Y0 Y1 Yn",
			ByProcessor: "MaxInt MinInt MaxUint",
			ByIntSize:   "*",
		},
	},
	"math/big": {
		class:   interpreted,
		effects: []rule{{"Int.Rand", reason.Random}},
		risks: []rule{
			{"Int.MulRange Int.Binomial Int.ModSqrt Rat.Mul Rat.FloatString Float.SetPrec", reason.Unbounded},
		},
		traits: traits{
			ByProcessor: "Word Int.Bits Int.SetBits",
			ByIntSize:   "Int.Bits Int.SetBits",
			Metered:     "Int.Exp Int.Lsh Int.SetBit Int.Mul",
			Value:       "Float Rat",
			Narrowed:    "Int Float Rat",
		},
		ranges: []ranges{{"Int.Sign Int.Cmp Int.CmpAbs Rat.Sign Rat.Cmp Float.Sign Float.Cmp", signs}, {"Int.BitLen", counts}},
	},
	"math/bits": {
		class: interpreted,
		traits: traits{
			ByProcessor: "UintSize Add Sub Mul Div Rem LeadingZeros TrailingZeros Reverse ReverseBytes RotateLeft",
			ByIntSize:   "*",
		},
	},
	"math/cmplx": {class: interpreted, traits: traits{Approximate: "*"}},
	// A source of its own gives the same numbers for the same seed.
	"math/rand": {
		class: effectful, effect: reason.Random,
		harmless: "New NewSource NewZipf Rand.* Zipf.*",
		stock:    map[string]string{"*Rand": "$.New($.NewSource(1))"},
	},
	"math/rand/v2": {
		class: effectful, effect: reason.Random,
		harmless: "New NewPCG NewChaCha8 NewZipf Rand.* Zipf.* PCG.* ChaCha8.*",
		stock:    map[string]string{"*Rand": "$.New($.NewPCG(1, 2))"},
	},
	"mime": {
		class:   computing,
		effects: []rule{{"AddExtensionType ExtensionsByType TypeByExtension", reason.Files}},
	},
	"mime/quotedprintable": {class: computing},
	"net": {
		class: effectful, effect: reason.Network,
		harmless: `IP.* IPMask.* IPNet.* IPv4* IPv6* CIDRMask ParseIP ParseCIDR ParseMAC HardwareAddr.* SplitHostPort
			JoinHostPort AddrError.* ParseError.* IPAddr.* TCPAddr.* UDPAddr.*`,
		traits:  traits{OnlyReads: "IPNet.*"},
		samples: map[string][]string{"ParseIP ParseCIDR SplitHostPort": addresses},
	},
	"net/*": {class: effectful, effect: reason.Network},
	"net/http": {
		class: effectful, effect: reason.Network,
		harmless: `StatusText CanonicalHeaderKey DetectContentType ParseHTTPVersion ParseCookie ParseSetCookie ParseTime
			Header.* Request.* Response.* Cookie.* NewRequest* NoBody noBody.* Error NotFound* Redirect* SetCookie MaxBytes*
			NewServeMux ServeMux.* HandlerFunc.* StripPrefix CrossOriginProtection.* NewCrossOriginProtection`,
		// The floor stops a request that comes to a real Transport.
		effects: []rule{{"Client.* Transport.* DefaultClient Get Head Post PostForm", reason.Requests}},
		traits:  traits{Unwatched: "*", Respells: "CanonicalHeaderKey", Replies: "ResponseWriter", HandsOn: "Handler.ServeHTTP HandlerFunc.ServeHTTP", Dials: "Transport"},
		lookups: []lookups{
			{"Request.FormValue", Lookup{Key: Query}},
			{"Request.PostFormValue", Lookup{Key: Form}},
			{"Header.Get", Lookup{Key: Header}},
			{"Header Header.Values", Lookup{Key: Header, All: true}},
			{"Header.Set Header.Add", Lookup{Key: SentHeader}},
			{"Request.Cookie", Lookup{Key: Cookie}},
			{"Request.PathValue", Lookup{Key: PathValue}},
			{"Request.BasicAuth", Lookup{Key: Credentials, Implied: "Basic"}},
			{"Request.UserAgent", Lookup{Key: Header, Implied: "User-Agent"}},
			{"Request.Referer", Lookup{Key: Header, Implied: "Referer"}},
			{"Redirect", Lookup{Key: SentHeader, Implied: "Location"}},
		},
	},
	"net/http/httptest": {
		class: effectful, effect: reason.Network,
		harmless: "NewRecorder NewRequest* ResponseRecorder.*",
	},
	"net/mail": {
		class:   computing,
		effects: []rule{{"ParseDate Header.Date", reason.TimeZone}},
		samples: map[string][]string{"ParseAddress": {"a@example.com"}},
	},
	"net/netip": {
		class:   interpreted,
		traits:  traits{Value: "Addr AddrPort Prefix"},
		samples: map[string][]string{"Parse* MustParse*": addresses},
	},
	"net/textproto": {
		class:   interpreted,
		effects: []rule{{"Dial", reason.Network}, {"Pipeline.*", reason.Concurrency}},
	},
	"net/url": {
		class:   interpreted,
		lookups: []lookups{{"Values.Get", Lookup{Key: Query}}, {"Values Values.Has", Lookup{Key: Query, All: true}}},
		samples: map[string][]string{"Parse ParseRequestURI": {"https://example.com:80/a?a=1"}},
	},
	"os": {
		class: effectful, effect: reason.Files,
		harmless: "Stdout Stderr IsPathSeparator IsNotExist IsExist IsPermission IsTimeout NewSyscallError SyscallError.* LinkError.*",
		effects: []rule{{`Chmod Chtimes CopyFS Create CreateTemp DirFS File.* Getwd Lstat Mkdir* Open OpenFile ReadDir ReadFile Remove*
			Rename Stat Truncate WriteFile`, reason.Folder},
			{"Exit", reason.Exit}, {"Getenv LookupEnv", reason.Environment}},
		traits: traits{
			BySystem:       "PathSeparator PathListSeparator IsPathSeparator DevNull O_*",
			Console:        "Stdout Stderr",
			PrintsToWriter: "File.Write File.WriteString",
			Unwatched:      "*",
			OnlyReads:      "File.*",
		},
		lookups: []lookups{
			{"Create Lstat Open OpenFile ReadFile Remove Stat Truncate WriteFile", Lookup{Key: Path}},
			{"CreateTemp DirFS Mkdir* ReadDir", Lookup{Key: Folder}},
			{"Getenv", Lookup{Key: Variable}}, {"LookupEnv", Lookup{Key: OptionalVariable}}},
		sentinels: map[string]error{
			"ErrInvalid": os.ErrInvalid, "ErrPermission": os.ErrPermission, "ErrExist": os.ErrExist,
			"ErrNotExist": os.ErrNotExist, "ErrClosed": os.ErrClosed,
		},
		origin: "internal/oserror",
	},
	"os/*": {class: effectful, effect: reason.Files},
	"path": {class: interpreted},
	"path/filepath": {
		class:   interpreted,
		effects: []rule{{"Abs Glob Walk WalkDir", reason.Folder}, {"EvalSymlinks", reason.Files}},
		lookups: []lookups{{"Walk WalkDir", Lookup{Key: Folder}}},
		traits: traits{
			BySystem: "Base Clean Dir Ext FromSlash HasPrefix Is* Join ListSeparator Localize Match Rel Separator Split* ToSlash VolumeName",
		},
	},
	"plugin": {class: effectful, effect: reason.Files},
	"reflect": {
		class: computing,
		effects: []rule{
			{"Value.Call* Value.Method* MakeFunc", reason.ReflectiveCall},
			{"Value.Send Value.Recv Value.Seq Select", reason.Concurrency},
			{"Value.Pointer Value.UnsafeAddr", reason.Address},
		},
		traits: traits{Unordered: "Value.MapKeys Value.MapRange Value.Seq2", Unwatched: "*"},
	},
	"regexp":        {class: interpreted, traits: traits{Inert: "Regexp", Unwatched: "*"}},
	"regexp/syntax": {class: interpreted},
	"runtime": {
		harmless: "KeepAlive Caller Callers CallersFrames Frames.Next FuncForPC Func.Name Func.FileLine",
		traits:   traits{BySystem: "GOOS", ByProcessor: "GOARCH", Located: "Caller Callers", Unwatched: "*"},
	},
	"slices": {
		class: interpreted,
		traits: traits{
			Allocates:   "Repeat Grow",
			Appends:     "Insert Replace Grow",
			Sorts:       "Sort SortFunc SortedFunc",
			SortsStably: "SortStableFunc SortedStableFunc",
		},
		ranges: []ranges{{"Index IndexFunc", places}, {"BinarySearch*", counts}},
	},
	"sort": {
		class:  interpreted,
		traits: traits{Fills: "Sort Stable Slice SliceStable", Sorts: "Sort Slice", SortsStably: "Stable SliceStable"},
		ranges: []ranges{{"Search*", counts}},
	},
	"strconv": {
		class: interpreted,
		traits: traits{
			Classified:  "Quote QuoteRune QuoteToGraphic QuoteRuneToGraphic AppendQuote* IsPrint IsGraphic",
			ByProcessor: "IntSize",
			ByIntSize:   "ParseInt ParseUint",
		},
	},
	"strings": {
		class: interpreted,
		traits: traits{
			Classified: "ToUpper* ToLower* ToTitle* Title EqualFold",
			Allocates:  "Repeat Builder.Grow",
			Inert:      "Replacer",
		},
		ranges: []ranges{{"Index* LastIndex*", places}, {"Count Builder.Len", counts}},
	},
	"sync": {
		class:   interpreted,
		effects: []rule{{"WaitGroup.* Cond.* NewCond", reason.Concurrency}},
		traits: traits{
			Unordered: "Map.Range",
			Inert:     "Mutex RWMutex Once",
			Unwatched: "*",
			Caches:    "Pool.*",
			OnlyReads: "Map.Load Map.Range",
			Once:      "Once*",
			Starts:    "WaitGroup.Go",
		},
	},
	"sync/atomic": {
		class: interpreted,
		traits: traits{
			ByIntSize: "*",
			OnlyReads: "Load* Bool.Load Int32.Load Int64.Load Pointer.Load Uint32.Load Uint64.Load Uintptr.Load Value.Load",
		},
	},
	"syscall":        {class: effectful, effect: reason.Files, harmless: "Errno.*", traits: traits{BySystem: "*"}},
	"testing":        {traits: traits{Unwatched: "*"}},
	"text/scanner":   {class: interpreted},
	"text/tabwriter": {class: interpreted},
	"text/template": {
		class:   computing,
		effects: []rule{{"ParseFiles ParseGlob Template.ParseFiles Template.ParseGlob", reason.Folder}},
		traits:  traits{Unwatched: "*", OnlyReads: "Template.Execute*"},
	},
	"text/template/parse": {class: computing},
	"time": {
		class: interpreted,
		effects: []rule{
			{"Now Since Until Sleep After Tick NewTicker NewTimer Ticker.* Timer.*", reason.Clock},
			{"AfterFunc", reason.Concurrency},
			{"initLocal", reason.TimeZone},
		},
		risks: []rule{{"Local Parse Unix UnixMilli UnixMicro Time.Local Time.Unmarshal* Time.GobDecode", reason.TimeZone}},
		traits: traits{
			Zoned:        "*",
			Stopwatch:    "Now Since",
			Elapsed:      "Since Time.Sub Time.UTC Time.Unix* Duration.*",
			ZoneFree:     "Time.UTC Time.In Time.Unix* Time.Before Time.After Time.Equal Time.Compare Time.Sub Time.IsZero",
			ShowsOffset:  "Time.Zone",
			LoadsZone:    "LoadLocation",
			Calendar:     "Date Time.AddDate",
			KeepsZone:    "Time.Add Time.Truncate Time.Round",
			MakesLocal:   "Unix UnixMilli UnixMicro",
			ZoneByLayout: "Parse",
			Inert:        "Time Location",
			Unwatched:    "Location ParseError Ticker Timer",
			Starts:       "AfterFunc",
		},
		samples: map[string][]string{"ParseDuration": {"1ns", "1h"}},
		ranges: []ranges{
			{"Time.Month", Range{1, 12}}, {"Time.Day", Range{1, 31}}, {"Time.YearDay", Range{1, 366}}, {"Time.Weekday", Range{0, 6}},
			{"Time.Hour", Range{0, 23}}, {"Time.Minute Time.Second", Range{0, 59}},
		},
	},
	"unicode":   {class: interpreted, traits: traits{Classified: "*"}},
	"unicode/*": {class: interpreted},
	"unicode/utf8": {
		class:  interpreted,
		ranges: []ranges{{"DecodeRune* DecodeLastRune*", Range{0, unicode.MaxRune}}, {"RuneCount*", counts}},
	},
	"unique": {class: computing, traits: traits{Unwatched: "*"}},
	"unsafe": {class: computing, traits: traits{ByProcessor: "Sizeof Alignof Offsetof"}},
	"weak":   {traits: traits{Unwatched: "*"}},

	// Third-party packages.
	GRPC + "/codes":                       {class: computing},
	GRPC + "/internal/status":             {class: computing},
	GRPC + "/status":                      grpcStatus,
	Protobuf + "/*":                       {class: computing, traits: traits{Unwatched: "*"}},
	Protobuf + "/encoding/*":              {class: effectful, effect: reason.Random},
	Protobuf + "/internal/impl":           protobufRuntime,
	Protobuf + "/types/known/timestamppb": {class: computing, effects: []rule{{"Now", reason.Clock}}},
	"github.com/jmoiron/sqlx": {
		class: effectful, effect: reason.Database,
		harmless: "In Named Rebind BindNamed BindType",
		effects:  []rule{{"Open MustOpen Connect* MustConnect", reason.Connection}, {"LoadFile*", reason.Files}, {"BindDriver", reason.SharedState}},
		traits:   pool,
	},
	"gorm.io/gorm": {
		class: effectful, effect: reason.Database,
		harmless: "DeletedAt.* Expr",
		effects:  []rule{{"Open", reason.Connection}},
		traits:   pool,
	},
	"gorm.io/gorm/callbacks":     {class: effectful, effect: reason.Database},
	Chi:                          chi,
	Echo:                         echo,
	Gin:                          gin,
	Gin + "/binding":             {class: computing},
	Gin + "/render":              {class: computing},
	"github.com/rs/zerolog":      zerolog,
	"github.com/rs/zerolog/log":  zerologDefault,
	"github.com/sirupsen/logrus": logrus,
	"go.uber.org/zap":            zap,
	"*/pflag": {
		lookups: []lookups{{flags(""), Lookup{Key: Flag}}, {flags("Var"), Lookup{Key: Flag, Arg: 1}}},
	},
}

// pool is for a package whose type DB holds connections, which its statements do not change for others.
var pool = traits{OnlyReads: "DB.*", Unwatched: "DB"}

var addresses = []string{"192.0.2.1", "192.0.2.0/24", "192.0.2.1:80", "2001:db8::1"}

// flags lists the methods of a pflag.FlagSet that define a flag with one plain value.
func flags(form string) (names string) {
	for kind := range strings.FieldsSeq("Bool Duration Float32 Float64 Int Int8 Int16 Int32 Int64 String Uint Uint8 Uint16 Uint32 Uint64") {
		names += " FlagSet." + kind + form + " FlagSet." + kind + form + "P"
	}
	return names
}
