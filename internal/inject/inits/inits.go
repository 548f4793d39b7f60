// Package inits starts a binary that has the tests of several packages as if it had those of one.
//
// The linker gives each package a task, which lists its initialisers, and the runtime runs all
// that are not marked as done. [Run] comes before any of them. It runs the tasks of one member and
// its imports, in the order that the linker would have given them, and marks the others.
//
// Nothing is initialised at that time, so the package imports nothing. It keeps to the language
// of Go 1.22.
package inits

// Variable is the environment variable that holds the import path of the member to start.
const Variable = "FENCEPOST_MEMBER"

// Task is the head of the runtime's initTask.
type Task struct{ State, Funcs uint32 }

// done is the State of a task that the runtime passes over.
const done = 2

// Package is one of those in the binary, which are listed in the order of their tasks' symbols.
type Package struct {
	// Task is all zeros if the package has none.
	Task *Task
	// Imports leaves out those of the files that a member has added.
	Imports []int
}

// Member is a package that has tests in the binary.
type Member struct {
	Path string
	// Roots are what the main package of its own test binary would import.
	Roots []int
	// Added pairs a package with one that it imports only in the member's files.
	Added [][2]int
}

// Choose returns the index of the member that an environment names.
func Choose(members []Member, environment []string) int {
	for i := range members {
		for _, setting := range environment {
			if setting == Variable+"="+members[i].Path {
				return i
			}
		}
	}
	panic(Variable + " names no package of this binary")
}

// Rename returns a binary's build information, with the path that the member's own would have.
func (m *Member) Rename(buildInfo string) string {
	// The first line holds a mark, a tab and the path.
	for start, end := 0, 0; end < len(buildInfo); end++ {
		if buildInfo[end] == '\t' {
			start = end + 1
		} else if start > 0 && buildInfo[end] == '\n' {
			return buildInfo[:start] + m.Path + ".test" + buildInfo[end:]
		}
	}
	return buildInfo
}

// node is a package, as the linker sees it.
type node struct {
	isNeeded bool
	// hasTask says that it or one of its imports has an initialiser. No other takes part in the order.
	hasTask   bool
	waitsFor  int
	importers []int
}

// Run gives run each task that the member needs, and marks the rest as done.
func Run(packages []Package, member Member, run func(*Task)) {
	for _, added := range member.Added {
		packages[added[0]].Imports = append(packages[added[0]].Imports, added[1])
	}
	nodes := make([]node, len(packages))
	for _, root := range member.Roots {
		need(packages, nodes, root)
	}
	for i := range nodes {
		if !nodes[i].isNeeded {
			packages[i].Task.State = done
		}
	}
	for i := firstReady(nodes); i >= 0; i = firstReady(nodes) {
		if packages[i].Task.Funcs > 0 {
			run(packages[i].Task)
		}
		nodes[i].hasTask = false
		for _, importer := range nodes[i].importers {
			nodes[importer].waitsFor--
		}
	}
}

func need(packages []Package, nodes []node, i int) {
	n := &nodes[i]
	if n.isNeeded {
		return
	}
	n.isNeeded, n.hasTask = true, packages[i].Task.Funcs > 0
	for _, imported := range packages[i].Imports {
		if need(packages, nodes, imported); nodes[imported].hasTask {
			n.hasTask, n.waitsFor = true, n.waitsFor+1
			nodes[imported].importers = append(nodes[imported].importers, i)
		}
	}
}

func firstReady(nodes []node) int {
	for i := range nodes {
		if nodes[i].hasTask && nodes[i].waitsFor == 0 {
			return i
		}
	}
	return -1
}
