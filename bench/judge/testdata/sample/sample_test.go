package sample

import "testing"

func TestSample(t *testing.T) {
	var c Counter
	c.Add(1, 2)
	if !Adult(18) || Adult(10) || c.N != 2 || Halvings(4, 0) != 3 {
		t.Fail()
	}
}
