package cache

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string, limit int64) *Store {
	t.Helper()
	s, err := Open(Settings{dir, limit})
	must(t, err)
	return s
}

func entryFiles(t *testing.T, s *Store) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(s.dir, "*", "*"))
	must(t, err)
	return files
}

func TestDamageIsAMissAndIsRepaired(t *testing.T) {
	s, key, value := open(t, t.TempDir(), 1<<20), KeyOf("k"), json.RawMessage(`["a < b",17]`)
	must(t, Put(s, key, &value))
	for _, file := range entryFiles(t, s) {
		whole, err := os.ReadFile(file)
		must(t, err)
		flipped := []byte(string(whole))
		flipped[len(flipped)/3]++
		for _, damaged := range [][]byte{nil, whole[:len(whole)/2], flipped, append([]byte("x"), whole...)} {
			must(t, os.WriteFile(file, damaged, 0o600))
			if got := Get[json.RawMessage](s, key); got != nil {
				t.Fatalf("%q gives %s", damaged, *got)
			}
			must(t, Put(s, key, &value))
			if got := Get[json.RawMessage](s, key); got == nil || string(*got) != string(value) {
				t.Fatalf("%q was not repaired", damaged)
			}
		}
	}
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	s := open(t, t.TempDir(), 6*block)
	for i := range 10 {
		must(t, Put(s, KeyOf(strconv.Itoa(i)), &i))
	}
	for _, file := range entryFiles(t, s) {
		must(t, os.Chtimes(file, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	stranger := filepath.Join(s.dir, "00", "notes.txt")
	must(t, os.WriteFile(stranger, nil, fs.ModePerm))
	Get[int](s, KeyOf("4"))
	s.Trim()
	if files := entryFiles(t, s); len(files) != 7 || Get[int](s, KeyOf("4")) == nil {
		t.Errorf("want six files with entry 4 among them, and the stranger; got %q", files)
	}
}

func TestRacingStoresNeverGiveAnotherValue(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		s := open(t, dir, 8*block)
		group.Go(func() {
			for i := range 60 {
				want := strings.Repeat(strconv.Itoa(i%5), 5000)
				_ = Put(s, KeyOf(want), &want) // A trim may take the file from under it.
				if got := Get[string](s, KeyOf(want)); got != nil && *got != want {
					t.Errorf("got %.20q, want %.20q", *got, want)
				}
				if i%20 == 0 {
					s.Trim()
				}
			}
		})
	}
	group.Wait()
}
