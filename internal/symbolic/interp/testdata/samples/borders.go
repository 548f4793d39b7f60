package samples

import (
	"bytes"
	"cmp"
	"math"
	"strings"
	"time"
)

func Stairs(a, b int8, u, v uint64, n int64) ([4]int8, [3]uint64, [2]int64) {
	half := n
	half /= -2
	return [...]int8{a / b, a % b, a / 4, a % -3}, [...]uint64{u / (v | 1), u % 3, u / 2}, [...]int64{half, n % math.MinInt64}
}

func Quarters(n int8) ([5]float64, int, int16) {
	x := float64(n) / 4
	return [...]float64{math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(x), math.RoundToEven(x)}, int(x), int16(float32(n) / 2)
}

func Roundings(x, y float64) [5]float64 {
	return [...]float64{math.Floor(x), math.Ceil(x), math.Trunc(x), math.Round(y), math.RoundToEven(y)}
}

func Instants(a, b int8, far int32) ([5]bool, int) {
	start := time.Time{}.Add(time.Duration(far) * time.Second)
	t, u := start.Add(time.Duration(a%4)), start.Add(time.Duration(b%4))
	return [...]bool{t.Before(u), t.After(u), t.Equal(u), t.Compare(u) <= 0, t.Compare(time.Time{}) != 0}, t.Compare(u)
}

func Orders(a, b uint8, x, y float32) ([2]int, [4]bool) {
	return [...]int{cmp.Compare(a, b), cmp.Compare(x, y)}, [...]bool{cmp.Less(a, b), cmp.Less(x, y), cmp.Compare(a, b) > 0, cmp.Compare(x, y) == 0}
}

func TextOrders(s, t string, p []byte) ([2]int, [3]bool) {
	return [...]int{strings.Compare(s, t), bytes.Compare(p, []byte(s))}, [...]bool{cmp.Less(s, t), strings.Compare(s, t) == 0, bytes.Compare(p, nil) > 0}
}

// Near lies within the wider shifts of its borders.
func Near(a, b int8) ([7]float64, float32, int) {
	x := float64(a%4)/2 + float64(b)/(1<<20)
	return [...]float64{math.Min(x, 1), math.Max(0.5, x), min(x, 0), math.Floor(x), math.Ceil(x), math.Round(x), math.RoundToEven(x)}, max(float32(x), 1), int(x)
}
