package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/component"
	"github.com/fencepost-go/fencepost/internal/model/fit"
	"github.com/fencepost-go/fencepost/internal/model/gocode"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
)

// journalSuffix ends the name of the file, beside the model, that holds an unfinished fit's runs.
const journalSuffix = ".runs"

type fitFlags struct {
	modelOutput
	runFlags
	inputs, cuts, stateRanges                    []string
	out, tolerance, piece, state, function, tags string
	uniform                                      int
	refine, noCache                              bool
}

func newModelFit() *cobra.Command {
	var f fitFlags
	cmd := &cobra.Command{
		Use:   "fit --input NAME=LOW:HIGH (-- COMMAND... | --func NAME [package])",
		Short: "Measure a component, and write its model",
		Long: `Fit runs a component across its inputs' ranges, locates each jump, and divides the
rest until a table of lines or steps is within the tolerance.

A command gets each input in place of {NAME}, and prints its result as its last
line. No shell is involved. If it has state, {state} is the path of a file in
which it keeps that as numbers; the file is missing at reset.

A fit that is interrupted goes on from where it was when it is run again.`,
		Example: `  fencepost model fit --input x=0:100 --out shape.json -- ./shape {x}
  fencepost model fit --input x=0:100 --out editor.json -- ./editor {x} {state}
  fencepost model fit --input kg=0:30 --input zone=1:5:int -- python3 price.py {kg} {zone}
  fencepost model fit --input grams=1:5000 --func Postage ./shipping`,
		RunE: f.run,
	}
	f.modelOutput.register(cmd)
	f.runFlags.register(cmd, 20_000, 24)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, "an input, as `NAME=LOW:HIGH`, and then :int for whole numbers; repeat it for more")
	flags.StringVar(&f.out, "out", "", "write the model to `FILE` (default: the component's name and .model.json)")
	flags.StringVar(&f.tolerance, "tolerance", "2%", "the error allowed in a subdomain, as a `PERCENT` of the mean absolute output")
	flags.StringVar(&f.piece, "piece", string(model.Linear), "linear or step")
	flags.IntVar(&f.uniform, "uniform", 0, "divide each input into `N` equal subdomains")
	flags.StringArrayVar(&f.cuts, "cut", nil, "divide at given values, as `NAME=A,B,...`")
	flags.BoolVar(&f.refine, "refine", false, "go on to refine the subdomains of --uniform or --cut")
	flags.StringVar(&f.state, "state", "reached", "reached samples the states that arise from reset; blind sets them directly")
	flags.StringArrayVar(&f.stateRanges, "state-range", nil, "for --state blind, a state number's `LOW:HIGH`; repeat it for more")
	flags.StringVar(&f.function, "func", "", "the Go function, type or method `NAME`, in place of a command")
	flags.StringVar(&f.tags, "tags", "", "build `TAGS` for --func, separated by commas")
	flags.BoolVar(&f.noCache, "no-cache", false, "reuse no run of an unfinished fit")
	return cmd
}

func (f *fitFlags) run(cmd *cobra.Command, args []string) error {
	opts, err := f.options(cmd)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "fencepost-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	source := model.Source{Func: f.function, Tags: f.tags, Timeout: f.timeout.Seconds()}
	if source.Dir, err = os.Getwd(); err != nil {
		return err
	}
	var command *component.Command
	if f.function == "" {
		command, err = openCommand(args, &source, opts.Inputs, scratch)
	} else {
		command, err = openGo(cmd, args, &source, &opts, scratch)
	}
	if err != nil {
		return err
	}
	command.Timeout, opts.Stateful, opts.Jitter = f.timeout, command.HasState(), command.Jitter()
	if opts.Blind != nil && !opts.Stateful {
		return errors.New("--state blind needs a component with state: put {state} in its command")
	}
	path := cmp.Or(f.out, defaultOut(source))
	if err := checkOut(path); err != nil {
		return err
	}
	result, err := f.measure(cmd, command, source, opts, path)
	if err != nil {
		return err
	}
	return f.print(cmd, result)
}

