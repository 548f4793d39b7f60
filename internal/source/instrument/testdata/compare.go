package main

import (
	"fmt"

	"example.com/m/_fencepost/border"
	"example.com/m/_fencepost/monitor"
	plain "example.com/m/plain"
	probed "example.com/m/probed"
)

// pair is a function as edited by text, and as rewritten with a mutant to match.
type pair struct {
	name          string
	mutant        border.Mutant
	plain, probed func(a, b int) any
}

// main prints the first input on which each pair differs, and then a count.
func main() {
	monitor.Watch(numbering)
	for _, p := range pairs {
		compare(p)
	}
	fmt.Print(len(pairs), " compared")
}

func compare(p pair) {
	for a := -8; a <= 8; a++ {
		for b := -8; b <= 8; b++ {
			got, _ := run(p, p.mutant, a, b)
			if got == monitor.OutOfFuel && p.mutant.Operator != border.Shift && p.mutant != (border.Mutant{}) {
				continue // The edited function has no fuel to run out of.
			}
			want := outcomeOf(p.plain, &plain.Trace, a, b)
			if got != want {
				fmt.Printf("%s at %d, %d: got %s, want %s\n", p.name, a, b, got, want)
				return
			}
			if unmutated, infected := run(p, border.Mutant{}, a, b); unmutated != want && !infected {
				fmt.Printf("%s at %d, %d: the run is not infected\n", p.name, a, b)
				return
			}
		}
	}
}

// run also reports whether the visits show that the pair's mutant infects the run.
func run(p pair, m border.Mutant, a, b int) (outcome string, infected bool) {
	monitor.Start(m, 1000)
	outcome = outcomeOf(p.probed, &probed.Trace, a, b)
	for _, reach := range monitor.Stop().Reached {
		if reach.Site == p.mutant.Site {
			_, infected = reach.Infects(&sites[reach.Site], p.mutant)
			infected = infected || reach.Infected&p.mutant.Flag != 0
		}
	}
	return outcome, infected
}

func outcomeOf[T any](fn func(a, b int) any, trace *[]T, a, b int) (outcome string) {
	defer func() {
		if panicked := recover(); panicked != nil {
			outcome = fmt.Sprint(panicked)
		}
	}()
	*trace = nil
	result := fn(a, b)
	return fmt.Sprint(result, *trace)
}
