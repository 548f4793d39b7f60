// Package stops holds what the interpreter must not do, or cannot know.
package stops

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"
	"time"
)

var (
	calls   int
	home    = os.Getenv("HOME")
	limits  = []int{1, 2}
	Setting = 3
)

func Removes() error     { return os.Remove("nothing") }
func Sleeps()            { time.Sleep(time.Hour) }
func Spawns()            { go Sleeps() }
func Counts()            { calls++ }
func Overwrites()        { limits[0] = 5 }
func Environment() int   { return len(home) }
func Allocates() []byte  { return make([]byte, 1<<40) }
func Recurses() int      { return Recurses() + 1 }
func Configured() int    { return Setting }
func Measures(n int) int { return len(strconv.Itoa(n)) }

func Spins() {
	for {
	}
}

var (
	mu    sync.Mutex
	once  sync.Once
	cache map[int]int
	// Only the first of these depends on the environment.
	verbose = home != "" && len(limits) > 1
	retries = len(limits)
)

type trap struct{}

func (trap) String() string { return Removes().Error() }

func Verbose() bool          { return verbose }
func Retries() int           { return retries }
func Quits()                 { log.Fatal("stop") }
func LogsATrap()             { log.Println([]any{trap{}}) }
func LogsToABuffer()         { log.New(new(bytes.Buffer), "", log.LstdFlags).Print() }
func LocalHour() int         { return time.Unix(0, 0).Hour() }
func UniversalHour() int     { return time.Unix(0, 0).UTC().Hour() }
func PrintsAnAddress() error { return fmt.Errorf("%v", []*int{new(int)}) }
func KeepsALock()            { mu.Lock() }

func LocksTwice() {
	var mu sync.Mutex
	mu.Lock()
	mu.Lock()
}

func FillsALazyCache() {
	once.Do(func() { cache = map[int]int{} })
	cache[1]++
}
