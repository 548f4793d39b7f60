package scale

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/harness"
)

// growModule runs gen on a module of so many packages, and on one of ten times as many.
func growModule(ctx context.Context, env *harness.Env, packages int) error {
	table := harness.Table(os.Stdout, "\npackages\tborders\tpinned\twall s\tCPU s\tpeak MiB\twith children\t")
	var costs []harness.Cost
	for _, size := range []int{packages, 10 * packages} {
		name := fmt.Sprint("module", size)
		dir, start := filepath.Join(env.Work, name), time.Now()
		if err := errors.Join(os.RemoveAll(dir), writeModule(dir, size)); err != nil {
			return err
		}
		// Whoever runs gen has built the code before.
		if _, err := harness.Output(ctx, dir, "go", "build", "./..."); err != nil {
			return err
		}
		report, cost, err := env.Report(ctx, dir, "gen", "./...")
		if err != nil {
			return err
		}
		var sum harness.Function
		for _, fn := range report.Functions {
			sum.Borders = sum.Borders.Plus(fn.Borders)
		}
		fmt.Fprintf(table, "%d\t%d\t%d\t%.1f\t%.1f\t%s\t%s\t\n", size, sum.Borders.Total, sum.Borders.Pinned,
			cost.Wall, cost.CPU, harness.MiB(cost.Peak), harness.MiB(cost.TreePeak))
		harness.Progress(name, "generated", start)
		costs = append(costs, cost)
	}
	small, large := costs[0], costs[1]
	fmt.Fprintf(table, "ratio\t\t\t%.1f\t%.1f\t%.1f\t%.1f\t\n", large.Wall/small.Wall, large.CPU/small.CPU,
		float64(large.Peak)/float64(small.Peak), float64(large.TreePeak)/float64(small.TreePeak))
	return table.Flush()
}

func writeModule(dir string, packages int) error {
	err := harness.NewModule(dir, "scale")
	// No build of an earlier run is of use to this one.
	stamp := rand.Text()
	for i := 0; err == nil && i < packages; i++ {
		err = harness.WriteFile(filepath.Join(dir, pathOf(i), "code.go"), []byte(packageSource(i, stamp)))
	}
	return err
}

// areaSize is how many packages share a folder.
const areaSize = 10

func pathOf(i int) string { return fmt.Sprintf("area%03d/p%d", i/areaSize, i) }

// importsOf gives a module the shape of a service. All use the first package, and each uses a
// neighbour and one from an earlier area. The last of each area stands on all that came before.
func importsOf(i int) []int {
	imports := []int{0, i / 2, i - 1}
	if i%areaSize == 0 {
		imports = imports[:2]
	} else if i%areaSize == areaSize-1 && i >= areaSize {
		imports = append(imports, i-areaSize)
	}
	slices.Sort(imports)
	return slices.DeleteFunc(slices.Compact(imports), func(other int) bool { return other < 0 || other >= i })
}

// plainFunctions brings a package to about 15 kB, the mean of a real service's, in which most code has no border.
const plainFunctions = 40

func packageSource(i int, stamp string) string {
	imports := importsOf(i)
	return fmt.Sprintf("package p%d\n\nimport (\n\"errors\"\n\"fmt\"\n\"strings\"\n", i) +
		repeat(len(imports), func(j int) string { return fmt.Sprintf("%q\n", "scale/"+pathOf(imports[j])) }) +
		fmt.Sprintf(")\n\nconst Stamp = %q\n", stamp) +
		repeat(len(everyday), func(j int) string { return fmt.Sprintf(everyday[j], j, 3+(i+j)%9) }) +
		fmt.Sprintf(stateful, 3+i%5) +
		"\nfunc Quote(grams int) int {\nif grams > 5000 {\nreturn -1\n}\nreturn Fee0(grams, false)" +
		repeat(len(imports), func(j int) string { return fmt.Sprintf(" + p%d.Pages2(grams)", imports[j]) }) + "\n}\n" +
		"\nfunc Describe(r *Record0) string {\nreturn r.String()" +
		repeat(len(imports), func(j int) string { return fmt.Sprintf(" + p%d.Describe(&p%[1]d.Record0{Name: r.Name})", imports[j]) }) + "\n}\n" +
		repeat(plainFunctions, func(j int) string { return fmt.Sprintf(plain, j) })
}

const stateful = `
type Quota struct{ used int }

func NewQuota() *Quota { return &Quota{} }

func (q *Quota) Take() error {
	if q.used >= %d {
		return errors.New("used up")
	}
	q.used++
	return nil
}
`

const plain = `
type Record%[1]d struct {
	ID   int64
	Name string
	Tags []string
}

func (r *Record%[1]d) String() string {
	var words []string
	for _, tag := range r.Tags {
		words = append(words, strings.ToLower(strings.TrimSpace(tag)))
	}
	return fmt.Sprintf("record %[1]d: %%d %%q [%%s]", r.ID, r.Name, strings.Join(words, ", "))
}
`
