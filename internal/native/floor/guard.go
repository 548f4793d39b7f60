package floor

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

var (
	// primitive matches the functions that enter the kernel, or the C library that stands for it.
	primitive = regexp.MustCompile(`(?i)^(syscall[._])?(raw)?syscall(\d*x?|n|ptr|noerror)$`)
	// mention spares the parsing of files of constants.
	mention = regexp.MustCompile(`yscall\w*\(|Setenv\(`)
	// harmless matches the calls that change nothing outside, and that computing code makes.
	// A finalizer may close a file at any time.
	harmless = regexp.MustCompile(`(?i)^(getrandom|getentropy|arc4random\w*|ProcessPrng|mmap\w*|munmap|close|CloseHandle|` +
		`(Get|Free)Environment\w+|load\w*library\w*|getprocaddress|formatMessage)$`)
	// environment holds the effects that need no system call.
	environment = []string{"Setenv", "Unsetenv", "Clearenv"}
)

// guard returns a file with a guard at the start of each function that makes a system
// call, or nil if none does. Lines keep their numbers.
func guard(name string, source []byte) ([]byte, error) {
	if !mention.Match(source) {
		return nil, nil
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var guarded []byte
	copied := 0
	insert := func(at token.Pos, text string) {
		offset := fset.Position(at).Offset
		guarded, copied = append(append(guarded, source[copied:offset]...), text...), offset
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && needsGuard(fn) {
			fail := nameResults(fn.Type.Results, insert)
			insert(fn.Body.Lbrace+1, fmt.Sprintf("if fencepostRefuses(%q, %s) { %sreturn };", fn.Name.Name, descriptor(fn), fail))
		}
	}
	if guarded == nil {
		return nil, nil
	}
	return append(guarded, source[copied:]...), nil
}

func needsGuard(fn *ast.FuncDecl) bool {
	// These run between a fork and its exec, where nothing may be called. An earlier guard stops that.
	restricted := fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool {
		return c.Text == "//go:nosplit" || c.Text == "//go:norace"
	})
	if fn.Body == nil || restricted || primitive.MatchString(fn.Name.Name) || harmless.MatchString(fn.Name.Name) {
		return false
	}
	for node := range ast.Preorder(fn.Body) {
		if call, ok := node.(*ast.CallExpr); ok && primitive.MatchString(types.ExprString(call.Fun)) {
			return true
		}
	}
	return slices.Contains(environment, fn.Name.Name)
}

// nameResults lets a bare return serve, and returns the statement that makes it fail.
func nameResults(results *ast.FieldList, insert func(token.Pos, string)) (fail string) {
	if results == nil {
		return ""
	}
	for i, field := range results.List {
		name := fmt.Sprint("fencepostResult", i)
		switch {
		case len(field.Names) > 0:
			name = field.Names[len(field.Names)-1].Name
		case results.Opening.IsValid():
			insert(field.Pos(), name+" ")
		default:
			insert(field.Pos(), "("+name+" ")
			insert(field.End(), ")")
		}
		if kind := types.ExprString(field.Type); name != "_" && (kind == "error" || strings.HasSuffix(kind, "Errno")) {
			fail = name + " = fencepostRefusal; "
		}
	}
	return fail
}

// descriptor returns the first parameter where that is an open file, and otherwise a number that is none.
func descriptor(fn *ast.FuncDecl) string {
	if params := fn.Type.Params.List; len(params) > 0 && len(params[0].Names) > 0 {
		name, kind := params[0].Names[0].Name, types.ExprString(params[0].Type)
		if name == "fd" && kind == "int" || name != "_" && (kind == "Handle" || kind == "syscall.Handle") {
			return "uintptr(" + name + ")"
		}
	}
	return "^uintptr(0)"
}
