package cache

import (
	"path/filepath"
	"testing"
)

func TestWhatCannotBeReadHasNoKey(t *testing.T) {
	missing, sources := filepath.Join(t.TempDir(), "missing"), NewSources(Environment{})
	for name, key := range map[string]Key{
		"file":   FileKey(missing),
		"folder": sources.Folder(missing, func(string) bool { return true }),
		"list":   sources.named([]string{missing}),
	} {
		if !KeyOf("outer", KeyOf("sound"), KeyOf("inner", key)).IsZero() {
			t.Errorf("a missing %s has a key", name)
		}
	}
}

func TestKeysTellTheirPartsApart(t *testing.T) {
	a, b, seen := KeyOf("a"), KeyOf("b"), map[Key]int{}
	for i, key := range []Key{a, b, KeyOf("", a), KeyOf("", a, b), KeyOf("", b, a), KeyOf("", KeyOf("", a, b)), KeyOf(string(a[:]), b)} {
		if first, repeats := seen[key]; repeats {
			t.Errorf("keys %d and %d are equal", first, i)
		}
		seen[key] = i
	}
}

func TestNoKeyWhereOtherFilesAreBuilt(t *testing.T) {
	t.Setenv("GOFLAGS", "-toolexec=wrapper")
	if env := ReadEnvironment(t.Context(), t.TempDir()); env.settings == nil || !env.Key.IsZero() {
		t.Errorf("got %+v, want settings and no key", env)
	}
}
