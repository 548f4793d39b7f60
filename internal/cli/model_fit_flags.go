package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/fit"
)

// leastFitRuns is the fewest that can give a model and its error.
const leastFitRuns = 8

// options checks the flags of a fit.
func (f *fitFlags) options(cmd *cobra.Command) (o fit.Options, err error) {
	o = fit.Options{
		Kind: model.Kind(f.piece), Uniform: f.uniform, Refine: f.refine || f.uniform == 0 && len(f.cuts) == 0,
		Sequences: f.sequences, Length: f.length, MaxRuns: f.maxRuns, Seed: f.seed, Cuts: map[string][]float64{},
	}
	tolerance, isNumber := model.ParseNumber(strings.TrimSpace(strings.TrimSuffix(f.tolerance, "%")))
	switch o.Tolerance = tolerance; {
	case len(f.inputs) == 0 || len(f.inputs) > model.MaxInputs:
		return o, fmt.Errorf("give from 1 to %d inputs, each as in --input x=0:100", model.MaxInputs)
	case !isNumber || tolerance <= 0 || tolerance > 100:
		return o, fmt.Errorf("--tolerance %s: must be a percentage above 0 and up to 100, such as 2%%", f.tolerance)
	case tolerance < 1 && !strings.HasSuffix(f.tolerance, "%"):
		return o, fmt.Errorf("--tolerance %s: write %s%% or %s%%, whichever you mean", f.tolerance, f.tolerance, model.Short(100*tolerance))
	case o.Kind != model.Linear && o.Kind != model.Step:
		return o, fmt.Errorf("--piece %s: must be linear or step", f.piece)
	case f.state != "reached" && f.state != "blind":
		return o, fmt.Errorf("--state %s: must be reached or blind", f.state)
	case f.state == "blind" != (len(f.stateRanges) > 0):
		return o, errors.New("--state blind and --state-range go together, as in --state blind --state-range -1.2:1.2")
	case cmd.Flags().Changed("uniform"):
		err = inRange("uniform", f.uniform, 1, mostRuns)
	}
	if err = errors.Join(err, f.check(leastFitRuns)); err != nil {
		return o, err
	}
	for _, text := range f.inputs {
		axis, err := parseAxis(text)
		if err == nil && slices.ContainsFunc(o.Inputs, func(other model.Axis) bool { return other.Name == axis.Name }) {
			err = fmt.Errorf("%s is given twice", axis.Name)
		}
		if err != nil {
			return o, fmt.Errorf("--input %s: %w", text, err)
		}
		o.Inputs = append(o.Inputs, axis)
	}
	for _, text := range f.stateRanges {
		axis, err := parseStateRange(text)
		if err != nil {
			return o, fmt.Errorf("--state-range %s: %w", text, err)
		}
		o.Blind = append(o.Blind, axis)
	}
	for _, text := range f.cuts {
		if err := parseCuts(text, &o); err != nil {
			return o, fmt.Errorf("--cut %s: %w", text, err)
		}
	}
	return o, nil
}

func parseAxis(text string) (axis model.Axis, err error) {
	name, span, named := strings.Cut(text, "=")
	axis.Name = strings.TrimSpace(name)
	span, axis.Integer = strings.CutSuffix(span, ":int")
	low, high, _ := strings.Cut(span, ":")
	var lowOK, highOK bool
	axis.Min, lowOK = model.ParseNumber(strings.TrimSpace(low))
	axis.Max, highOK = model.ParseNumber(strings.TrimSpace(high))
	if !named || !lowOK || !highOK {
		return axis, errors.New("must be NAME=LOW:HIGH, such as x=0:100, or n=1:20:int for whole numbers")
	}
	return axis, axis.Check()
}

// parseStateRange reads a range that need not have a name.
func parseStateRange(text string) (model.Axis, error) {
	text = strings.TrimPrefix(text, "state=")
	if strings.Contains(text, "=") {
		return parseAxis(text)
	}
	axis, err := parseAxis("it=" + text)
	axis.Name = ""
	return axis, err
}

func parseCuts(text string, o *fit.Options) error {
	name, list, _ := strings.Cut(text, "=")
	input := slices.IndexFunc(o.Inputs, func(axis model.Axis) bool { return axis.Name == name })
	for field := range strings.SplitSeq(list, ",") {
		at, ok := model.ParseNumber(strings.TrimSpace(field))
		if !ok {
			return errors.New("must be NAME=A,B,..., such as x=22,56.05")
		} else if input >= 0 && (at < o.Inputs[input].Min || at > o.Inputs[input].Max) {
			return fmt.Errorf("%s is outside the range of %s", field, name)
		}
		o.Cuts[name] = append(o.Cuts[name], at)
	}
	return nil
}
