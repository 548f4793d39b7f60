package load

import (
	"go/token"
	"sync"

	"github.com/fencepost-go/fencepost/internal/source/seeds"
)

// RealCalls returns the calls that the package's tests, examples and own code make of its
// functions. They come from bodies that a job does not run, and so belong among its premises.
func (pkg *Package) RealCalls() *seeds.Corpus { return pkg.realCalls() }

// Habits returns what those give to each parameter and field. That too is a premise.
func (pkg *Package) Habits() *seeds.Habits { return pkg.habits() }

func (pkg *Package) prepareSeeds(fset *token.FileSet) {
	source := sync.OnceValue(func() seeds.Source {
		s := seeds.Source{Fset: fset, Types: pkg.Types, Info: pkg.Info, Tests: pkg.ParseOwnTests()}
		for _, file := range pkg.Files {
			s.Files = append(s.Files, file.Syntax)
		}
		return s
	})
	pkg.realCalls = sync.OnceValue(func() *seeds.Corpus { return seeds.Lift(source()) })
	pkg.habits = sync.OnceValue(func() *seeds.Habits { return seeds.NewHabits(source(), pkg.RealCalls()) })
}
