package corpus

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

const (
	gremlinsPackage = "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0"
	// gremlinsScript turns off all of its default mutators but the one for boundaries.
	// It has no limit of its own on a mutant's memory. Its time limit is a multiple of
	// one build and run of the tests, which here has the cores to itself.
	gremlinsScript = `ulimit -d 2097152 && exec "$0" unleash --timeout-coefficient=5 --output="$1" --conditionals-boundary ` +
		`--arithmetic-base=false --conditionals-negation=false --increment-decrement=false --invert-negatives=false ` +
		`--exclude-files=/ "$2"`
)

// A race is both tools judging all of one package.
type race struct {
	name            string
	audit, gremlins workload
	// timedOut counts the mutants that gremlins cut off, and doubted those of them
	// on a line where audit caught no shift, which may be false alarms.
	timedOut, doubted int
}

// A workload is the cost of some shifts or mutants, and how many a test reaches.
type workload struct {
	harness.Cost
	all, reached int
}

func (e *workload) count(reached bool) {
	if e.all++; reached {
		e.reached++
	}
}

func raceAll(ctx context.Context, w workspace, targets []target) ([]race, error) {
	install := harness.Command(ctx, w.Work, "go", "install", gremlinsPackage)
	install.Env = append(install.Env, "GOBIN="+w.Work)
	if out, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go install %s: %w\n%s", gremlinsPackage, err, out)
	}
	races := make([]race, len(targets))
	for i, t := range targets {
		start := time.Now()
		if err := races[i].run(ctx, w, t); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		harness.Progress(t.name, "raced gremlins", start)
	}
	return races, nil
}

// run starts each tool with the package's dependencies in Go's build cache, and not
// the package itself: the cache goes by folder, and this one is new.
func (r *race) run(ctx context.Context, w workspace, t target) error {
	warm, err := w.withTests("given", w.upstream(), []target{t})
	if err != nil {
		return err
	}
	for _, cover := range []string{"-cover", "-cover=false"} {
		if _, err := harness.Output(ctx, warm, "go", "test", cover, "-run=^$", "./"+t.name); err != nil {
			return err
		}
	}
	module, err := w.withTests(fmt.Sprint("race", time.Now().UnixNano()), w.upstream(), []target{t})
	if err != nil {
		return err
	}
	defer os.RemoveAll(module) //nolint:errcheck // a leftover copy harms no result

	quick, err := w.audit(ctx, module, t.name, "--quick")
	if err != nil {
		return err
	}
	r.name, r.audit.Cost = t.name, quick.Cost
	caughtAt := map[string]bool{}
	for m, s := range quick.shifts {
		r.audit.count(s.reached)
		line := m.position[:strings.LastIndex(m.position, ":")]
		caughtAt[line] = caughtAt[line] || s.result == "caught"
	}
	return r.runGremlins(ctx, filepath.Join(w.Work, "gremlins"), module, caughtAt)
}

func (r *race) runGremlins(ctx context.Context, gremlins, module string, caughtAt map[string]bool) error {
	file := filepath.Join(module, "gremlins.json")
	run, err := harness.Measure(harness.Command(ctx, module, "sh", "-c", gremlinsScript, gremlins, file, "./"+r.name))
	if err != nil {
		return err
	}
	r.gremlins.Cost = run.Cost
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var output struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct {
				Type, Status string
				Line         int
			}
		}
	}
	if err := json.Unmarshal(text, &output); err != nil {
		return fmt.Errorf("read the JSON of gremlins: %w", err)
	}
	for _, f := range output.Files {
		for _, m := range f.Mutations {
			if m.Type != "CONDITIONALS_BOUNDARY" {
				return fmt.Errorf("gremlins made a mutant of the kind %s", m.Type)
			}
			if r.gremlins.count(m.Status != "NOT COVERED"); m.Status == "TIMED OUT" {
				if r.timedOut++; !caughtAt[fmt.Sprintf("%s:%d", f.Name, m.Line)] {
					r.doubted++
				}
			}
		}
	}
	return nil
}
