package pin

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// nativeFinding describes the fault of an input that only the compiled code can run.
func (j *FaultJudge) nativeFinding(args []value.Value) (Finding, bool) {
	native := j.executor.outcome(args)
	if native.End != value.Faulted || native.Message == load.Excluded {
		return Finding{}, false
	}
	args = j.Unit.ShrinkLoops(&j.Signature, args, j.executor.outcome, func(args []value.Value) []value.Value {
		return j.executor.shrink(fuzz.ShrinkRequest{Args: args, Goal: fuzz.Goal{Fault: native.Message, Where: native.Where}})
	})
	native = j.executor.outcome(args)
	at := j.locate(native)
	fault := unit.Fault{Args: args, Kind: faultKind(native.Message), Message: native.Message, RestsOn: func(int, int) bool { return true }}
	if native.End != value.Faulted || j.Unit.Excuses(&j.Signature, fault) || !at.IsValid() && !strings.HasPrefix(native.Message, load.Broken) {
		return Finding{}, false
	}
	return j.describeFault(explore.Fault{Position: at, Args: args}, native), true
}

// locate returns the first operation on a fault's line that could have that kind of fault,
// or else the line's start.
func (j *FaultJudge) locate(native value.Outcome) (start token.Pos) {
	files := j.scope.Prog.Fset
	for _, file := range j.pkg.Files {
		line, inFile := strings.CutPrefix(native.Where, filepath.Base(file.Path)+":")
		if !inFile {
			continue
		}
		for node := range ast.Preorder(file.Syntax) {
			at, kind := operation(node)
			if strconv.Itoa(files.PositionFor(at, false).Line) != line {
				continue
			}
			if kind == faultKind(native.Message) {
				return at
			} else if !start.IsValid() {
				start = at
			}
		}
	}
	return start
}

func operation(node ast.Node) (at token.Pos, faults string) {
	switch node := node.(type) {
	case *ast.IndexExpr:
		return node.Lbrack, "index"
	case *ast.SliceExpr:
		return node.Lbrack, "slice"
	case *ast.StarExpr:
		return node.Star, "nil"
	case *ast.BinaryExpr:
		if node.Op == token.QUO || node.Op == token.REM {
			return node.OpPos, "division"
		}
	}
	return node.Pos(), ""
}
