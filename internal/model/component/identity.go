package component

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/fencepost-go/fencepost/internal/model"
)

// Identity returns a hash of the command, and of the executable and the files that it names.
// A path within the scratch folder counts by its content alone.
func (c *Command) Identity() string {
	hash := sha256.New()
	fmt.Fprintln(hash, c.Dir, c.Timeout)
	for _, axis := range c.Inputs {
		fmt.Fprintln(hash, axis.Name, axis.Integer)
	}
	for _, arg := range c.Args {
		if within, err := filepath.Rel(c.Scratch, arg); err != nil || !filepath.IsLocal(within) {
			fmt.Fprintf(hash, "%q\n", arg)
		}
	}
	for _, name := range c.files() {
		fmt.Fprintln(hash, model.Digest(c.Dir, name))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Code names the files that make the component what it is. An installed interpreter is left
// out where it has a script, since it differs from one machine to the next.
func (c *Command) Code() []string {
	files := c.files()
	if len(files) > 1 && isBare(files[0]) {
		return files[1:]
	}
	return files
}

// files names the executable, and the arguments that are code, as [model.Digest] finds them.
func (c *Command) files() []string {
	files := []string{c.Args[0]}
	for i, arg := range c.Args[1:] {
		if isBare(arg) {
			arg = "./" + arg
		}
		// After the script come the files that a component may write, such as a log.
		if (i == 0 || slices.Contains(scripts, filepath.Ext(arg))) && model.Digest(c.Dir, arg) != "" {
			files = append(files, arg)
		}
	}
	return files
}

var scripts = []string{".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".awk", ".R", ".jl", ".lua", ".php", ".jar", ".go", ".ps1"}

func isBare(name string) bool { return filepath.Base(name) == name }
