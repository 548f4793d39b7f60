// Package mapped is the recorder of package probe while the user's own tests run.
//
// It is the counterpart of package monitor for code that may do anything. All that
// it knows is a [State], in a file that each process of the test binary maps into
// memory. So a record is complete however the process ends, and a test that
// runs its own binary again is measured and mutated there too. The state is
// changed only by atomic operations and by marks that stay set. The race detector takes no ordering from
// those outside Go's heap, so a visit hides no race of the user's. No probe
// allocates or starts a goroutine.
//
// A state is about one package. Any other that was built with probes runs as if it
// had none.
//
// The package is compiled into users' packages, so it imports only package
// border and the standard library, and keeps to the language of Go 1.22.
package mapped

import (
	"os"
	"reflect"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/fencepost-go/fencepost/internal/inject/border"
)

const (
	// Variable names the state's file in the environment.
	Variable = "FENCEPOST_STATE"
	// Suffix turns the binary's name into that file's, for a process that was
	// started with an environment of its own.
	Suffix = ".state"
)

// Layout gives the length of each of a state's tables.
type Layout struct {
	Sites, Tests int64
	// Rows is 1, or TrendRows, or Tests+1 to keep the visits of each test apart.
	Rows int64
	// Nodes is 0 where paths are not traced, and otherwise greater than Sites.
	Nodes int64
	// Calls is 0 where Nodes is.
	Calls int64
	// Loops is 0 unless the run records its trend. Its rows are then by [TrendRow].
	Loops int64
}

// Header is what concerns a whole run.
type Header struct {
	Layout
	// First is the first key of the package that the state is about.
	First border.Key
	// Fuel limits the ticks, and MaxBytes the memory of a process. 0 is no limit.
	// With Fuel below 0, ticks are not even counted.
	Fuel, MaxBytes int64
	// MaxStack lowers Go's limit on a stack, unless it is 0.
	MaxStack int64
	// Ticks counts loop rounds, and PeakBytes is the most memory seen in use.
	Ticks, PeakBytes atomic.Int64
	// Processes counts those that have mapped the state.
	Processes atomic.Int64
	// Current is the number of the running test, from 1, and 0 outside any.
	Current atomic.Int64
	// Stopped says that a limit ended a process.
	Stopped atomic.Bool
	// Ran marks the functions that were entered. In a large package, several share a mark.
	Ran [FuncMarks]bool
}

// FuncMarks is the length of Ran.
const FuncMarks = 1 << 12

// State is the memory that a run shares with whoever started it.
type State struct {
	*Header
	// Moves are listed by site, and Cells by row and then by site.
	Moves []Move
	Cells []Cell
	Spans []Span
	Nodes []Node
	Calls []Call
	Loops []Loop
}

// Size returns the bytes that a state takes.
func (l Layout) Size() int64 {
	return sizeOf[Header](1) + sizeOf[Move](l.Sites) + sizeOf[Span](l.Tests) + sizeOf[Cell](l.Rows*l.Sites) +
		sizeOf[Node](l.Nodes) + sizeOf[Call](l.Calls) + sizeOf[Loop](l.Loops)
}

func sizeOf[T any](count int64) int64 {
	var element T
	return count * int64(unsafe.Sizeof(element))
}

// View lays a state over memory of the layout's size.
func (l Layout) View(memory []byte) State {
	return State{
		Header: &carve[Header](&memory, 1)[0],
		Moves:  carve[Move](&memory, l.Sites),
		Spans:  carve[Span](&memory, l.Tests),
		Cells:  carve[Cell](&memory, l.Rows*l.Sites),
		Nodes:  carve[Node](&memory, l.Nodes),
		Calls:  carve[Call](&memory, l.Calls),
		Loops:  carve[Loop](&memory, l.Loops),
	}
}

func carve[T any](memory *[]byte, count int64) []T {
	if count == 0 {
		return nil
	}
	table := unsafe.Slice((*T)(unsafe.Pointer(&(*memory)[0])), count)
	*memory = (*memory)[sizeOf[T](count):]
	return table
}

var (
	state = State{Header: new(Header)}
	// leads says that this process is the run's first, whose tests are the ones told of.
	leads bool
	// first is the state's First, away from the counters that every tick writes.
	first border.Key
)

// Watched is 1 at the low bits of each watched site's key, so that rewritten code
// can pass most others without a call. It is written only at start-up.
var Watched [1 << 16]uint8

// own is this package's path in fencepost, which only lays the file out. It is split
// so that it stays the same when the package is moved into a user's module.
const own = "github.com/fencepost-go/" + "fencepost/internal/inject/mapped"

func init() {
	if reflect.TypeFor[State]().PkgPath() == own {
		return
	}
	name := os.Getenv(Variable)
	if name == "" {
		binary, _ := os.Executable()
		name = binary + Suffix
	}
	memory, err := mapFile(name)
	if err != nil {
		return // The probes only compare, and the state shows that no process came.
	}
	state = (*Layout)(unsafe.Pointer(&memory[0])).View(memory)
	leads, first, trending = state.Processes.Add(1) == 1, state.First, state.Loops != nil
	if state.Fuel >= 0 {
		ticking = first
	}
	for id, move := range state.Moves {
		if move.Watched {
			Watched[uint16(first+border.Key(id))] = 1
		}
	}
	// The first reading allocates.
	checkMemory()
	if state.MaxStack > 0 {
		debug.SetMaxStack(int(min(state.MaxStack, 1<<30)))
	}
	if state.MaxBytes > 0 {
		capMemory(state.MaxBytes)
	}
}

func openState(name string) (file *os.File, size int, err error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	file, err = os.OpenFile(name, os.O_RDWR, 0)
	return file, int(info.Size()), err
}
