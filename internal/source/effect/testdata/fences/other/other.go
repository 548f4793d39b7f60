// Package other is beyond the reach of the fences in package fences.
package other

import (
	"os"
	"time"
)

func Double(n int) int { return 2 * n }

func Save(n int) error {
	if n > 0 {
		return os.Remove("a")
	}
	return nil
}

func Stamp() int64 { return time.Now().Unix() }

type Store struct{ Name string }

func (s Store) Drop() error { return os.Remove(s.Name) }
