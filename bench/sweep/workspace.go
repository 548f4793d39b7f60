package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/fencepost-go/fencepost/bench/native"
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
	dir     string
	project string // the root of this repository
	// packages are the copies that build, by their folders in the module.
	packages []string
	// apps, where set, gives the only packages to measure, with their files. Sources is what
	// the go command is asked to list.
	apps    map[string][]string
	sources []string
}

func (w *workspace) module() string { return filepath.Join(w.dir, "module") }

// openWorkspace lays out the module in dir, unless it is there already.
func openWorkspace(ctx context.Context, dir string, onlyApps bool) (*workspace, error) {
	project, err := native.Output(ctx, ".", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	w := &workspace{project: strings.TrimSpace(string(project))}
	if w.sources = []string{"std"}; onlyApps {
		w.apps, w.sources = map[string][]string{}, []string{"-deps"}
		for line := range strings.Lines(apps) {
			fields := strings.Fields(line)
			w.apps[folderOf(fields[0])], w.sources = fields[1:], append(w.sources, fields[0])
		}
	}
	if w.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	requirements, err := os.ReadFile(filepath.Join(w.project, "go.mod"))
	if err != nil {
		return nil, err
	}

	// The stamp marks the folder as ours to delete in, and ends with the packages.
	stampFile, stamp := filepath.Join(w.dir, "sweep.stamp"), runtime.Version()+"\n"+string(requirements)+fmt.Sprintln(w.sources)+standIns
	old, err := os.ReadFile(stampFile)
	if list, ok := strings.CutPrefix(string(old), stamp); ok {
		w.packages = strings.Fields(list)
		return w, nil
	}
	if entries, _ := os.ReadDir(w.dir); err != nil && len(entries) > 0 {
		return nil, fmt.Errorf("%s is neither empty nor an earlier work folder", w.dir)
	}
	if err := errors.Join(writeFile(stampFile, nil), os.RemoveAll(w.module()), os.RemoveAll(w.results())); err != nil {
		return nil, err
	}
	if err := w.layOut(ctx); err != nil {
		return nil, err
	}
	return w, writeFile(stampFile, []byte(stamp+strings.Join(w.packages, "\n")))
}

func writeFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644))
}

func (w *workspace) layOut(ctx context.Context) error {
	goMod := fmt.Sprintf("module %s\n\ngo %s\n", modulePath, strings.TrimPrefix(version.Lang(runtime.Version()), "go"))
	if err := errors.Join(writeFile(filepath.Join(w.module(), "go.mod"), []byte(goMod)), w.copyStandard(ctx), w.copyDependencies(ctx)); err != nil {
		return err
	}
	replaced := map[string]bool{}
	for _, file := range txtar.Parse([]byte(standIns)).Files {
		path := filepath.Join(w.module(), file.Name)
		replaced[filepath.Dir(path)] = true
		if err := errors.Join(os.RemoveAll(filepath.Dir(path)), writeFile(path, file.Data)); err != nil {
			return err
		}
	}
	built, err := native.Output(ctx, w.module(), "go", "list", "-e", "-export", "-f", "{{if .Export}}{{.ImportPath}}{{end}}", "./...")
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
	list := native.Command(ctx, w.module(), "go", append([]string{"list", "-tags=purego,math_big_pure_go", "-f", format}, w.sources...)...)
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
			if err := writeFile(filepath.Join(w.module(), folderOf(fields[0]), name), content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workspace) copyDependencies(ctx context.Context) error {
	dir := filepath.Join(w.module(), "dep")
	if _, err := native.Output(ctx, w.project, "go", "mod", "vendor", "-o", dir); err != nil {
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
		return writeFile(path, content)
	})
}
