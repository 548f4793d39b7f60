// Package typed has functions whose tables need what terms do not keep: types, and calls of package time.
package typed

import "time"

func Product(a, b int32) bool { return int64(a)*int64(b) > 100 }

func Mixed(a int, b int64) uint {
	if int64(a) > b {
		return uint(int64(a) + b)
	}
	return uint(a)
}

type Cents int64

func Price(c Cents, n int) Cents {
	if n > 3 {
		return c * Cents(n)
	}
	return Cents(n)
}

func Backoff(n int, d time.Duration) time.Duration {
	if d.Seconds() > 1.5 {
		return d / time.Hour
	}
	return time.Duration(n)*time.Second + 2*d
}

func Expired(issued, now time.Time) bool { return now.Sub(issued) > 15*time.Minute }

func Left(uses int, now, end time.Time, grace time.Duration) time.Duration {
	switch {
	case uses > 3:
		return -time.Second
	case end.IsZero():
		return time.Hour
	case now.Add(grace).Before(end):
		return end.Sub(now)
	}
	return 0
}

func Late(times [2]time.Time, cut time.Time) (count int) {
	for _, t := range times {
		if t.After(cut) {
			count++
		}
	}
	return count
}

func Settle(v any, err error) int {
	if err != nil {
		return 1
	}
	if v == nil {
		return 2
	}
	return 3
}

func Unwrap(v any, err error) any {
	if err != nil {
		return nil
	}
	return v
}

func Width(v any) int {
	if n, ok := v.(int); ok && n > 3 {
		return 1
	}
	return 0
}
