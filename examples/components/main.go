// Part runs one component as a command, the way a program in any language would:
//
//	part NAME X [STATE]
//
// It prints the result, and keeps any state in the file STATE, which is missing at reset.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"strconv"

	"example.com/components/parts"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: part NAME X [STATE]")
	}
	x, err := strconv.ParseFloat(os.Args[2], 64)
	check(err)
	switch name := os.Args[1]; name {
	case "shape":
		fmt.Println(parts.Shape(x))
	case "compress":
		fmt.Println(parts.Compress(x))
	case "abs":
		fmt.Println(math.Abs(x))
	case "large":
		fmt.Println(parts.Large(x))
	case "halve":
		fmt.Println(parts.Halve(x))
	case "slow":
		fmt.Println(parts.Slow(x))
	case "editor":
		withState(parts.NewEditor(), func(e *parts.Editor) { fmt.Println(e.Step(x)) })
	case "front":
		withState(&parts.Front{}, func(f *parts.Front) { fmt.Println(f.Step(x)) })
	default:
		log.Fatalf("there is no part called %s", name)
	}
}

func withState[T any](state *T, step func(*T)) {
	if len(os.Args) < 4 {
		log.Fatalf("%s needs a state file", os.Args[1])
	}
	stored, err := os.ReadFile(os.Args[3])
	if !errors.Is(err, fs.ErrNotExist) {
		check(errors.Join(err, json.Unmarshal(stored, state)))
	}
	step(state)
	stored, err = json.Marshal(state)
	check(err)
	check(os.WriteFile(os.Args[3], stored, 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
