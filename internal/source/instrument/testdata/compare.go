package main

import (
	"fmt"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/probe"
	plain "github.com/fencepost-go/fencepost/plain"
	probed "github.com/fencepost-go/fencepost/probed"
)

// pair is a function as edited by text, and as rewritten with a shift to match.
type pair struct {
	name          string
	shift         border.Shift
	plain, probed func(a, b int) any
}

// main prints the first input on which each pair differs, and then a count.
func main() {
	for _, p := range pairs {
		compare(p)
	}
	fmt.Print(len(pairs), " compared")
}

func compare(p pair) {
	for a := -8; a <= 8; a++ {
		for b := -8; b <= 8; b++ {
			plain.Trace, probed.Trace = nil, nil
			want := fmt.Sprint(p.plain(a, b), plain.Trace)
			probe.Start(sites, p.shift, 1000)
			got := fmt.Sprint(p.probed(a, b), probed.Trace)
			probe.Stop()
			if got != want {
				fmt.Printf("%s at %d, %d: got %s, want %s\n", p.name, a, b, got, want)
				return
			}
		}
	}
}
