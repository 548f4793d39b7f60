package files

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/internal/inject/disk"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// alphabet stands for a little padding, so that a byte which ends up in the wrong place shows.
const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"

// Plainer changes two fields at once, as no shrinker would.
func (f *file) Plainer(v value.Value) (all []value.Value) {
	with := func(change func(fields []value.Value)) {
		all = append(all, value.Value{Elems: slices.Clone(v.Elems)})
		change(all[len(all)-1].Elems)
	}
	s := specOf(v, "")
	// Numbered files lose their newest or their oldest, by halves.
	for gone := s.count - 1; gone > 0; gone /= 2 {
		with(func(fields []value.Value) { fields[fieldMore].Bits -= uint64(gone) })
		if f.isDated {
			with(func(fields []value.Value) {
				fields[fieldMore].Bits -= uint64(gone)
				fields[fieldAge].Bits += uint64(time.Duration(gone) * disk.Apart / time.Second)
			})
		}
	}
	if ext := path.Ext(s.name); s.count > 1 && strings.HasSuffix(s.name, "1"+ext) {
		with(func(fields []value.Value) { fields[fieldName].Text = strings.TrimSuffix(s.name, "1"+ext) + ext })
	}
	if usual := slices.Concat(f.passed, f.samples()); !s.isFolder() && s.count == 1 && !slices.ContainsFunc(usual, func(name string) bool { return path.Base(name) == path.Base(s.name) }) {
		for _, name := range usual[:min(len(usual), maxNames)] {
			with(func(fields []value.Value) { fields[fieldName].Text = path.Join(path.Dir(s.name), path.Base(name)) })
		}
	}
	// A sample may keep lines that the story has no need of.
	lines := strings.SplitAfter(v.Elems[fieldContent].Text, "\n")
	for i := 0; i < len(lines)-1 && len(lines) <= maxListing && len(lines[1]) > 0; i++ {
		with(func(fields []value.Value) {
			fields[fieldContent].Text = strings.Join(slices.Concat(lines[:i], lines[i+1:]), "")
		})
	}
	if 0 < s.padding && s.padding <= int64(len(alphabet)) {
		with(func(fields []value.Value) {
			fields[fieldPadding].Bits, fields[fieldContent].Text = 0, alphabet[:s.padding]+fields[fieldContent].Text
		})
	}
	return all
}

func (*scene) Wait(v value.Value) (rest value.Value, wait time.Duration) {
	rest.Elems = slices.Clone(v.Elems)
	rest.Elems[fieldWait].Bits = 0
	return rest, time.Duration(v.Elems[fieldWait].Bits)
}

// Plainer changes one of the files.
func (m *mapFS) Plainer(v value.Value) (all []value.Value) {
	for i, one := range v.Elems {
		for _, plainer := range m.file.Plainer(one) {
			all = append(all, value.Value{Elems: slices.Concat(v.Elems[:i], []value.Value{plainer}, v.Elems[i+1:])})
		}
	}
	return all
}
