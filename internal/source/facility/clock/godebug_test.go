package clock

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

func TestHintNamesTheSettingAtFault(t *testing.T) {
	const module, rest = "module m\ngo 1.25\n", ", it would run on a fake clock."
	for _, tt := range []struct {
		files         map[string]string
		environ, want string
	}{
		{files: map[string]string{"go.mod": module + "godebug panicnil=1\n"}},
		{files: map[string]string{"go.mod": module + "godebug default=go1.21\n"}, want: "Without default=go1.21 in go.mod" + rest},
		{files: map[string]string{"go.mod": module + "godebug (\ndefault=go1.21\nasynctimerchan=0\n)\n"}},
		{files: map[string]string{"go.mod": module + "godebug asynctimerchan=1\n", "go.work": "go 1.25\n"}},
		{files: map[string]string{"go.work": "go 1.25\ngodebug asynctimerchan=1\n"}, want: "Without asynctimerchan=1 in go.work" + rest},
		{files: map[string]string{"m_test.go": "//go:debug asynctimerchan=1\npackage m\n"}, want: "Without asynctimerchan=1 in m_test.go" + rest},
		{environ: "panicnil=1,asynctimerchan=2", want: "Without asynctimerchan=2 in GODEBUG" + rest},
	} {
		dir := t.TempDir()
		for name, content := range tt.files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		pkg := facility.Package{
			GoVersion: "1.25", ModuleDir: dir, Files: []string{filepath.Join(dir, "m_test.go")},
			Env: &goenv.Env{Work: filepath.Join(dir, "go.work"), Debug: tt.environ},
		}
		if got := lacks(pkg); got != tt.want {
			t.Errorf("with %q and GODEBUG=%s the hint is %q, want %q", tt.files, tt.environ, got, tt.want)
		}
	}
}
