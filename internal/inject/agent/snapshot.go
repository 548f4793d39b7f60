package agent

import (
	"bytes"
	"hash/maphash"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// maxPlaces bounds the pointers, slices and maps that are followed, and maxRegion the bytes saved of one.
const maxPlaces, maxRegion = 1 << 18, 16 << 20

// snapshot is all that a variable leads to, laid out flat so that checking it needs no walk.
type snapshot struct {
	regions []region
	tables  []table
}

type region struct{ live, saved []byte }

// table is a map, whose memory is the runtime's own.
type table struct {
	sum   func() uint64
	saved uint64
}

func (s *snapshot) holds() bool {
	for _, r := range s.regions {
		if !bytes.Equal(r.live, r.saved) {
			return false
		}
	}
	for _, t := range s.tables {
		if t.sum() != t.saved {
			return false
		}
	}
	return true
}

// place is memory that has been saved.
type place struct {
	at     unsafe.Pointer
	t      reflect.Type
	length int
}

type saver struct {
	snapshot
	seen map[place]bool
}

func save(pointer reflect.Value, seen map[place]bool) *snapshot {
	s := &saver{seen: seen}
	s.follow(pointer)
	return &s.snapshot
}

// unwatched holds Floor.Unwatched.
var unwatched []string

func isUnwatched(t reflect.Type) bool {
	path := t.PkgPath()
	return t.Kind() == reflect.Struct && (strings.HasPrefix(path, "internal/") || slices.ContainsFunc(unwatched, func(symbol string) bool {
		name, ok := strings.CutPrefix(symbol, path)
		return ok && (name == ".*" || strings.HasPrefix(name, ".") && name[1:] == t.Name())
	}))
}

// holdsUnwatched reports whether a value's own bytes cannot all be compared.
func holdsUnwatched(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsUnwatched(t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField() && !isUnwatched(t); i++ {
			if holdsUnwatched(t.Field(i).Type) {
				return true
			}
		}
	}
	return isUnwatched(t)
}

// leadsOn reports whether a value may refer to memory that can change.
func leadsOn(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return leadsOn(t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			if leadsOn(t.Field(i).Type) {
				return true
			}
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.UnsafePointer:
		return true
	}
	return false
}

func bytesOf(v reflect.Value) []byte {
	return unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())
}

func (s *saver) keep(live []byte) {
	if 0 < len(live) && len(live) <= maxRegion {
		s.regions = append(s.regions, region{live, bytes.Clone(live)})
	}
}

// own saves the bytes of an addressable value.
func (s *saver) own(v reflect.Value) {
	switch t := v.Type(); {
	case !holdsUnwatched(t):
		s.keep(bytesOf(v))
	case t.Kind() == reflect.Array:
		for i := 0; i < v.Len(); i++ {
			s.own(v.Index(i))
		}
	case !isUnwatched(t):
		for i := 0; i < v.NumField(); i++ {
			s.own(settable(v.Field(i)))
		}
	}
}

func (s *saver) isNew(v reflect.Value, length int) bool {
	p := place{v.UnsafePointer(), v.Type(), length}
	if v.IsNil() || s.seen[p] || len(s.seen) >= maxPlaces {
		return false
	}
	s.seen[p] = true
	return true
}

// follow saves what a value refers to.
func (s *saver) follow(v reflect.Value) {
	switch t := v.Type(); v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			s.follow(v.Elem())
		}
	case reflect.Pointer:
		if s.isNew(v, 0) {
			s.own(v.Elem())
			s.follow(v.Elem())
		}
	case reflect.Slice:
		if s.isNew(v, v.Cap()) {
			// An append can write past the length.
			s.elements(v.Slice(0, v.Cap()))
		}
	case reflect.Array:
		for i, on := 0, leadsOn(t); on && i < v.Len(); i++ {
			s.follow(v.Index(i))
		}
	case reflect.Map:
		if s.isNew(v, 0) {
			s.entries(reflect.ValueOf(v.Interface()))
		}
	case reflect.Struct:
		s.fields(v)
	}
}

func (s *saver) elements(v reflect.Value) {
	whole, on := !holdsUnwatched(v.Type().Elem()), leadsOn(v.Type().Elem())
	if whole {
		s.keep(unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size())))
	}
	for i := 0; (on || !whole) && i < v.Len(); i++ {
		if !whole {
			s.own(v.Index(i))
		}
		s.follow(v.Index(i))
	}
}

func (s *saver) fields(v reflect.Value) {
	t := v.Type()
	if !v.CanAddr() {
		variable := reflect.New(t).Elem()
		variable.Set(v)
		v = variable
	}
	switch {
	case t == reflect.TypeFor[sync.Map]():
		s.syncEntries(v.Addr().Interface().(*sync.Map))
	case t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		// Its first field is an empty array that gives the type, and its last is the pointer.
		s.follow(reflect.NewAt(t.Field(0).Type.Elem().Elem(), v.Field(t.NumField()-1).UnsafePointer()))
	case !isUnwatched(t):
		for i := 0; i < v.NumField(); i++ {
			s.follow(settable(v.Field(i)))
		}
	}
}

var seed = maphash.MakeSeed()

func (s *saver) entries(v reflect.Value) {
	t := v.Type()
	entry := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "K", Type: t.Key()}, {Name: "V", Type: t.Elem()}})).Elem()
	key, elem, raw := entry.Field(0), entry.Field(1), bytesOf(entry)
	s.table(func() (sum uint64) {
		for entries := v.MapRange(); entries.Next(); {
			key.SetIterKey(entries)
			elem.SetIterValue(entries)
			sum += maphash.Bytes(seed, raw)
		}
		return sum
	})
	for entries, on := v.MapRange(), leadsOn(t.Elem()); on && entries.Next(); {
		s.follow(entries.Value())
	}
}

func (s *saver) syncEntries(m *sync.Map) {
	var entry [2]any
	raw := bytesOf(reflect.ValueOf(&entry).Elem())
	s.table(func() (sum uint64) {
		m.Range(func(key, elem any) bool {
			entry = [2]any{key, elem}
			sum += maphash.Bytes(seed, raw)
			return true
		})
		return sum
	})
	m.Range(func(_, elem any) bool {
		s.follow(reflect.ValueOf(&elem).Elem())
		return true
	})
}

func (s *saver) table(sum func() uint64) { s.tables = append(s.tables, table{sum, sum()}) }
