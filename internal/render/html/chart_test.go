package html

import (
	"math"
	"testing"
)

func TestChartsHoldTheirPoints(t *testing.T) {
	for name, heights := range map[string][]float64{
		"plain":      {1, 5, 3},
		"one point":  {7},
		"all zero":   {0, 0},
		"large":      {1e18, 1e18 + 256},
		"tiny":       {1e-15, 3e-15},
		"not finite": {math.NaN(), 2, math.Inf(1)},
	} {
		p, heat := newPlot("x", "y"), newPlot("x", "y")
		for i, height := range heights {
			p.add(dots, measured, points{{float64(i), height}})
			heat.addTile(numberedBar(i, 1), height)
		}
		c := p.draw("")
		for _, l := range c.Layers {
			for _, at := range l.Circles {
				if !(c.Left < at[0] && at[0] < c.Right && c.Top < at[1] && at[1] < c.Bottom) {
					t.Errorf("%s: a dot is at %v, outside the frame", name, at)
				}
			}
		}
		for _, a := range []axis{c.Y, heat.draw("").Key.Y} {
			if ticks := a.Ticks(); len(ticks) < 2 || ticks[0].Label == ticks[1].Label {
				t.Errorf("%s: the ticks are %v", name, ticks)
			}
		}
	}
}
