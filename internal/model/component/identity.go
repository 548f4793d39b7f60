package component

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// Identity returns a hash of the command, and of the executable and the files that it names.
// A path within the scratch folder counts by its content alone.
func (c *Command) Identity() string {
	hash := sha256.New()
	fmt.Fprintln(hash, c.Dir, c.Timeout)
	for _, axis := range c.Inputs {
		fmt.Fprintln(hash, axis.Name, axis.Integer)
	}
	for i, arg := range c.Args {
		path := arg
		if i == 0 && filepath.Base(arg) == arg {
			path, _ = exec.LookPath(arg)
		} else if !filepath.IsAbs(arg) {
			path = filepath.Join(c.Dir, arg)
		}
		if within, err := filepath.Rel(c.Scratch, path); err != nil || !filepath.IsLocal(within) {
			fmt.Fprintf(hash, "%q\n", arg)
		}
		// After the script come the files that a component may write, such as a log.
		if i <= 1 || isScript(path) {
			hashFile(hash, path)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func isScript(path string) bool {
	switch filepath.Ext(path) {
	case ".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".awk", ".R", ".jl", ".lua", ".php", ".jar", ".go", ".ps1":
		return true
	}
	return false
}

func hashFile(hash io.Writer, path string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return
	}
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(hash, file)
		_ = file.Close()
	}
}
