// Package protocol holds the messages between package runner and the agent in a user's test
// binary. It stands apart so that fencepost itself does not link the agent.
package protocol

import (
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// PipesVariable is the environment variable that holds the descriptors from
// which the agent reads and to which it writes.
const PipesVariable = "FENCEPOST_AGENT_PIPES"

// Hello names the function to serve.
type Hello struct {
	Func      int
	Signature value.Signature
	// Sites are those of the packages in the Numbering.
	Numbering border.Numbering
	Sites     []border.Site
	// Dir is the package's folder, with forward slashes.
	Dir string
}

// Request has exactly one of its pointers set.
type Request struct {
	// Open says which fences the runs may pass.
	Open value.World
	// Held limits the inputs of a search.
	Held   fuzz.Held
	Judge  *JudgeRequest
	Fuzz   *fuzz.Request
	Shrink *fuzz.ShrinkRequest
}

// JudgeRequest asks for a verdict that holds for Repeats more calls.
type JudgeRequest struct {
	Args    []value.Value
	Mutants []border.Mutant
	Repeats int
	// Screen asks for fuzz.Target.Screen in place of that.
	Screen bool
}

// Reply has the field that answers its request.
type Reply struct {
	Verdict fuzz.Verdict
	Found   [][]value.Value
	Shrunk  []value.Value
	// Stuck says that the clock ended the fuzzing.
	Stuck bool
	// Effect is that of the plain call, or of any in the fuzzer. Spoiled says that some run had one, so the
	// process is no longer as a test's would be.
	Effect  Effect
	Spoiled bool
}

// Effect is a side effect that was noticed. At most one field is set.
type Effect struct {
	// Call is a system call that was refused, and Variable a package variable that changed.
	Call, Variable string
	// Leaks says that each story which started a goroutine has left one behind.
	Leaks bool
	// Outside is a path that led out of a story's folder.
	Outside string
}
