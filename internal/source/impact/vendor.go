package impact

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// vendoredModule is one that a modules.txt lists.
type vendoredModule struct{ path, version, replacement, goVersion string }

func parseVendored(content []byte) (modules []vendoredModule) {
	for line := range strings.Lines(string(content)) {
		own, replacement, _ := strings.Cut(strings.TrimSpace(line), " => ")
		// A replacement of every version is listed a second time, with none.
		if fields := strings.Fields(own); len(fields) == 3 && fields[0] == "#" {
			modules = append(modules, vendoredModule{path: fields[1], version: fields[2], replacement: replacement})
		} else if _, goVersion, ok := strings.Cut(own, " go "); ok && fields[0] == "##" && len(modules) > 0 {
			modules[len(modules)-1].goVersion = goVersion
		}
	}
	return modules
}

// unvendor lets the old version be built where it has another vendor/modules.txt, which the go
// command reads past any overlay. Each of its modules is replaced by its own folder under
// vendor, and goenv.OverlayFlags then turns vendoring off.
func (p *Plan) unvendor(root string) error {
	vendor := filepath.Join(root, "vendor")
	list := p.Overlay[filepath.Join(vendor, "modules.txt")]
	if list == nil {
		return nil
	}
	path := filepath.Join(root, "go.mod")
	if strings.HasPrefix(string(list), "## workspace") {
		path = filepath.Join(root, "go.work")
	}
	content, err := p.Overlay.ReadFile(path)
	if err != nil {
		return err
	}
	file, err := modfile.ParseLax(path, content, nil)
	if err != nil {
		return err
	}
	var kept []modfile.Expr
	for _, statement := range file.Syntax.Stmt {
		if verb := verbOf(statement); verb != "replace" && verb != "require" && verb != "exclude" {
			kept = append(kept, statement)
		}
	}
	content = modfile.Format(&modfile.FileSyntax{Stmt: kept})
	for _, m := range parseVendored(list) {
		if filepath.Base(path) == "go.mod" {
			content = fmt.Appendf(content, "require %s %s\n", m.path, m.version)
		}
		content = fmt.Appendf(content, "replace %s => ./vendor/%[1]s\n", m.path)
		p.Overlay[filepath.Join(vendor, m.path, "go.mod")] = fmt.Appendf(nil, "module %s\ngo %s\n", m.path, cmp.Or(m.goVersion, oldestGo))
		p.vendored[m.path] = cmp.Or(m.replacement, m.version)
	}
	p.Overlay[path] = content
	return nil
}

func verbOf(statement modfile.Expr) string {
	switch s := statement.(type) {
	case *modfile.Line:
		return s.Token[0]
	case *modfile.LineBlock:
		return s.Token[0]
	}
	return ""
}
