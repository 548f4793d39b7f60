// Package stops holds what the interpreter must not do, or cannot know.
package stops

import (
	"os"
	"strconv"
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
