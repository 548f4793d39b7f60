package load

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// List returns the packages that the patterns name, with their files and imports. It
// compiles nothing, and leaves their errors for the caller to judge.
func List(ctx context.Context, cfg Config) ([]*packages.Package, error) {
	patterns, _, err := resolveFiles(cfg.Dir, cfg.Patterns)
	if err != nil {
		return nil, err
	}
	if cfg.env, err = goenv.Read(ctx, cfg.Dir); err != nil {
		return nil, err
	}
	if cfg.overlayFile, err = cfg.overlay().write(cfg.Scratch); err != nil {
		return nil, err
	}
	request := cfg.request(ctx)
	request.Mode = packages.NeedName | packages.NeedFiles | packages.NeedEmbedFiles | packages.NeedEmbedPatterns | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	return packages.Load(request, patterns...)
}

// ListRoots is List for the packages that a user has named, which must be in the module. It
// leaves out those that have only tests.
func ListRoots(ctx context.Context, cfg Config) ([]*packages.Package, error) {
	roots, err := List(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := checkPatterns(roots); err != nil {
		return nil, err
	}
	roots = slices.DeleteFunc(roots, func(root *packages.Package) bool { return !hasSource(root) })
	return roots, cfg.checkRoots(roots)
}

func (cfg Config) checkRoots(roots []*packages.Package) error {
	if len(roots) == 0 {
		return fmt.Errorf("no Go packages match %s", strings.Join(cfg.Patterns, " "))
	}
	for _, root := range roots {
		if root.Module == nil || !root.Module.Main {
			return fmt.Errorf("package %s is not in the module here: run fencepost inside the module that holds it", root.PkgPath)
		}
	}
	return nil
}
