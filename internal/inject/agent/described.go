package agent

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// typeOf returns the type that a symbol names.
func (pkg *Package) typeOf(symbol value.Symbol) reflect.Type {
	return reflect.TypeOf(pkg.Types[symbol.Name()]).Elem()
}

// fromDescription makes a value of a type that a plain shape only describes.
func (pkg *Package) fromDescription(t reflect.Type, shape *value.Shape, from *value.Value) reflect.Value {
	inner, description := &shape.Parts[0], &from.Elems[0]
	switch shape.Form {
	case value.AsTime:
		return reflect.ValueOf(from.Time())
	case value.AsBigInt:
		// The agent does not import math/big, which would slow every link.
		n := reflect.New(t.Elem())
		if err := n.Interface().(interface{ UnmarshalText([]byte) error }).UnmarshalText(strconv.AppendInt(nil, int64(description.Bits), 10)); err != nil {
			panic(err)
		}
		return n
	case value.AsBuffer:
		if t == reflect.TypeFor[*strings.Builder]() {
			return reflect.ValueOf(new(strings.Builder))
		}
		return reflect.ValueOf(bytes.NewBufferString(description.Text))
	case value.AsFunc:
		return reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value { return pkg.tuple(t.Out, inner, description) })
	case value.AsSeq:
		return pkg.sequence(t, inner, description)
	case value.AsContext:
		return reflect.ValueOf(newContext(description.Bits != 0))
	case value.AsLogger:
		if shape.Stock != "" {
			return reflect.ValueOf(pkg.Constructors[shape.Stock]).Call(nil)[0]
		} else if t == reflect.TypeFor[*log.Logger]() {
			return reflect.ValueOf(log.New(io.Discard, "", 0))
		}
		return reflect.ValueOf(slog.New(slog.NewTextHandler(io.Discard, nil)))
	case value.AsReader:
		return reflect.ValueOf(newReader(t, description.Text))
	case value.AsConstructed:
		at := description.Chosen()
		return pkg.construct(t, &inner.Parts[at], &description.Elems[at])
	default:
		at := description.Chosen()
		return pkg.alternative(&inner.Parts[at], &description.Elems[at])
	}
}

func (pkg *Package) alternative(shape *value.Shape, from *value.Value) reflect.Value {
	switch {
	case shape.Form == value.AsMessage:
		return reflect.ValueOf(errors.New(from.Text))
	case shape.Form == value.AsSentinel:
		err := pkg.Sentinels[shape.Symbol.Name()]
		return reflect.ValueOf(&err).Elem()
	case shape.Symbol.IsPointer():
		return pkg.made(pkg.typeOf(*shape.Symbol).Elem(), shape, from).Addr()
	default:
		return pkg.made(pkg.typeOf(*shape.Symbol), shape, from)
	}
}

func (pkg *Package) tuple(typeAt func(int) reflect.Type, shape *value.Shape, from *value.Value) []reflect.Value {
	values := make([]reflect.Value, len(from.Elems))
	for i := range values {
		values[i] = pkg.made(typeAt(i), &shape.Parts[i], &from.Elems[i])
	}
	return values
}

// sequence makes single values once, as slices.Values has them, and pairs anew on
// each pass, as a function literal does.
func (pkg *Package) sequence(t reflect.Type, shape *value.Shape, from *value.Value) reflect.Value {
	yield := t.In(0)
	step := func(i int) []reflect.Value { return pkg.tuple(yield.In, &shape.Parts[0], &from.Elems[i]) }
	if yield.NumIn() == 1 {
		list := pkg.made(reflect.SliceOf(yield.In(0)), shape, from)
		step = func(i int) []reflect.Value { return []reflect.Value{list.Index(i)} }
	}
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		for i := range from.Elems {
			if !args[0].Call(step(i))[0].Bool() {
				break
			}
		}
		return nil
	})
}

func newContext(cancelled bool) context.Context {
	if !cancelled {
		return context.Background()
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func newReader(t reflect.Type, content string) io.Reader {
	r := strings.NewReader(content)
	switch t {
	case reflect.TypeFor[*bufio.Reader]():
		return bufio.NewReader(r)
	case reflect.TypeFor[io.ReadCloser]():
		return io.NopCloser(r)
	}
	return r
}

// collect returns what a sequence yields, and whether it came to its end. Only a
// run-time panic gets out.
func collect(seq reflect.Value) (all reflect.Value, ended bool) {
	yield := seq.Type().In(0)
	all = reflect.Zero(reflect.SliceOf(yield.In(0)))
	if seq.IsNil() {
		return all, true
	}
	defer func() {
		if fault, ok := recover().(runtime.Error); ok {
			panic(fault)
		}
	}()
	seq.Call([]reflect.Value{reflect.MakeFunc(yield, func(args []reflect.Value) []reflect.Value {
		all = reflect.Append(all, args[0])
		return []reflect.Value{reflect.ValueOf(all.Len() < value.MaxCollected)}
	})})
	return all, all.Len() < value.MaxCollected
}

// describe returns the description of a value that is not nil, or an Unknown one.
func (r *reader) describe(v reflect.Value, shape *value.Shape) value.Value {
	switch shape.Form {
	case value.AsTime:
		t := v.Interface().(time.Time)
		instant, ok := value.OfTime(t.Unix(), t.Nanosecond())
		r.cut = r.cut || !ok
		return instant
	case value.AsBigInt:
		digits := v.Interface().(fmt.Stringer).String()
		if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return value.To(value.Value{Bits: uint64(n)})
		}
		return value.To(value.Value{Text: r.text(digits)})
	case value.AsBuffer:
		if buffer, _ := v.Interface().(*bytes.Buffer); buffer != nil || v.Kind() == reflect.Pointer {
			return value.To(value.Value{Text: r.text(v.Interface().(fmt.Stringer).String())})
		}
	case value.AsConstructed:
		return r.shown(v, shape)
	case value.AsError:
		return value.Choose(shape, 1, value.Value{Text: r.text(fmt.Sprint(v.Interface()))})
	case value.AsInterface:
		return r.chosen(v.Elem(), shape)
	}
	return value.Value{}
}

func (r *reader) chosen(v reflect.Value, shape *value.Shape) value.Value {
	alternatives := shape.At(0).Parts
	for i := 1; i < len(alternatives); i++ {
		symbol := *alternatives[i].Symbol
		if v.Type() != r.pkg.typeOf(symbol) || symbol.IsPointer() && v.IsNil() {
			continue
		}
		target, outer := v, r.cut
		if r.cut = false; symbol.IsPointer() {
			target = v.Elem()
		}
		content, whole := r.read(target, &alternatives[i]), !r.cut
		if r.cut = outer; whole {
			return value.Choose(shape, i, content)
		}
	}
	return value.Value{}
}
