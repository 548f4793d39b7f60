package cache

import (
	"context"
	"go/ast"
	"regexp"

	"golang.org/x/tools/go/packages"
)

type testPartsKey struct{}

// WithTestParts is [WithParts] for runs of a package's own tests, given the packages that make up
// their binary. Only the functions in its folder have bodies apart from the outline, since a run
// tells of no others. The parts are nil if there is no outline.
func WithTestParts(ctx context.Context, store *Store, sources *Sources, binary []*packages.Package, run Key) (context.Context, *Parts) {
	if len(binary) == 0 {
		return ctx, nil
	}
	outlines := newOutlines(sources, binary, func(pkg *packages.Package) bool { return IsOwn(pkg) && pkg.Dir == binary[0].Dir })
	keys := []Key{run}
	for _, pkg := range binary {
		if outlines.own[pkg] == nil {
			return ctx, nil
		}
		keys = append(keys, outlines.Package(pkg))
	}
	p := &Parts{store: store, outlines: outlines, pkg: binary[0], base: KeyOf("test parts", keys...), kept: map[Key]*part{}}
	if p.base.IsZero() {
		return ctx, nil
	}
	return context.WithValue(ctx, testPartsKey{}, p), p
}

// TestPartsOf returns those of a context, or nil.
func TestPartsOf(ctx context.Context) *Parts {
	p, _ := ctx.Value(testPartsKey{}).(*Parts)
	return p
}

var testName = regexp.MustCompile(`^(Test|Benchmark|Fuzz|Example)($|\P{Ll})`)

// isTest reports whether a function in a test file is there for go test to call, and so bears on no
// run that does not enter it.
func isTest(fn *ast.FuncDecl) bool {
	return fn.Recv == nil && fn.Body != nil && fn.Name.Name != "TestMain" && testName.MatchString(fn.Name.Name)
}
