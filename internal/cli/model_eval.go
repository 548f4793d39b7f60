package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/fencepost-go/fencepost/internal/model"
	"github.com/fencepost-go/fencepost/internal/model/modelreport"
	"github.com/fencepost-go/fencepost/internal/model/system"
)

type evalFlags struct{ modelOutput }

func newModelEval() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval MODEL|SYSTEM",
		Short: "Predict outputs by table look-up",
		Long: `Eval reads one call's inputs a line, and prints one predicted output a line. State
carries from line to line, and a line that holds "reset" resets it. Eval never
starts a command. It stops at the first line for which it has no prediction.`,
		Example: "  fencepost model eval shape.json < inputs.txt",
		Args:    oneFile("model or system file, and the inputs on standard input"),
		RunE:    f.run,
	}
	f.register(cmd)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	s, err := system.Load(args[0])
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	result := &modelreport.Eval{Schema: modelreport.Schema, Inputs: s.Inputs, State: s.State, Sequences: [][]modelreport.Call{}}
	list := model.NewList(&prompt{cmd.Context(), cmd.InOrStdin(), out}, s.Inputs)
	err = f.predict(s, list, out, result)
	if flushed := out.Flush(); err != nil {
		return fmt.Errorf("line %d: %w", list.Line, err)
	} else if flushed != nil {
		return flushed
	}
	return f.print(cmd, result)
}

func (f *evalFlags) predict(s *system.System, list *model.List, out io.Writer, result *modelreport.Eval) error {
	run, ranges, atReset := s.Start(nil), s.Ranges(), true
	for {
		inputs, err := list.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case inputs == nil:
			atReset = true
			run.Reset()
			continue
		}
		output, err := run.Call(inputs)
		if err != nil {
			return fmt.Errorf("with %s, %w", model.DescribePoint(s.Inputs, inputs), err)
		} else if !ranges.Holds(inputs) {
			return fmt.Errorf("%s is outside the system's range, %s", model.DescribePoint(s.Inputs, inputs), model.DescribeBox(s.Inputs, model.Spans(s.Inputs)))
		}
		if !f.json {
			fmt.Fprintln(out, model.Exact(model.Rounded(output, 13)))
		}
		if f.wantsData() {
			if atReset {
				result.Sequences, atReset = append(result.Sequences, nil), false
			}
			last := &result.Sequences[len(result.Sequences)-1]
			*last = append(*last, modelreport.NewCall(inputs, output, run.Now, run.Seconds, nil))
		}
	}
}

// prompt sends the answers so far before it waits for more input, so that another program
// can ask a line at a time. An interrupt ends the wait.
type prompt struct {
	ctx     context.Context
	from    io.Reader
	answers *bufio.Writer
}

func (p *prompt) Read(buffer []byte) (int, error) {
	if err := errors.Join(p.ctx.Err(), p.answers.Flush()); err != nil {
		return 0, err
	}
	var n int
	done, own := make(chan error, 1), make([]byte, len(buffer))
	go func() {
		var err error
		n, err = p.from.Read(own)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(buffer, own[:n]), err
	case <-p.ctx.Done():
		return 0, p.ctx.Err()
	}
}
