// Package parts holds small components whose behaviour is known exactly.
package parts

import (
	"math"
	"time"
)

// Shape is smooth on 0 to 100 but for two jumps. Just before the first it rises a hair
// past the place of the second, so Shape(Shape(x)) has a narrow spike.
func Shape(x float64) float64 {
	switch {
	case x < 22:
		return 30 + 1.28*x + 2*math.Sin(x/2)
	case x < 56.05:
		return 32 + 18*math.Cos(x/4)
	default:
		return 92 - (x-56)/2 + 2*math.Sin(x/2)
	}
}

// Editor has a mode, which is the sign of Gain, and remembers a factor, which is its size.
type Editor struct{ Gain float64 }

// NewEditor returns an editor at reset.
func NewEditor() *Editor { return &Editor{Gain: 1} }

// Step gives a result, and then an x below 10 changes the mode and one below 20 sets the factor.
func (e *Editor) Step(x float64) float64 {
	result := 40.0
	if e.Gain > 0 {
		result = e.Gain * Shape(x)
	}
	if x < 10 {
		e.Gain = -e.Gain
	} else if x < 20 {
		e.Gain = math.Copysign(10/x, e.Gain)
	}
	return result
}

// Front stands before an Editor and shadows its mode, which is negative after an odd
// number of Toggles. It also counts the steps of a dialogue with the user.
type Front struct{ Toggles, Dialogue int }

// Step reports whether an x from -100 to 100 is for the editor. A positive one is, and so is
// a request for a change of mode, three times.
func (f *Front) Step(x float64) bool {
	switch {
	case x > 0:
		f.Dialogue = 0
		return true
	case x >= -80 && x < -60 && f.Toggles < 3:
		f.Toggles++
		return true
	}
	f.Dialogue = 1
	return false
}

// Compress takes positive numbers to those above 20, where an Editor keeps its state,
// and the rest to 0, where it changes mode.
func Compress(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return 20 + 0.8*x
}

// Large is a gate.
func Large(x float64) bool { return x > 10 }

// Halve gives half of x.
func Halve(x float64) float64 { return x / 2 }

// Slow gives x back, after a wait that grows with its square.
func Slow(x float64) float64 {
	time.Sleep(time.Duration((10 + x*x/200) * float64(time.Millisecond)))
	return x
}
