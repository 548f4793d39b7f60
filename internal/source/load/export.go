package load

import (
	"slices"

	"golang.org/x/tools/go/packages"
)

// addExportFiles compiles those packages of a listing that have no source to read.
func addExportFiles(request *packages.Config, listed []*packages.Package) error {
	var paths []string
	unread := map[string]*packages.Package{}
	for pkg := range packages.Postorder(listed) {
		if hasSource(pkg) && !hasUsableSource(pkg) {
			paths, unread[pkg.PkgPath] = append(paths, pkg.PkgPath), pkg
		}
	}
	exporting := *request
	exporting.Mode = packages.NeedName | packages.NeedExportFile
	compiled, err := packages.Load(&exporting, paths...)
	for _, pkg := range compiled {
		if known := unread[pkg.PkgPath]; known != nil {
			known.ExportFile, known.Errors = pkg.ExportFile, slices.Concat(known.Errors, pkg.Errors)
		}
	}
	return err
}
