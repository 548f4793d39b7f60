package load

import (
	"cmp"
	"context"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// ListTests is [List] for tests, given more flags of their build. It returns the packages that
// go into each test binary, by the import path of the one under test.
func ListTests(ctx context.Context, cfg Config, buildFlags []string) (map[string][]*packages.Package, error) {
	var err error
	if cfg.env, err = goenv.Read(ctx, cfg.Dir); err != nil {
		return nil, err
	}
	request := cfg.request(ctx)
	request.Tests, request.BuildFlags = true, buildFlags
	if cfg.Tags != "" {
		request.BuildFlags = append([]string{"-tags=" + cfg.Tags}, buildFlags...)
	}
	request.Mode = packages.NeedName | packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule | packages.NeedForTest
	roots, err := packages.Load(request, cfg.Patterns...)
	tests := map[string][]*packages.Package{}
	for _, root := range roots {
		path := cmp.Or(root.ForTest, root.PkgPath)
		tests[path] = append(tests[path], root)
	}
	return tests, err
}
