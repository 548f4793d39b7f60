package harness

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"text/tabwriter"
	"time"
)

// Table starts a table of figures, each of whose cells ends with a tab. Text after the last tab
// stands to the left.
func Table(w io.Writer, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, heading)
	return table
}

// Percent rounds down, so that 100% means all.
func Percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", float64(1000*part/whole)/10)
}

// MiB returns a figure of memory, which may not have been measured.
func MiB(amount int) string {
	if amount == 0 {
		return "?"
	}
	return strconv.Itoa(amount)
}

// Progress says on standard error that something is done.
func Progress(subject, done string, start time.Time) {
	fmt.Fprintf(os.Stderr, "%s: %s in %.1f s\n", subject, done, time.Since(start).Seconds())
}

// Machine says where the figures are from.
func Machine() string {
	return fmt.Sprintf("%s %s/%s, %d cores, %s", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), cmp.Or(processor(), "unknown processor"))
}
