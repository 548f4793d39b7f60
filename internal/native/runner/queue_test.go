package runner

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestQueueKeepsEachBuildsOwnResult(t *testing.T) {
	bodies := map[string]string{"fails": `t.Error("as asked")`, "passes": "", "broken": "undeclared()", "unvetted": `t.Errorf("%d", "")`}
	tree := map[string]string{"go.mod": "module p\n\ngo 1.22\n"}
	for name := range bodies {
		tree[name+"/p.go"] = "package p\n"
	}
	root, scratch := writeTree(t, tree), t.TempDir()
	var queued, ended sync.WaitGroup
	queued.Add(len(bodies))
	ctx := new(Queue).Delay(t.Context(), func(context.Context) { queued.Done(); queued.Wait() })
	for name, body := range bodies {
		ended.Go(func() {
			source := "package p\nimport \"testing\"\nfunc TestOne(t *testing.T) { " + body + " }\n"
			dir := filepath.Join(root, name)
			failures, err := RunTests(ctx, scratch, TestSpec{Dir: dir, Files: map[string][]byte{filepath.Join(dir, name+"_test.go"): []byte(source)}})
			refused, isRefused := errors.AsType[*BuildError](err)
			if isRefused != (name == "broken" || name == "unvetted") || isRefused && !strings.Contains(refused.FirstProblem(), name+"_test.go") ||
				!isRefused && err != nil || (len(failures) > 0) != (name == "fails") {
				t.Errorf("%s: failures %v, error %v", name, failures, err)
			}
		})
	}
	ended.Wait()
	batches, _ := filepath.Glob(filepath.Join(scratch, "batch*"))
	equal(t, 1, len(batches))
}

func TestBuildsThatSeeEachOtherStayApart(t *testing.T) {
	build := func(dir string, sources []string, changed ...string) *testBuild {
		b := &testBuild{dir: filepath.FromSlash(dir), sources: sources, files: map[string][]byte{}}
		for _, path := range changed {
			b.files[filepath.FromSlash(path)] = []byte("package p")
		}
		return b
	}
	a := build("a", []string{"a", "c"}, "a/probed.go", "c/floor.go")
	for name, c := range map[string]struct {
		other *testBuild
		want  bool
	}{
		"same change to a shared import": {build("b", []string{"b", "c"}, "b/probed.go", "c/floor.go"), true},
		"no change to a shared import":   {build("b", []string{"b", "c"}, "b/probed.go"), false},
		"importer":                       {build("b", []string{"a", "b", "c"}, "c/floor.go"), false},
		"unknown imports":                {build("b", nil, "c/floor.go"), false},
		"same binary name":               {build("x/a", []string{}), false},
		"binary named for its parent":    {build("x/v2", []string{}), false},
	} {
		if a.goesWith(c.other) != c.want || c.other.goesWith(a) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
