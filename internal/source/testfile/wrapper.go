package testfile

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/literal"
)

// A facility's wrapper may be newer than the module's go line. A file that calls it is then built only
// by releases that have it, and each test that does makes up for the defaults of the old line.

// wrapperRelease returns the build tag of the release that has a wrapper among some imports, or "".
func wrapperRelease(imports []string) string {
	for _, f := range facilities.All.Wrapping() {
		if f.SetUp.Release != "" && slices.Contains(imports, f.SetUp.Wrapper.Package) {
			return "go" + f.SetUp.Release
		}
	}
	return ""
}

// releaseFor returns that of a file which has been written, unless its go line asks for as much.
func releaseFor(scope *literal.Scope) string {
	var imports []string
	for _, imported := range scope.Imports() {
		imports = append(imports, imported.Path)
	}
	if tag := wrapperRelease(imports); tag != "" && !scope.Allows(strings.TrimPrefix(tag, "go")) {
		return tag
	}
	return ""
}

// wrapperSettings returns the statements that must come before some stories.
func wrapperSettings(scope *literal.Scope, t, stories string) (lines []string) {
	for _, f := range facilities.All.Wrapping() {
		if debug := f.SetUp.Debug; debug.Setting != "" && !scope.Allows(debug.Since) && strings.Contains(stories, "."+f.SetUp.Wrapper.Ident+"("+t+", func(") {
			lines = append(lines, t+`.Setenv("GODEBUG", "`+debug.Setting+`") `+debug.Comment)
		}
	}
	return lines
}

// isWrapperSetting reports whether a statement's text is one of those.
func isWrapperSetting(text string) bool {
	return slices.ContainsFunc(facilities.All.Wrapping(), func(f *facility.Facility) bool {
		return strings.HasSuffix(text, `.Setenv("GODEBUG", "`+f.SetUp.Debug.Setting+`")`)
	})
}

func explainsSetting(comment *ast.Comment) bool {
	return slices.ContainsFunc(facilities.All, func(f *facility.Facility) bool { return f.SetUp.Debug.Comment == comment.Text })
}
