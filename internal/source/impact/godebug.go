package impact

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/fencepost-go/fencepost/internal/reason"
)

// godebug is a GODEBUG setting. Before the minor version changed, its default was old.
type godebug struct {
	name, pkg, old string
	changed        int
}

func (g godebug) key() Key { return Key{Dir: "GODEBUG", Name: g.name} }

// value returns what some settings make of it, which is empty for today's default.
func (g godebug) value(s settings) string {
	if given, ok := s[g.name]; ok {
		if isSwitch := g.old+given.value == "01" || g.old+given.value == "10"; isSwitch {
			return ""
		}
		return given.value
	}
	// The go command goes back no further than Go 1.20.
	_, minor, _ := strings.Cut(cmp.Or(s["default"].value, s[goLine].value, oldestGo), ".")
	if end := strings.IndexFunc(minor, func(r rune) bool { return r < '0' || r > '9' }); end >= 0 {
		minor = minor[:end]
	}
	if n, _ := strconv.Atoi(minor); max(n, 20) < g.changed {
		return g.old
	}
	return ""
}

// godebugTable is the toolchain's own list of settings, which is read when first needed.
type godebugTable struct {
	goroot string
	all    []godebug
}

func (t *godebugTable) read() {
	file := parse(nil, filepath.Join(t.goroot, "src", "internal", "godebugs", "table.go"))
	if file == nil {
		return
	}
	for node := range ast.Preorder(file.syntax) {
		row, ok := node.(*ast.CompositeLit)
		fields := map[string]string{}
		for i := 0; ok && i < len(row.Elts); i++ {
			if field, ok := row.Elts[i].(*ast.KeyValueExpr); ok {
				fields[types.ExprString(field.Key)] = strings.Trim(types.ExprString(field.Value), `"`)
			}
		}
		if changed, _ := strconv.Atoi(fields["Changed"]); fields["Package"] != "" {
			t.all = append(t.all, godebug{fields["Name"], fields["Package"], fields["Old"], changed})
		}
	}
}

// moved returns the settings that have another value because of one line, and whether that is known.
func (t *godebugTable) moved(versions [2]settings, line string) (moved []godebug, known bool) {
	if t.all == nil {
		t.read()
	}
	for _, g := range t.all {
		if g.value(versions[Old]) != g.value(versions[New]) && (line == g.name || line == goLine || line == "default") {
			moved = append(moved, g)
		}
	}
	return moved, len(t.all) > 0
}

// panicNil is the one setting that bears on the language: on panic and recover.
const panicNil = "panicnil"

// pervasive are the packages that nearly all others import. A setting of theirs is taken to
// reach only their own functions, and of those only the ones in settingFuncs, if it is there.
var (
	pervasive    = []string{"runtime", "time", "os", "syscall"}
	settingFuncs = map[string][]string{
		panicNil:            {},
		"decoratemappings":  {},
		"asynctimerchan":    {"After", "NewTimer", "NewTicker", "Tick", "Reset", "Stop"},
		"containermaxprocs": {"GOMAXPROCS", "SetDefaultGOMAXPROCS"},
		"updatemaxprocs":    {"GOMAXPROCS", "SetDefaultGOMAXPROCS"},
	}
)

// followSetting finds the packages on which a changed setting bears.
func (p *Plan) followSetting(g godebug) {
	if p.doubts[g.key()] != reason.None || strings.HasPrefix(g.name, "win") && p.env.OS != "windows" {
		return
	}
	why := reason.GodebugChanged.Of(g.name)
	p.doubts[g.key()] = why
	words := settingFuncs[g.name]
	if g.name == panicNil {
		words = []string{"recover", "panic"}
	}
	for pkg := range packages.Postorder(p.roots) {
		imports := func(direct bool) bool {
			return slices.ContainsFunc(slices.Collect(maps.Values(pkg.Imports)), func(imported *packages.Package) bool {
				return slices.Contains(p.sensitive[imported.PkgPath], g) && slices.Contains(pervasive, imported.PkgPath) == direct
			})
		}
		switch {
		case pkg.Module == nil:
			if imports(false) || readsSetting(pkg, g) {
				p.sensitive[pkg.PkgPath] = append(p.sensitive[pkg.PkgPath], g)
			}
		case !imports(false) && (!imports(true) && g.name != panicNil || words != nil && !holdsAny(pkg, words)):
		case pkg.Module.Main:
			p.folder(pkg.Dir).sensitive = true
		default:
			p.sensitive[pkg.PkgPath] = append(p.sensitive[pkg.PkgPath], g)
			p.addDoubt(pkg.Dir, g.key(), why)
		}
	}
}

// readsSetting goes by the source, since the table names only one package, or a parent folder.
func readsSetting(pkg *packages.Package, g godebug) bool {
	asks := slices.ContainsFunc(slices.Collect(maps.Keys(pkg.Imports)), func(imported string) bool { return path.Base(imported) == "godebug" })
	return asks && holdsAny(pkg, []string{strconv.Quote(g.name), strconv.Quote("#" + g.name)}) || pkg.PkgPath == g.pkg && g.pkg != "crypto"
}

// settingsOf returns the changed settings that bear on a declaration.
func (p *Plan) settingsOf(d *declaration) (keys []Key) {
	for i := 0; len(p.doubts) > 0 && d.isTyped() && i < len(d.defs); i++ {
		for node := range ast.Preorder(d.defs[i].node) {
			keys = append(keys, p.settingsAt(d.pkg.Info, node)...)
		}
	}
	return keys
}

func (p *Plan) settingsAt(info *types.Info, node ast.Node) (keys []Key) {
	switch node := node.(type) {
	case *ast.CallExpr:
		name, _ := ast.Unparen(node.Fun).(*ast.Ident)
		builtin, ok := info.Uses[name].(*types.Builtin)
		if key := (godebug{name: panicNil}).key(); ok && p.doubts[key] != reason.None &&
			(builtin.Name() == "recover" || builtin.Name() == "panic" && mayBeNil(info, node.Args[0])) {
			return []Key{key}
		}
	case *ast.Ident:
		fn, ok := info.Uses[node].(*types.Func)
		if !ok || fn.Pkg() == nil {
			return nil
		}
		for _, g := range p.sensitive[fn.Pkg().Path()] {
			if only, narrow := settingFuncs[g.name]; !narrow || slices.Contains(only, fn.Name()) {
				keys = append(keys, g.key())
			}
		}
	}
	return keys
}

// mayBeNil reports whether an expression could be the nil interface.
func mayBeNil(info *types.Info, e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok && slices.Contains([]string{"errors.New", "fmt.Errorf"}, types.ExprString(call.Fun)) {
		return false
	}
	return info.Types[e].IsNil() || types.IsInterface(info.TypeOf(e))
}
