package input

import (
	"go/types"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/library"
)

// endOfTime is the Unix time at which the year 10000 ends.
const endOfTime = 253_433_923_200

var timeShape = value.Shape{Kind: value.Struct, Len: 2, Parts: []value.Shape{
	{Kind: value.Int, Bits: 64, Form: value.AsSeconds, Limited: true, Min: value.ZeroTime + 1 - value.Epoch, Max: endOfTime - 1 - value.Epoch},
	{Kind: value.Uint, Bits: 32, Form: value.AsNanoseconds, Limited: true, Max: 999_999_999},
}}

// offsetShape takes in every zone that there is, with room for a border beyond them.
var offsetShape = value.Shape{Kind: value.Int, Bits: 64, Form: value.AsOffset, Limited: true, Min: -24 * 60 * 60, Max: 24 * 60 * 60}

// readers are the types that a strings.Reader can be, or be wrapped as.
var readers = strings.Fields(`io.Reader io.ByteReader io.ByteScanner io.RuneReader io.RuneScanner io.ReaderAt
	io.ReadSeeker io.ReadCloser *strings.Reader *bufio.Reader`)

// LibraryName returns a name such as "io.Reader" or "*bytes.Buffer", without any
// type arguments. It is empty unless the type has a name, or points to one that does.
func LibraryName(t types.Type) string {
	star := ""
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t, star = pointer.Elem(), "*"
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	return star + named.Obj().Pkg().Path() + "." + named.Obj().Name()
}

func described(form value.Form, target value.Shape) value.Shape {
	return value.Shape{Kind: value.Pointer, Form: form, Parts: []value.Shape{target}}
}

// library returns the shape of a standard type that has a form of its own.
func (s *shaper) library(t types.Type) (shape value.Shape, ok bool) {
	switch name := LibraryName(t); name {
	case "time.Time":
		return described(value.AsTime, s.time()), true
	case "*math/big.Int":
		return described(value.AsBigInt, value.Shape{Kind: value.Int, Bits: 64}), true
	case "context.Context":
		return described(value.AsContext, value.Shape{Kind: value.Bool}), true
	case "*log.Logger", "*log/slog.Logger":
		return described(value.AsLogger, value.Shape{Kind: value.Struct}), true
	case "*bytes.Buffer":
		return described(value.AsBuffer, value.Shape{Kind: value.String}), true
	case "io.Writer", "io.ByteWriter", "io.StringWriter", "*strings.Builder":
		return described(value.AsBuffer, value.Shape{Kind: value.Struct}), true
	case "iter.Seq", "iter.Seq2":
		return s.sequence(t), true
	case "sync.Mutex", "sync.RWMutex", "sync.Once", "*net/url.Userinfo":
		shape = opaque(t)
		shape.Form = value.AsIdle
		return shape, true
	default:
		if _, isStock := library.StockOf(name); isStock {
			shape = described(value.AsLogger, value.Shape{Kind: value.Struct})
			shape.Stock = name
			return shape, true
		}
		return described(value.AsReader, value.Shape{Kind: value.String}), slices.Contains(readers, name)
	}
}

// time gives a time only the zones that the code could tell from UTC.
func (s *shaper) time() value.Shape {
	shape, offset := timeShape, offsetShape
	if !s.usage.Zones {
		offset.Min, offset.Max = 0, 0
	}
	switch {
	case s.showing:
	case s.usage.Calendar:
		shape.Parts = append(slices.Clip(shape.Parts), offset, value.Shape{Kind: value.Uint, Bits: 8, Form: value.AsSummerTime, Limited: true})
	case s.usage.Zones:
		shape.Parts = append(slices.Clip(shape.Parts), offset)
	}
	shape.Len = len(shape.Parts)
	return shape
}

// Yielded returns the types of what an iter.Seq or iter.Seq2 yields at each step.
func Yielded(seq types.Type) []types.Type {
	return slices.Collect(types.Unalias(seq).(*types.Named).TypeArgs().Types())
}

func (s *shaper) sequence(t types.Type) value.Shape {
	step := s.tuple(Yielded(t))
	if slices.ContainsFunc(step.Parts, isUnbuilt) {
		return opaque(t)
	}
	if step.Len == 1 {
		step = step.Parts[0]
	}
	return described(value.AsSeq, value.Shape{Kind: value.Slice, Parts: []value.Shape{step}})
}

func isUnbuilt(s value.Shape) bool { return s.Kind == value.Opaque || s.Kind == value.Cut }

func (s *shaper) tuple(of []types.Type) value.Shape {
	shape := value.Shape{Kind: value.Struct, Len: len(of)}
	for _, t := range of {
		shape.Parts = append(shape.Parts, s.shape(t))
	}
	return shape
}

// Types returns the types of a function's parameters or results.
func Types(tuple *types.Tuple) (list []types.Type) {
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

func (s *shaper) function(t types.Type, signature *types.Signature) value.Shape {
	if !s.spellable(signature) {
		return opaque(t)
	}
	return described(value.AsFunc, s.tuple(Types(signature.Results())))
}

// Spellable reports whether a test inside pkg can write a type in full.
func Spellable(t types.Type, pkg *types.Package) bool { return (&shaper{pkg: pkg}).spellable(t) }

// spellable reports whether a test can write a type in full.
func (s *shaper) spellable(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		return !slices.ContainsFunc(append(Types(t.Params()), Types(t.Results())...), func(part types.Type) bool { return !s.spellable(part) })
	case *types.Map:
		return s.spellable(t.Key()) && s.spellable(t.Elem())
	case interface{ Elem() types.Type }:
		return s.spellable(t.Elem())
	case *types.Struct:
		return t.NumFields() == 0
	case *types.Interface:
		return t.Empty()
	}
	return Nameable(t, s.pkg)
}
