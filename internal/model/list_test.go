package model

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestList(t *testing.T) {
	one, two := []Axis{{Name: "x"}}, []Axis{{Name: "kg"}, {Name: "zone", Integer: true}}
	for _, c := range []struct {
		axes       []Axis
		text, want string
	}{
		{one, "1\n2.5\nreset\n-3e2", "[1][2.5][][-300]"},
		{one, "\ufeffX\r\n\r\n 1 \r\n\"2\",\r\n# a note\r\nRESET\r\n\r\n", "[1][2][]"},
		{one, "\xff\xfe1\x00\r\x00\n\x002\x00", "[1][2]"},
		{one, "id,x\na,4\n", "[4]"},
		{two, "1.5 2\n3,4\n5;6\n7\t8\n9, 10", "[1.5 2][3 4][5 6][7 8][9 10]"},
		{two, "zone;kg\n2;1.5\n;\n", "[1.5 2]"},
		{one, "1\n1,5", `[1]2: "1,5" has 2 values, not 1`},
		{one, "1 000", `1: "1 000" has 2 values, not 1`},
		{two, "1,5;2", `1: "1,5" is not a number`},
		{one, "1O\n2", `1: "1O" is not a number`},
		{one, "1\nx", `[1]2: "x" is not a number`},
		{one, "#N/A", `1: "#N/A" is not a number`},
		{one, "NaN", `1: "NaN" is not a number`},
		{one, "1e999", `1: "1e999" is not a number`},
		{one, "1\r2\r", "1: lines end in a bare carriage return"},
		{two, "1", `1: "1" has 1 values, not 2`},
		{two, "1 2.5", "1: zone takes whole numbers, not 2.5"},
	} {
		list, got := NewList(strings.NewReader(c.text), c.axes), ""
		for {
			inputs, err := list.Next()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					cause, _, _ := strings.Cut(err.Error(), ": ")
					got += fmt.Sprint(list.Line, ": ", cause)
				}
				break
			}
			got += fmt.Sprint(inputs)
		}
		if got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}
