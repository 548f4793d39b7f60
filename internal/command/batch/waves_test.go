package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestWaves(t *testing.T) {
	plain, helped := t.TempDir(), t.TempDir()
	large := filepath.Join(plain, "large.go")
	for path, content := range map[string][]byte{large: make([]byte, maxWaveBytes/2), filepath.Join(helped, "a_test.go"): []byte("func fencepostSetup(")} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, c := range map[string]struct {
		count  int
		change func(chain []*packages.Package)
		want   []int
	}{
		"few":    {5, func([]*packages.Package) {}, []int{5}},
		"many":   {maxWavePackages + 2, func([]*packages.Package) {}, []int{maxWavePackages, 2}},
		"large":  {5, func(chain []*packages.Package) { chain[1].GoFiles, chain[2].GoFiles = []string{large}, []string{large} }, []int{3, 2}},
		"set-up": {5, func(chain []*packages.Package) { chain[1].Dir, chain[4].Dir = helped, helped }, []int{2, 3}},
	} {
		var chain []*packages.Package
		l := &listing{below: map[*packages.Package][]*packages.Package{}}
		for i := range c.count {
			pkg := &packages.Package{PkgPath: strconv.Itoa(i), Dir: plain}
			l.below[pkg], chain = chain, append(slices.Clip(chain), pkg)
		}
		c.change(chain)
		reversed := slices.Clone(chain)
		slices.Reverse(reversed)
		waves := l.waves(reversed)
		var sizes []int
		for _, wave := range waves {
			sizes = append(sizes, len(wave))
		}
		if !slices.Equal(sizes, c.want) || !slices.Equal(slices.Concat(waves...), chain) {
			t.Errorf("%s: the waves are %v, want the order of imports in the sizes %v", name, waves, c.want)
		}
	}
}
