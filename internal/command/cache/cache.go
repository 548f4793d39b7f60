// Package cache keeps results by the content of all that they depend on.
//
// A [Store] is the go command's kind of cache, which processes share without locks. Each
// value is checked against its hash as it is read, so one that is damaged, or that a
// killed process left half written, is a miss. This package adds a bound on the size.
//
// The keys are built from [Sources], which digests packages without type-checking them,
// and from [Environment]. The latter holds the hash of this very program, so no release
// ever reads what another has stored.
//
// What the user's test code reads is known only once it has run, so it cannot be in the key.
// The entry lists it instead, with the digest from [Sources.Reads], and holds while that does.
//
// The same goes for the functions that some work ran. [Outlines] digests the module without the
// bodies of its functions, and then those that an entry lists. [Parts] keeps what is found for
// one function in that way.
package cache

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	gocache "github.com/rogpeppe/go-internal/cache"
)

// The environment variables that say where the cache is, or "off", and how many megabytes it may hold.
const (
	DirVariable  = "FENCEPOST_CACHE"
	SizeVariable = "FENCEPOST_CACHE_MB"
)

const (
	defaultMegabytes = 256
	// layout names the folder of this way of storing entries.
	layout = "v1"
	// block is roughly the least room that a file takes.
	block = 4096
)

// Settings say where a store is. With no Dir there is none.
type Settings struct {
	Dir   string
	Limit int64
}

// UserSettings reads the environment.
func UserSettings() (Settings, error) {
	size := cmp.Or(os.Getenv(SizeVariable), strconv.Itoa(defaultMegabytes))
	megabytes, err := strconv.ParseInt(size, 10, 32)
	if err != nil || megabytes < 1 {
		return Settings{}, fmt.Errorf("%s=%s: must be a whole number of megabytes, from 1", SizeVariable, size)
	}
	s := Settings{Dir: os.Getenv(DirVariable), Limit: megabytes << 20}
	if s.Dir == "off" {
		return Settings{}, nil
	}
	if s.Dir != "" && !filepath.IsAbs(s.Dir) {
		return Settings{}, fmt.Errorf("%s=%s: must be an absolute path, or off", DirVariable, s.Dir)
	}
	if home, err := os.UserCacheDir(); s.Dir == "" && err == nil {
		s.Dir = filepath.Join(home, "fencepost")
	}
	return s, nil
}

// Store holds values that have a JSON form.
type Store struct {
	files *gocache.Cache
	dir   string
	limit int64
}

// Open opens a store, and makes it if need be.
func Open(s Settings) (*Store, error) {
	dir := filepath.Join(s.Dir, layout)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	files, err := gocache.Open(dir)
	return &Store{files, dir, s.Limit}, err
}

// Get returns the value under a key, or nil if there is none that is intact.
func Get[T any](s *Store, key Key) *T {
	if key.IsZero() {
		return nil
	}
	data, _, err := s.files.GetBytes(gocache.ActionID(key))
	value := new(T)
	if err != nil || json.Unmarshal(data, value) != nil {
		return nil
	}
	return value
}

// Put stores a value.
func Put[T any](s *Store, key Key, value *T) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	return s.files.PutBytes(gocache.ActionID(key), data)
}

func encode[T any](value *T) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	// Raw JSON within the value would otherwise come back spelt differently.
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return data.Bytes(), err
}

// Trim removes the entries that were used longest ago, until the rest fit the limit.
func (s *Store) Trim() {
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	var total int64
	room := func(f file) int64 { return (f.Size()/block + 1) * block }
	names, _ := fs.Glob(os.DirFS(s.dir), "[0-9a-f][0-9a-f]/*-[ad]") // The pattern is well formed.
	for _, name := range names {
		path := filepath.Join(s.dir, name)
		// Another process may be trimming too, so a file that has gone is no error.
		if info, err := os.Stat(path); err == nil {
			files = append(files, file{path, info})
			total += room(files[len(files)-1])
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(a.ModTime().Compare(b.ModTime()), strings.Compare(a.path, b.path)) })
	for ; total > s.limit; files = files[1:] {
		_ = os.Remove(files[0].path)
		total -= room(files[0])
	}
}