func openCommand(args []string, source *model.Source, inputs []model.Axis, scratch string) (*component.Command, error) {
	command := &component.Command{Args: args, Dir: source.Dir, Inputs: inputs, Scratch: scratch}
	if err := checkCommand(command); err != nil {
		return nil, err
	}
	source.Command = args
	source.Note(command.Code())
	return command, nil
}

func openGo(cmd *cobra.Command, args []string, source *model.Source, opts *fit.Options, scratch string) (*component.Command, error) {
	if len(args) > 1 || cmd.ArgsLenAtDash() >= 0 {
		return nil, errors.New("--func takes one package, and no command")
	}
	code, err := gocode.Open(cmd.Context(), *source, append(args, ".")[0], opts.Inputs, scratch)
	if err != nil {
		return nil, err
	}
	source.Dir, source.Func = code.Command.Dir, code.Name
	source.Note(code.Files())
	opts.Inputs, opts.StateNames, opts.Source = code.Command.Inputs, code.Fields, code.Knowledge
	return code.Command, nil
}

func (f *fitFlags) measure(cmd *cobra.Command, command *component.Command, source model.Source, opts fit.Options, path string) (_ *modelreport.Model, err error) {
	progress := newRunProgress(os.Stderr, opts.MaxRuns)
	defer progress.finish()
	runner, journal := component.NewRunner(command, f.jobs, progress.Done), path+journalSuffix
	// A device has no place beside it for a journal.
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		stale, err := runner.Resume(journal, command.Identity(), f.noCache)
		if err != nil {
			return nil, err
		} else if stale {
			progress.Warn("the component has changed since the unfinished fit, so its runs are made again")
		}
	}
	// The runs are kept whenever they could be of use again.
	keep := true
	defer func() { err = errors.Join(err, runner.Close(keep)) }()
	fitted, err := fit.Run(cmd.Context(), runner, opts)
	if err != nil {
		if keep = runner.Outputs() > 0; keep {
			progress.Warn("the runs so far are in " + journal + ", and the next fit goes on from them")
		}
		return nil, err
	}
	fitted.Model.Source = &source
	if err := fitted.Model.Save(path); err != nil {
		return nil, err
	}
	if keep = fitted.Capped; opts.Stateful && len(fitted.Model.State) == 0 {
		progress.Warn("the component never stored a state, so its model has none")
	}
	result := modelreport.NewModel(fitted.Model, path)
	result.Wrote, result.Fit = true, &fitted.Fit
	_, result.Fit.Resumed = runner.Runs()
	return result, nil
}

func checkCommand(c *component.Command) error {
	if len(c.Args) == 0 {
		return errors.New("give the component's command after --, as in: -- ./shape {x}\nOr name Go code with --func")
	}
	for _, axis := range c.Inputs {
		if !c.Mentions("{" + axis.Name + "}") {
			return fmt.Errorf("the command has no {%s}, so that input would never reach it", axis.Name)
		}
	}
	for _, arg := range c.Args {
		name := strings.TrimSuffix(strings.TrimPrefix(arg, "{"), "}")
		if len(name) == len(arg)-2 && (model.Axis{Name: name, Max: 1}).Check() == nil && name != "print" &&
			!slices.ContainsFunc(c.Inputs, func(axis model.Axis) bool { return axis.Name == name }) {
			return fmt.Errorf("the command has %s, but there is no --input %s=LOW:HIGH", arg, name)
		}
	}
	return nil
}

// defaultOut names a model after its function, or the last file in its command before any input.
func defaultOut(source model.Source) string {
	name := strings.ToLower(source.Func)
	for i, arg := range source.Command {
		if strings.Contains(arg, "{") {
			break
		} else if _, err := os.Stat(arg); err == nil || i == 0 {
			name = filepath.Base(arg)
		}
	}
	name, _, _ = strings.Cut(name, ".")
	return cmp.Or(name, "component") + ".model.json"
}
