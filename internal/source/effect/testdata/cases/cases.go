// Package cases holds functions whose doc comments give their effects.
package cases

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"math/big"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

var (
	upper             = strings.ToUpper
	hook              = strings.ToUpper
	remove            = os.Remove
	out     io.Writer = os.Stdout
	logger            = log.New(os.Stderr, "", 0)
	limit             = big.NewInt(7)
	started           = time.Now()
	pool              = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	table             = map[string]func() int{"one": func() int { return 1 }}
	ticks             = []func(){func() { count++ }}
	plugins           = map[string]func(){}
	count   int
	width   int
	sizes   []int
	cache   sync.Map
)

func init() { sizes = append(sizes, 1) }
func init() { configure(&width) }

func configure(to *int)              { *to = len(os.Getenv("COLUMNS")) }
func setHook(f func(string) string)  { hook = f }
func register(name string, f func()) { plugins[name] = f }

func Fixed() string            { return upper("a") }
func Table() int               { return table["one"]() }
func Sizes() int               { return sizes[0] }
func Prints()                  { fmt.Fprintln(out, time.Time{}); logger.Print(); os.Stderr.WriteString("") }
func Compares() int            { return limit.Cmp(limit) }
func Pools()                   { pool.Put(pool.Get()) }
func Universal() time.Time     { return time.Unix(0, 0).UTC() }
func Date() (time.Time, error) { return time.Parse(time.DateOnly, "") }

// calls through a package variable
func Reassigned() string { return hook("a") }

// calls through a package variable
func Registered() { plugins["a"]() }

// reaches files or the operating system
func Removes() error { return remove("a") }

// reads the environment
func Configured() int { return width }

// uses the clock
func Started() int64 { return started.Unix() }

// uses the clock
func LogsToABuffer() { log.New(new(bytes.Buffer), "", log.LstdFlags).Print() }

// changes a package variable
func Ticks() { ticks[0]() }

// changes a package variable
func Adds() { limit.Add(limit, limit) }

// changes a package variable
func Caches() { cache.Store(1, 1) }

// depends on the time zone
func Local() int { return time.Unix(0, 0).Hour() }

// depends on the time zone
func Zoned() (time.Time, error) { return time.Parse(time.RFC1123, "") }

// exits the process
func Quits() { logger.Fatal() }

func Times() {
	start := time.Now()
	defer func() { logger.Printf("took %d", time.Since(start).Milliseconds()) }()
}

// uses the clock
func ShowsItsTime() (took time.Duration) {
	start := time.Now()
	defer func() { logger.Print(time.Since(start)) }()
	return time.Since(start)
}

func Seeded(seed uint64) int { return rand.New(rand.NewPCG(seed, 1)).IntN(6) }

// uses random numbers
func Unseeded() int { return rand.IntN(6) }

func AsksForCaller() bool {
	_, _, _, ok := runtime.Caller(1)
	return ok
}

func PrintsBig(n *big.Int) string { return fmt.Sprint(n) }

var zones = map[string]*time.Location{}

func Memo(name string) *time.Location {
	zone, ok := zones[name]
	if !ok {
		zone, _ = time.LoadLocation(name)
		zones[name] = zone
	}
	return zone
}

var owners = map[string]int{}

// changes a package variable
func KeepsWhatTheKeyDoesNotGive(name string, owner int) int {
	if known, ok := owners[name]; ok {
		return known
	}
	owners[name] = owner
	return owner
}
