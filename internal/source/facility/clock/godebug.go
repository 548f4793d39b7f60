package clock

import (
	"cmp"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/fencepost-go/fencepost/internal/source/facility"
)

// debugSetting is one setting of GODEBUG, and where it is made.
type debugSetting struct{ key, value, source string }

// release is the first Go with a fake clock.
const release = "1.25"

// lacks goes by the toolchain and by the settings that the user chose. Those that only come with
// an old go line, a test overrules.
func lacks(pkg facility.Package) string {
	if toolchain, _, _ := strings.Cut(pkg.Env.Version, " "); version.IsValid(toolchain) && version.Compare(toolchain, "go"+release) < 0 {
		return "With Go " + release + " or later, it would run on a fake clock."
	}
	var byDefault, byName debugSetting
	for _, setting := range debugSettings(pkg) {
		switch setting.key {
		case "default":
			byDefault = setting
		case "asynctimerchan":
			byName = setting
		}
	}
	// The fake clock refuses the timers that Go had before 1.23.
	if byName.value == "0" || byName.key == "" && (byDefault.key == "" || version.Compare(byDefault.value, "go1.23") >= 0) {
		return ""
	}
	cause := cmp.Or(byName, byDefault)
	return "Without " + cause.key + "=" + cause.value + " in " + cause.source + ", it would run on a fake clock."
}

// debugSettings returns those of a package's test binary. Later ones overrule earlier ones.
// The go command has read the same files, and has reported what is wrong with them.
func debugSettings(pkg facility.Package) (settings []debugSetting) {
	add := func(source, setting string) {
		key, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
		settings = append(settings, debugSetting{key, value, source})
	}
	goMod := filepath.Join(pkg.ModuleDir, "go.mod")
	source, lines := "go.mod", []*modfile.Godebug(nil)
	if content, err := os.ReadFile(pkg.Env.Work); err == nil {
		if work, err := modfile.ParseWork(pkg.Env.Work, content, nil); err == nil {
			source, lines = "go.work", work.Godebug
		}
	} else if content, err := os.ReadFile(goMod); err == nil {
		if module, err := modfile.Parse(goMod, content, nil); err == nil {
			lines = module.Godebug
		}
	}
	for _, line := range lines {
		add(source, line.Key+"="+line.Value)
	}
	for _, path := range pkg.Files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			continue
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if setting, ok := strings.CutPrefix(comment.Text, "//go:debug "); ok {
					add(filepath.Base(path), setting)
				}
			}
		}
	}
	for setting := range strings.SplitSeq(pkg.Env.Debug, ",") {
		add("GODEBUG", setting)
	}
	return settings
}
