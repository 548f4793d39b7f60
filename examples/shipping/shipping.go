// Package shipping prices parcels. It shows integer and float borders, a sentinel
// error, and a border in several variables.
package shipping

import "errors"

// ErrWeight is returned for a parcel that weighs nothing.
var ErrWeight = errors.New("weight must be positive")

// Postage returns the price in cents of sending a parcel.
func Postage(grams int) (int, error) {
	if grams <= 0 {
		return 0, ErrWeight
	}
	if grams > 2000 {
		return 890, nil
	}
	return 490, nil
}

// Parcel is a box, measured in centimetres.
type Parcel struct{ Length, Width, Height uint8 }

// Oversize reports whether a parcel is too long, or too large all round.
func (p Parcel) Oversize() bool {
	return p.Length > 120 || int(p.Length)+2*int(p.Width)+2*int(p.Height) > 300
}

// NeedsCooling reports whether goods must travel chilled on a day so warm.
func NeedsCooling(celsius float64) bool { return celsius >= 25.5 }
