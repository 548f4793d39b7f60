package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/fencepost-go/fencepost/internal/testdir"
)

var (
	editRounds    = flag.Int("edits", 1, "how often to edit each random program")
	cachedCommand = flag.String("cached", "gen --accept", "the command whose cache is tested on them")
)

// A program is some packages in a folder of their own, or a file with its tests. It is written with choices as a theme is.
type program struct {
	files []txtar.File
	// chosen holds the option that each choice has.
	chosen []int
}

// edit takes another option for one choice, and says which.
func (p *program) edit(r *rand.Rand) string {
	var choices []string
	for _, file := range p.files {
		choices = append(choices, choice.FindAllString(string(file.Data), -1)...)
	}
	at := r.IntN(len(choices))
	options, was := optionsOf(choices[at]), p.chosen[at]
	p.chosen[at] = (was + 1 + r.IntN(len(options)-1)) % len(options)
	return fmt.Sprintf("%s: %q became %q", p.files[0].Name, options[was], options[p.chosen[at]])
}

func (p *program) editsTests() bool {
	return slices.ContainsFunc(p.files, func(f txtar.File) bool { return strings.HasSuffix(f.Name, "_test.go") && choice.Match(f.Data) })
}

func optionsOf(found string) []string { return strings.Split(strings.Trim(found, "«»"), "¦") }

func (p *program) write(t *testing.T, dir string) {
	at := -1
	for _, file := range p.files {
		content := choice.ReplaceAllStringFunc(string(file.Data), func(found string) string {
			if at++; at == len(p.chosen) {
				p.chosen = append(p.chosen, 0)
			}
			return optionsOf(found)[p.chosen[at]]
		})
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// TestCachedRunsAfterRandomEdits makes one edit in each of some programs that know nothing of each
// other, and wants a run with the cache to print just what one without does.
func TestCachedRunsAfterRandomEdits(t *testing.T) {
	t.Parallel()
	found := []string{"packages found in the cache: [1-9]"}
	if strings.HasPrefix(*cachedCommand, "gen") {
		found = append(found, "tests found")
	}
	t.Run("programs", func(t *testing.T) { editAtRandom(t, "programs", *cachedCommand, found...) })
	t.Run("tested", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("an audit is cached only on Linux")
		}
		editAtRandom(t, "tested", "audit", "runs of the tests found", "searches found")
	})
}

// programOf returns the folder of a file, or else the name that it shares with its tests.
func programOf(file txtar.File) string { return file.Name[:strings.IndexAny(file.Name, "/._")] }

// editAtRandom also wants the cached runs to say some things, which show that the cache was used.
func editAtRandom(t *testing.T, name, command string, found ...string) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/random/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	var programs []*program
	for i, file := range archive.Files {
		if i == 0 || programOf(archive.Files[i-1]) != programOf(file) {
			programs = append(programs, &program{})
		}
		programs[len(programs)-1].files = append(programs[len(programs)-1].files, file)
	}
	dir, err := testdir.Make("random edits of " + name)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	cache := t.TempDir()
	run := func(flags ...string) (stdout, stderr string) {
		var problems strings.Builder
		cmd := exec.CommandContext(t.Context(), "fencepost", append(append(strings.Fields(command), flags...), "--json", "./...")...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(cmd.Environ(), "GOGC=400", "FENCEPOST_CACHE="+cache), &problems
		out, err := cmd.Output()
		if len(out) == 0 {
			t.Fatalf("%v\n%s", err, &problems)
		}
		return string(out), problems.String()
	}
	var preview []string
	if strings.HasPrefix(command, "gen") {
		preview = []string{"--dry-run"}
	}
	(&program{files: []txtar.File{{Name: "go.mod", Data: []byte("module m\n\ngo 1.24\n")}}}).write(t, dir)
	for _, p := range programs {
		p.write(t, dir)
	}
	r, notes := rand.New(rand.NewPCG(*typeSeed, 0)), ""
	// An edit to a test bears on every search, so the programs that may get one have rounds of their own.
	kinds := [][]*program{slices.DeleteFunc(slices.Clone(programs), (*program).editsTests)}
	if len(kinds[0]) < len(programs) {
		kinds = append(kinds, slices.DeleteFunc(programs, func(p *program) bool { return !p.editsTests() }))
	}
	for round := range *editRounds * len(kinds) {
		run()
		var edits []string
		for _, p := range kinds[round%len(kinds)] {
			edits = append(edits, p.edit(r))
			p.write(t, dir)
		}
		cached, said := run(append(preview, "-v")...)
		if cold, _ := run(append(preview, "--no-cache")...); cached != cold {
			t.Fatalf("in round %d, after these edits:\n%s\n%s", round, strings.Join(edits, "\n"), cmp.Diff(cold, cached))
		}
		notes += said
	}
	t.Log(notes)
	for _, pattern := range found {
		if !regexp.MustCompile(pattern).MatchString(notes) {
			t.Errorf("want something to outlast an edit, as told by %q", pattern)
		}
	}
}
