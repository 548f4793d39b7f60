// Package paths explains functions: each path's domain and computation, and the points that a
// strategy puts at its borders.
//
// Package partition does the reasoning. This one runs the points natively, under each shift,
// to say which borders they pin, and turns the result into plain data.
package paths

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/pin"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/strategy"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
)

// Options says what to show.
type Options struct {
	partition.Options
	// Rounds is how often a loop is gone round.
	Rounds int
	// Compare also tries every strategy.
	Compare bool
}

// Run explains the functions. An error means that the context ended.
func Run(ctx context.Context, s *scope.Scope, opts Options) (*report.Paths, error) {
	packages, count := s.Packages, 0
	targets, explained := make([][]*pin.Target, len(packages)), make([][]report.Explained, len(packages))
	for i, pkg := range packages {
		own := pin.SitesByFunc(pkg)
		for _, fn := range pkg.Funcs {
			if s.Covers(fn.Name, fn.File) {
				t := pin.NewTarget(s, pkg, unit.Table(s.Prog, pkg, fn))
				t.Sites = t.Reachable(own)
				targets[i], explained[i] = append(targets[i], t), append(explained[i], report.NewExplained(report.Entry{}))
			}
		}
		count += len(targets[i])
	}
	s.Progress.Start(count)
	if err := s.EachPackage(ctx, func(ctx context.Context, i int) error {
		return pin.Each(ctx, s, packages[i], targets[i], func(at int, j *pin.Job) {
			j.Explore(pin.ShiftsOf(j.Sites))
			j.Explorer.Partition(opts.Rounds, func(p *partition.Partition) {
				if e := (explainer{s, j, p, opts}).explain(); j.Err() == nil {
					explained[i][at] = e
				}
			})
		})
	}); err != nil {
		return nil, err
	}
	result := report.NewPaths(string(opts.Strategy))
	for i := range packages {
		for at, t := range targets[i] {
			if explained[i][at].Entry = t.Entry; t.Entry.IsUnfinished() {
				explained[i][at] = report.NewExplained(t.Entry)
			}
		}
		result.Functions = append(result.Functions, explained[i]...)
	}
	return result, nil
}

type explainer struct {
	*scope.Scope
	job       *pin.Job
	partition *partition.Partition
	opts      Options
}

func (e explainer) explain() report.Explained {
	f := report.NewExplained(report.Entry{})
	e.job.Entry.Stop(report.Complete, reason.None)
	f.Constants = append(f.Constants, e.constants()...)
	if f.Caveat = e.partition.Caveat.Message; e.job.Object != e.job.Origin {
		f.Caveat = reason.OneInstance.Message
	}
	f.Parameters, f.Sources = e.parameters()
	for _, name := range strategy.Names {
		if name != e.opts.Strategy && !e.opts.Compare {
			continue
		}
		plan, rows, took := e.try(name)
		comparisons := e.comparisons(rows)
		if e.opts.Compare {
			f.Strategies = append(f.Strategies, compared(name, plan, len(rows), comparisons, took))
		}
		if name == e.opts.Strategy {
			f.Points, f.Comparisons = len(rows), comparisons
			e.tabulate(&f, plan, rows)
		}
	}
	return f
}

// tabulate fills in the function's paths, and its status.
func (e explainer) tabulate(f *report.Explained, plan []partition.Tested, rows []*pin.Row) {
	var points [][]value.Value
	for _, r := range rows {
		points = append(points, r.Args)
	}
	table := e.partition.Tabulate(plan, points, e.job.Explorer.Leads())
	for _, side := range table.Untaken {
		f.Untaken = append(f.Untaken, report.Side{Position: e.Position(side.Pos), Text: side.Text})
	}
	if f.Rounds = table.Rounds; table.Partial != reason.None {
		e.job.Entry.Stop(report.Partial, table.Partial)
	}
	if e.Pictures {
		e.job.Entry.Picture = e.partition.Picture(plan, pin.PointsOf(e.partition, rows))
	}
	for _, row := range table.Rows {
		f.Paths = append(f.Paths, e.domain(row, table.AsWritten, rows))
	}
}

// try returns a strategy's points, those that can be rows, and how long it took to choose them.
func (e explainer) try(name strategy.Name) (plan []partition.Tested, rows []*pin.Row, took time.Duration) {
	start, opts := time.Now(), e.opts.Options
	if opts.Strategy = name; name == strategy.Lean {
		e.job.Chooser.Gather()
		rows = e.job.Chooser.Choose(nil)
	}
	plan = e.partition.Plan(opts, pin.PointsOf(e.partition, rows))
	took = time.Since(start)
	return plan, e.job.Chooser.RowsOf(e.partition, plan, rows), took
}

func (e explainer) comparisons(rows []*pin.Row) []report.Border {
	borders := []report.Border{}
	for _, site := range e.job.Sites {
		if b, counts := e.job.Chooser.Border(site, rows); counts {
			borders = append(borders, b)
		}
	}
	return borders
}

// constants returns the function's own comparisons that are proved to go at most one way.
// One of strings or times may be made and not decide a path, so it counts only if unreached.
func (e explainer) constants() (constants []report.Constant) {
	for _, site := range e.job.Sites {
		holds, fails := e.partition.Sides[border.Side{Site: site.ID, Holds: true}], e.partition.Sides[border.Side{Site: site.ID}]
		isDecided := site.Operands != border.Strings && site.Operands != border.Times && site.Operands != border.Ordered
		if !e.job.Owns(site) || !e.job.Explorer.Proves(e.partition, site) || holds && fails || holds != fails && !isDecided {
			continue
		}
		c := report.Constant{Position: e.SitePosition(site), Text: site.Text}
		if holds != fails {
			c.Always = &holds
		}
		constants = append(constants, c)
	}
	return constants
}

func compared(name strategy.Name, plan []partition.Tested, points int, comparisons []report.Border, took time.Duration) report.StrategyScore {
	c := report.StrategyScore{Strategy: string(name), Points: points, Seconds: took.Seconds()}
	c.Pinned = len(slices.DeleteFunc(slices.Clone(comparisons), func(b report.Border) bool { return b.Verdict != report.Pinned }))
	for _, path := range plan {
		for _, b := range path.Borders {
			switch {
			case b.Error == nil || !b.Closed:
			case math.IsInf(b.Error.Volume, 1):
				c.Infinite++
			default:
				c.Finite, c.Worst = c.Finite+1, max(c.Worst, b.Error.Volume)
			}
		}
	}
	return c
}
