package runner

import (
	"fmt"
	"strings"

	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
	"github.com/fencepost-go/fencepost/internal/source/story"
)

// subtest returns the field Subtest of the agent's package, and the declarations that it needs.
// It names only what the stories use, since each import slows the link.
func (w *entryWriter) subtest(spec *Spec, root string) (field, declarations string) {
	var world value.World
	for _, fn := range spec.Funcs {
		world |= fn.Signature.World
	}
	if !world.Has(value.Subtest) {
		return "", ""
	}
	monitor, testing := w.imported(root+"/monitor"), w.imported("testing")
	lines := []string{
		fmt.Sprintf("Subtest: func($World %s.World, $Run func()) {", w.imported(root+"/agent")),
		fmt.Sprintf("%sTrusting, %[1]sSpending, %[1]sRefusing, %[1]sMissing = %s.Trust, %[2]s.Stand, %[2]s.Refused, %[2]s.Miss", spec.Hooks, monitor),
		fmt.Sprintf("$Body := func($T *%s.T) { %sT = $T; $Run() }", testing, spec.Hooks),
	}
	refuse := fmt.Sprintf("%s.Fence(%d, %d); panic(%[1]s.Fenced)", monitor, spec.Index.First, value.Anywhere+1)
	imports := literal.Imports(func(path, _ string) string { return w.imported(path) })
	words := strings.NewReplacer("REFUSE", refuse, "HOOKS", spec.Hooks, "INJECT", root)
	expand := func(source string) string { return imports.Expand(words.Replace(source)) }
	supplied := facilities.All.In(world)
	for _, f := range supplied {
		lines, declarations = append(lines, expand(f.SetUp.Guard)), declarations+expand(f.SetUp.GuardDecls)+"\n"
	}
	if world.Has(facilities.All.Scheduling()) {
		scheduler := w.imported("runtime") + "." + floor.Scheduler
		lines[0] = fmt.Sprintf("Scheduler: %s.Scheduler(%s),\n%s", w.imported(root+"/agent"), scheduler, lines[0])
		lines = append(lines, fmt.Sprintf("$Hooks := &%s%s\n$Hooks.Wait = %s.Wait", spec.Hooks, story.SchedulerHooks, w.imported("testing/synctest")),
			fmt.Sprintf("$Hooks.Yield, $Hooks.Started, $Hooks.Self = %s.Yield, %[1]s.Started, %[1]s.Self", scheduler))
	}
	for _, f := range supplied.Wrapping() {
		lines = append(lines, fmt.Sprintf("if $World.Has(%d) { %s($T, $Body); return }", f.Part, imports.Symbol(f.SetUp.Wrapper)))
	}
	lines = append(lines, `$T.Run("story", $Body)`, "},")
	return strings.ReplaceAll(strings.Join(lines, "\n"), "$", w.prefix), strings.ReplaceAll(declarations, "$", w.prefix)
}
