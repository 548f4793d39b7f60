package runner

import (
	"fmt"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
)

// stage returns the field Stage of the agent's package, and the declarations that it needs.
// It names only what the stories use, since each import slows the link.
func (w *entryWriter) stage(spec *Spec, root string) (field, declarations string) {
	var world value.World
	for _, fn := range spec.Funcs {
		world |= fn.Signature.World
	}
	if !world.Has(value.Staged) {
		return "", ""
	}
	monitor, testing := w.imported(root+"/monitor"), w.imported("testing")
	lines := []string{
		fmt.Sprintf("Stage: func($World %s.World, $Run func()) {", w.imported(root+"/agent")),
		fmt.Sprintf("%sTrusting, %[1]sSpending = %s.Trust, %[2]s.Spend", spec.Hooks, monitor),
		fmt.Sprintf("$Body := func($T *%s.T) { %sT = $T; $Run() }", testing, spec.Hooks),
	}
	if world.Has(value.Requests) {
		http := w.imported("net/http")
		declarations = fmt.Sprintf(`type $Refuser struct{}
func ($Refuser) RoundTrip(*%[1]s.Request) (*%[1]s.Response, error) { %[2]s.Fence(%[3]d, %[4]d); panic(%[2]s.Fenced) }`, http, monitor, spec.Index.First, value.Anywhere+1)
		lines = append(lines, fmt.Sprintf("if %s.DefaultTransport = ($Refuser{}); %[1]s.DefaultClient.Transport != nil { %[1]s.DefaultClient.Transport = $Refuser{} }", http))
	}
	if world.Has(value.Clock) {
		lines = append(lines, fmt.Sprintf("if $World.Has(%d) { %s.Test($T, $Body); return }", value.Clock, w.imported("testing/synctest")))
	}
	lines = append(lines, `$T.Run("story", $Body)`, "},")
	return strings.ReplaceAll(strings.Join(lines, "\n"), "$", w.prefix), strings.ReplaceAll(declarations, "$", w.prefix)
}
