package library

// bySystem and byProcessor are the names whose meaning depends on GOOS, and on GOARCH.
var (
	bySystem = map[string]string{
		"os":            "PathSeparator PathListSeparator IsPathSeparator DevNull O_*",
		"path/filepath": "Base Clean Dir Ext FromSlash HasPrefix Is* Join ListSeparator Localize Match Rel Separator Split* ToSlash VolumeName",
		"runtime":       "GOOS",
		"syscall":       "*",
	}
	byProcessor = map[string]string{
		"encoding/binary": "NativeEndian",
		"math":            "MaxInt MinInt MaxUint",
		"math/big":        "Word Int.Bits Int.SetBits",
		"math/bits":       "UintSize Add Sub Mul Div Rem LeadingZeros TrailingZeros Reverse ReverseBytes RotateLeft",
		"runtime":         "GOARCH",
		"strconv":         "IntSize",
		"unsafe":          "Sizeof Alignof Offsetof",
	}
)

// VariesBySystem reports whether a standard name means something else under another GOOS.
func VariesBySystem(path, name string) bool { return listed(bySystem[path], name) }

// VariesByProcessor reports whether a standard name means something else under another GOARCH.
func VariesByProcessor(path, name string) bool { return listed(byProcessor[path], name) }
