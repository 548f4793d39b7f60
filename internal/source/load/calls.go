package load

import "github.com/fencepost-go/fencepost/internal/source/seeds"

// RealCalls returns the calls that the package's tests, examples and own code make of its
// functions. They come from bodies that a job does not run, and so belong among its premises.
func (pkg *Package) RealCalls() *seeds.Corpus { return pkg.realCalls() }

func (c *checker) liftCalls(u *pending, pkg *Package) *seeds.Corpus {
	source := seeds.Source{Fset: c.fset, Types: u.types, Info: u.info, Tests: pkg.ParseOwnTests()}
	for _, file := range pkg.Files {
		source.Files = append(source.Files, file.Syntax)
	}
	return seeds.Lift(source)
}
