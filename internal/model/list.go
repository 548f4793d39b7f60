package model

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// List reads inputs, one call a line, as people and spreadsheets save them.
type List struct {
	// Line is the number of the line last read.
	Line int

	axes    []Axis
	scanner *bufio.Scanner
	// columns gives each input's place in a line.
	columns []int
	width   int
	begun   bool
}

// NewList returns a reader of values for some inputs.
func NewList(r io.Reader, axes []Axis) *List {
	l := &List{axes: axes, scanner: bufio.NewScanner(Text(r)), width: len(axes)}
	for i := range axes {
		l.columns = append(l.columns, i)
	}
	return l
}

// Next returns the next call's inputs, nil for a line that says reset, or io.EOF.
func (l *List) Next() ([]float64, error) {
	for l.scanner.Scan() {
		l.Line++
		line := strings.TrimSpace(l.scanner.Text())
		if strings.Contains(line, "\r") {
			return nil, errors.New("lines end in a bare carriage return: save the file with LF or CRLF")
		}
		fields := split(line)
		switch {
		// A spreadsheet's #N/A is a missing value, and no comment.
		case len(fields) == 0 || strings.HasPrefix(line+" ", "# "):
			continue
		case len(fields) == 1 && strings.EqualFold(fields[0], "reset"):
			return nil, nil
		}
		first := !l.begun
		if l.begun = true; !first || !l.readHeader(fields) {
			return l.read(line, fields)
		}
	}
	if err := l.scanner.Err(); err != nil {
		l.Line++
		return nil, err
	}
	return nil, io.EOF
}

// split cuts a line at its strongest separator, so that a decimal comma stays in its field.
func split(line string) []string {
	fields := strings.Fields(line)
	for _, separator := range []string{";", "\t", ","} {
		if strings.Contains(line, separator) {
			fields = strings.Split(line, separator)
			break
		}
	}
	for i, field := range fields {
		fields[i] = strings.Trim(strings.TrimSpace(field), `"`)
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// readHeader accepts a line that names every input, and takes their order from it. Any
// other words could be a mistyped value, and skipping that would shift every result.
func (l *List) readHeader(fields []string) bool {
	var columns []int
	for _, axis := range l.axes {
		column := slices.Index(fields, axis.Name)
		if column < 0 {
			column = slices.IndexFunc(fields, func(field string) bool { return strings.EqualFold(field, axis.Name) })
		}
		if column < 0 {
			return false
		}
		columns = append(columns, column)
	}
	l.columns, l.width = columns, len(fields)
	return true
}

func (l *List) read(line string, fields []string) ([]float64, error) {
	names := make([]string, len(l.axes))
	for i, axis := range l.axes {
		names[i] = axis.Name
	}
	advice := "write numbers as 1234.5, and let a header name the inputs: " + strings.Join(names, ", ")
	if len(fields) > l.width || len(fields) <= slices.Max(l.columns) {
		return nil, fmt.Errorf("%.60q has %d values, not %d: %s", line, len(fields), l.width, advice)
	}
	inputs := make([]float64, len(l.axes))
	for i, column := range l.columns {
		var ok bool
		if inputs[i], ok = ParseNumber(fields[column]); !ok {
			return nil, fmt.Errorf("%.60q is not a number: %s", fields[column], advice)
		}
		if l.axes[i].Integer && inputs[i] != math.Trunc(inputs[i]) {
			return nil, fmt.Errorf("%s takes whole numbers, not %s", names[i], fields[column])
		}
	}
	return inputs, nil
}
