// Package z3 hands a query to the z3 program, in SMT-LIB.
//
// Each query has a process of its own, which reads a script and ends. So no
// answer depends on an earlier query, and no process is left to clean up. The
// budget is z3's resource limit, which counts work and not time.
package z3

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/fencepost-go/fencepost/internal/math/solve/query"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

const (
	stepsPerResource = 20
	startSteps       = 1_000_000
	// maxResources is the most that z3 reads as a limit.
	maxResources = 1<<32 - 1
)

var (
	resourcesUsed = regexp.MustCompile(`\(:rlimit (\d+)\)`)
	binding       = regexp.MustCompile(`\(v(\d+)\s+#([xb][0-9a-f]+)\)`)
)

// Solve runs the z3 at path on a query, for what is left of the meter's share.
// It returns an error if the program does not answer as z3 does.
func Solve(ctx context.Context, path string, q *query.Query) (query.Status, query.Point, error) {
	limit := min(max(1, q.Left()/stepsPerResource), maxResources)
	command := exec.CommandContext(ctx, path, "-smt2", "-in")
	command.Stdin = bytes.NewReader(script(q, limit))
	// Asking for values fails where there are none, so the exit status says little.
	output, err := command.Output()
	q.Spend(startSteps)
	if ctx.Err() != nil {
		return query.Unknown, nil, nil
	}
	if used := resourcesUsed.FindSubmatch(output); used != nil {
		count, _ := strconv.Atoi(string(used[1]))
		q.Spend(count * stepsPerResource)
	}
	first, rest, _ := strings.Cut(string(output), "\n")
	switch first = strings.TrimSpace(first); {
	case first == "unsat":
		return query.Unsat, nil, nil
	case first == "sat":
		if point := readPoint(q, rest); q.Check(point) {
			return query.Sat, point, nil
		}
	case first == "unknown", strings.Contains(first, "resource limit"), strings.Contains(first, "canceled"):
	case first == "":
		return query.Unknown, nil, fmt.Errorf("running %s: %w", path, cmp.Or(err, errors.New("no answer")))
	default:
		return query.Unknown, nil, fmt.Errorf("%s answered %q", path, first)
	}
	return query.Unknown, nil, nil
}

// readPoint leaves it to the check of the point to notice a malformed value.
func readPoint(q *query.Query, values string) query.Point {
	point := q.Start()
	for _, match := range binding.FindAllStringSubmatch(values, -1) {
		k, _ := strconv.Atoi(match[1])
		bits, _ := strconv.ParseUint("0"+match[2], 0, 64)
		if k < 0 || k >= len(q.Vars) {
			continue
		}
		v := q.Vars[k]
		if s := q.Nodes[v].Sort; s.Kind == term.KindFloat {
			point[v] = term.Cast(term.Bitcast, term.Sort{Kind: term.KindUint, Bits: s.Bits}, s, bits)
		} else {
			point[v] = s.Wrap(bits)
		}
	}
	return point
}
