package sweep

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// belongsToGoTree matches the lines that only make sense in the originals. The
// files are already chosen, so their constraints go too.
var belongsToGoTree = regexp.MustCompile(`(?m)^//go:(build|linkname) .*$`)

// primitive matches the packages that are nothing without the runtime's half of them.
var primitive = regexp.MustCompile(`(^|/)(runtime|syscall|unsafe|sync|synctest|poll|os|iter|maps)(/|$)`)

// detach makes a file of a standard package fit an ordinary module. A function that
// the runtime would have supplied returns zeros.
func detach(path string, content []byte) ([]byte, error) {
	content = belongsToGoTree.ReplaceAll(content, nil)
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range slices.Backward(file.Decls) {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body != nil || primitive.MatchString(path) {
			continue
		}
		var zeros []string
		for i := 0; fn.Type.Results != nil && i < len(fn.Type.Results.List); i++ {
			result := fn.Type.Results.List[i]
			zero := "*new(" + string(content[result.Type.Pos()-file.FileStart:result.Type.End()-file.FileStart]) + ")"
			zeros = append(zeros, slices.Repeat([]string{zero}, max(len(result.Names), 1))...)
		}
		content = slices.Insert(content, int(fn.End()-file.FileStart), []byte(" { return "+strings.Join(zeros, ", ")+" }")...)
	}
	return redirect(content, "std")
}

// redirect points a file's imports, but for those of public standard packages, at
// the copies in a folder of the module.
func redirect(content []byte, folder string) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, spec := range slices.Backward(file.Imports) {
		path, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			return nil, err
		}
		if elements := strings.Split(path, "/"); strings.Contains(elements[0], ".") || elements[0] == "cmd" || slices.Contains(elements, "internal") {
			content = slices.Insert(content, int(spec.Path.Pos()-file.FileStart)+1, []byte(modulePath+"/"+folder+"/")...)
		}
	}
	return content, nil
}
