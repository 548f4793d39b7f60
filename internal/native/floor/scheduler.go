package floor

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
)

// Scheduler is a variable in package runtime, which the agent takes as an agent.Scheduler.
const Scheduler = "FencepostScheduler"

// inRuntime is added to package runtime, and does nothing until the agent arms it for a bubble of
// package synctest. The goroutines of that bubble then take turns in an order that depends only on
// the number of a schedule: neither preemption nor the collector can change it, and nor can a
// select's own chance. A panic, a deadlock or a leak ends the bubble, and leaves the process sound.
//
// Probes in the user's source could not do this, since libraries start and wake goroutines too.
//
//go:embed scheduler.go.txt
var inRuntime []byte

// runtimeHooks put calls of that code into the runtime's. A $ stands for the old text, and lines keep their numbers.
var runtimeHooks = []struct{ file, old, hooked string }{
	{"proc.go", "func runqput(pp *p, gp *g, next bool) {", "$ if gp.bubble != nil && fencepostHolds(gp) { return };"},
	{"proc.go", "func ready(gp *g, traceskip int, next bool) {", "$ if gp == &fencepostNobody { return };"},
	{"proc.go", "gp, inheritTime, tryWakeP := findRunnable()", "if fencepost.bubble != 0 { fencepostSchedule(pp) }; $"},
	{"proc.go", "mcall(park_m)", "$; if gp == fencepost.doomed.ptr() { fencepostExit() }"},
	{"synctest.go", "total := bubble.total", "fencepostDrain(bubble); $"},
	{"panic.go", "preprintpanics(&p)", "fencepostCrash(&p); $"},
	{"panic.go", "func sync_fatal(s string) {", "$ fencepostUnlocked();"},
	{"panic.go", "func internal_sync_fatal(s string) {", "$ fencepostUnlocked();"},
	{"select.go", "cheaprandn(uint32(norder + 1))", "fencepostChoice(uint32(norder + 1))"},
	{"time.go", "t.rand = cheaprand()", "t.rand = fencepostChoice(1 << 31)"},
	// A mutex changes its order of waking by how long a goroutine has really waited.
	{"sema.go", "func internal_sync_nanotime() int64 {", "$ if fencepostOwns(getg()) { return 1 };"},
}

func (t Target) addScheduler(files map[string][]byte) error {
	if !t.IsKnown {
		return nil
	}
	dir := filepath.Join("src", "runtime")
	for _, hook := range runtimeHooks {
		path := filepath.Join(dir, hook.file)
		if files[path] == nil {
			source, err := os.ReadFile(filepath.Join(t.Root, path))
			if err != nil {
				return err
			}
			files[path] = source
		}
		source := string(files[path])
		if strings.Count(source, hook.old) != 1 {
			return t.unknown(path)
		}
		files[path] = []byte(strings.Replace(source, hook.old, strings.Replace(hook.hooked, "$", hook.old, 1), 1))
	}
	files[filepath.Join(dir, addedFile)] = inRuntime
	return nil
}
