// Package models calls every standard function that the interpreter has a model of. Each
// method of Case is run both compiled and interpreted, and must say the same. One whose
// name starts with Unproved must instead be marked as inexact.
package models

import (
	"fmt"
	"strings"
)

// Case is a draw of inputs.
type Case struct {
	A, B int64
	X, Y float64
	S, T string
}

// say spells out some results.
func say(results ...any) string { return fmt.Sprintln(results...) }

// each runs some steps, and says what each gave or panicked with.
func each(steps ...func() any) string {
	var all []string
	for _, step := range steps {
		func() {
			defer func() {
				switch r := recover().(type) {
				case nil:
				case error:
					all = append(all, "fault")
				default:
					all = append(all, say("panic", r))
				}
			}()
			all = append(all, say(step()))
		}()
	}
	return strings.Join(all, "")
}

func choose[T any](n int64, from ...T) T { return from[uint64(n)%uint64(len(from))] }
