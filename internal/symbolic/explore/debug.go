package explore

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// logPath prints a path that no run took before: its conditions, and a solution of them.
func logPath(ctx context.Context, vars []*term.Term, model term.Model, decisions []interp.Decision, trace *interp.Trace) {
	if !debuglog.Wants(ctx, debuglog.Paths) {
		return
	}
	var line strings.Builder
	fmt.Fprintf(&line, "path: %s; at %s", term.Brief(interp.Conditions(decisions)), cmp.Or(model.Brief(vars), "zero"))
	if trace != nil {
		fmt.Fprintf(&line, "; %s", [...]string{"returns", "panics", "faults", "returns too much", "hangs", "stops"}[trace.Outcome.End])
		if why := cmp.Or(trace.Stop, trace.Inexact); why != reason.None {
			fmt.Fprintf(&line, ": %s", why.Text())
		}
	}
	debuglog.Printf(ctx, debuglog.Paths, "%s", &line)
}
