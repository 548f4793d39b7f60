package sweep

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/fencepost-go/fencepost/bench/harness"
	"golang.org/x/tools/txtar"
)

const modulePath = "sweep"

// standIns replace the internal packages that only build inside the Go tree.
//
//go:embed standins.txtar
var standIns string

// apps lists application code in the Go distribution: a package a line, with the files to
// take if not all.
//
//go:embed apps.txt
var apps string

// folderOf returns where the copy of a package of the Go distribution is, in the module.
func folderOf(path string) string {
	return "std/" + strings.TrimPrefix(strings.TrimPrefix(path, "cmd/vendor/"), "vendor/")
}

// patterns returns what to give gen for one of the packages.
func (w *workspace) patterns(name string) (patterns []string) {
	for _, file := range w.apps[name] {
		patterns = append(patterns, name+"/"+file)
	}
	if patterns == nil {
		return []string{"./" + name}
	}
	return patterns
}

// A workspace holds one module, with the standard library under std and the
// dependencies under dep.
type workspace struct {
	*harness.Env
	// packages are the copies that build, by their folders in the module.
	packages []string
	// apps, where set, gives the only packages to measure, with their files. Sources is what
	// the go command is asked to list.
	apps    map[string][]string
	sources []string
}

func (w *workspace) dir() string    { return filepath.Join(w.Work, "sweep") }
func (w *workspace) module() string { return filepath.Join(w.dir(), "module") }

// openWorkspace lays out the module, unless it is there already.
func openWorkspace(ctx context.Context, env *harness.Env, onlyApps bool) (*workspace, error) {
	w := &workspace{Env: env}
	if w.sources = []string{"std"}; onlyApps {
		w.apps, w.sources = map[string][]string{}, []string{"-deps"}
		for line := range strings.Lines(apps) {
			fields := strings.Fields(line)
			w.apps[folderOf(fields[0])], w.sources = fields[1:], append(w.sources, fields[0])
		}
	}
	requirements, err := os.ReadFile(filepath.Join(w.Project, "go.mod"))
	if err != nil {
		return nil, err
	}
	list := filepath.Join(w.dir(), "packages.txt")
	err = harness.Keep(w.dir(), string(requirements)+fmt.Sprintln(w.sources)+standIns, func() error {
		if err := w.layOut(ctx); err != nil {
			return err
		}
		return harness.WriteFile(list, []byte(strings.Join(w.packages, "\n")))
	})
	if err != nil {
		return nil, err
	}
	names, err := os.ReadFile(list)
	w.packages = strings.Fields(string(names))
	return w, err
}

func (w *workspace) layOut(ctx context.Context) error {
	if err := errors.Join(harness.NewModule(w.module(), modulePath), w.copyStandard(ctx), w.copyDependencies(ctx)); err != nil {
		return err
	}
	replaced := map[string]bool{}
	for _, file := range txtar.Parse([]byte(standIns)).Files {
		path := filepath.Join(w.module(), file.Name)
		replaced[filepath.Dir(path)] = true
		if err := errors.Join(os.RemoveAll(filepath.Dir(path)), harness.WriteFile(path, file.Data)); err != nil {
			return err
		}
	}
	built, err := harness.Output(ctx, w.module(), "go", "list", "-e", "-export", "-f", "{{if .Export}}{{.ImportPath}}{{end}}", "./...")
	for path := range strings.FieldsSeq(string(built)) {
		name := strings.TrimPrefix(path, modulePath+"/")
		if _, isApp := w.apps[name]; !replaced[filepath.Join(w.module(), name)] && (isApp || w.apps == nil) {
			w.packages = append(w.packages, name)
		}
	}
	return err
}

// copyStandard copies the pure Go variant of each standard package. The copies
// import the real public packages, as users' code does.
func (w *workspace) copyStandard(ctx context.Context) error {
	const format = `{{.ImportPath}}{{"\t"}}{{.Dir}}{{range .GoFiles}}{{"\t"}}{{.}}{{end}}{{range .EmbedFiles}}{{"\t"}}{{.}}{{end}}`
	list := harness.Command(ctx, w.module(), "go", append([]string{"list", "-tags=purego,math_big_pure_go", "-f", format}, w.sources...)...)
	// That platform is little-endian, and has next to no assembly.
	list.Env = append(list.Env, "GOOS=linux", "GOARCH=mips64le")
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("listing the standard library: %w", err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		for _, name := range fields[2:] {
			content, err := os.ReadFile(filepath.Join(fields[1], name))
			if err == nil && filepath.Ext(name) == ".go" {
				content, err = detach(fields[0], content)
			}
			if err != nil {
				return err
			}
			name = strings.Replace(name, "_mips64le.go", "_portable.go", 1)
			if err := harness.WriteFile(filepath.Join(w.module(), folderOf(fields[0]), name), content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workspace) copyDependencies(ctx context.Context) error {
	dir := filepath.Join(w.module(), "dep")
	if _, err := harness.Output(ctx, w.Project, "go", "mod", "vendor", "-o", dir); err != nil {
		return err
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		content, err := os.ReadFile(path)
		if err == nil {
			content, err = redirect(content, "dep")
		}
		if err != nil {
			return err
		}
		return harness.WriteFile(path, content)
	})
}
