package mutant

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// An Overlay holds the new text of each changed file, by absolute path.
type Overlay map[string][]byte

// Overlay returns the shift's file with that one edit.
func (s *Shift) Overlay() Overlay {
	f := s.Func
	start, end := f.file.Offset(s.expr.Pos()), f.file.Offset(s.expr.End())
	return Overlay{f.file.Name(): slices.Concat(f.source[:start], []byte(s.To), f.source[end:])}
}

// Selector is the environment variable that chooses a bundle's mutant.
const Selector = "BENCH_MUTANT"

// CanBundle reports whether a call of the shift's function can be handed to an
// edited copy with the same effect as editing it in place.
func (s *Shift) CanBundle() bool {
	decl := s.Func.decl
	if _, ok := forwardingCall(decl, ""); !ok || s.IllTyped {
		return false
	}
	// recover only works at one depth of the stack.
	for node := range ast.Preorder(decl.Body) {
		if name, ok := node.(*ast.Ident); ok && name.Name == "recover" {
			return false
		}
	}
	return true
}

// Bundle puts many mutants of one package into one build. Each is a copy of its
// function with one edit; the original hands every call to the copy of
// shifts[i] when Selector is i+1. All the shifts must satisfy CanBundle.
func Bundle(shifts []*Shift) Overlay {
	type insertion struct {
		offset int
		text   string
	}
	insertions := map[string][]insertion{}
	overlay := Overlay{}
	for i, s := range shifts {
		f, decl := s.Func, s.Func.decl
		path := f.file.Name()
		overlay[path] = f.source

		name := fmt.Sprintf("%s_mutant%d", decl.Name.Name, i+1)
		edited := "\n" + f.text(decl.Pos(), decl.Name.Pos()) + name +
			f.text(decl.Name.End(), s.expr.Pos()) + s.To + f.text(s.expr.End(), decl.End()) + "\n"
		call, _ := forwardingCall(decl, name)
		handOver := "return " + call
		if decl.Type.Results.NumFields() == 0 {
			handOver = call + "; return"
		}
		insertions[path] = append(insertions[path],
			insertion{f.file.Offset(decl.Body.Lbrace) + 1, fmt.Sprintf("if benchMutant == %d { %s };", i+1, handOver)},
			insertion{len(f.source), edited})

		if i == 0 {
			insertions[path] = append(insertions[path],
				insertion{f.file.Offset(f.syntax.Name.End()), `; import (benchOS "os"; benchStrconv "strconv")`},
				insertion{len(f.source), fmt.Sprintf("\nvar benchMutant, _ = benchStrconv.Atoi(benchOS.Getenv(%q))\n", Selector)})
		}
	}
	for path, list := range insertions {
		slices.SortStableFunc(list, func(a, b insertion) int { return a.offset - b.offset })
		source, done := overlay[path], 0
		var text []byte
		for _, in := range list {
			text = append(append(text, source[done:in.offset]...), in.text...)
			done = in.offset
		}
		overlay[path] = append(text, source[done:]...)
	}
	return overlay
}

// forwardingCall passes decl's receiver and parameters on to callee. It fails
// if one has no name, or if type arguments would be needed.
func forwardingCall(decl *ast.FuncDecl, callee string) (call string, ok bool) {
	receiver, receiverNamed := names(decl.Recv)
	args, argsNamed := names(decl.Type.Params)
	if !receiverNamed || !argsNamed || decl.Type.TypeParams != nil {
		return "", false
	}
	return fmt.Sprintf("%s(%s)", strings.Join(append(receiver, callee), "."), strings.Join(args, ", ")), true
}

func names(fields *ast.FieldList) (list []string, allNamed bool) {
	if fields == nil {
		return nil, true
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			if name.Name == "_" {
				return nil, false
			}
			list = append(list, name.Name)
		}
		if len(field.Names) == 0 {
			return nil, false
		}
		if _, variadic := field.Type.(*ast.Ellipsis); variadic {
			list[len(list)-1] += "..."
		}
	}
	return list, true
}
