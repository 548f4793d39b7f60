package load

import (
	"errors"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/source/facility"
	"github.com/fencepost-go/fencepost/internal/source/facility/facilities"
	"github.com/fencepost-go/fencepost/internal/source/goenv"
)

// under describes the package to facilities, given the go command's settings.
func (pkg *Package) under(env *goenv.Env) facility.Package {
	files := slices.Clone(pkg.TestFiles)
	for _, file := range pkg.Files {
		files = append(files, file.Path)
	}
	return facility.Package{GoVersion: pkg.GoVersion, ModuleDir: pkg.ModuleDir, Files: files, Env: env}
}

// FacilityHint says what would let a package's tests stand in for an effect, if anything would.
func (p *Program) FacilityHint(effect reason.Reason, pkg *Package) string {
	return facilities.All.Hint(effect, pkg.under(p.checker.env))
}

// addModels builds the facilities' models beside the program. One that imports a package which the
// program does not is left out, since nothing can call what it stands in for.
func (c *checker) addModels(p *Program) error {
	machine, err := c.checkBuiltIn(facility.MachinePath, facility.MachineSource, nil)
	if err != nil {
		return err
	}
	p.Machine, p.Models = p.create(machine), map[*facility.Model]*ssa.Package{}
	for i, f := range facilities.All {
		if f.Model == nil {
			continue
		}
		isWanted := true
		model, err := c.checkBuiltIn("fencepost/model"+strconv.Itoa(i), f.Model.Source, func(path string) (*types.Package, error) {
			if path == facility.MachinePath {
				return machine.types, nil
			}
			if u := c.pending[path]; u != nil {
				return u.types, nil
			}
			isWanted = false
			return nil, errors.ErrUnsupported
		})
		if !isWanted {
			continue
		}
		if err != nil {
			return err
		}
		p.Models[f.Model] = p.create(model)
	}
	return nil
}

// IsStandIn reports whether a package is the StandIns, or one of the Models.
func (p *Program) IsStandIn(pkg *types.Package) bool {
	return pkg == p.StandIns.Pkg || slices.ContainsFunc(slices.Collect(maps.Values(p.Models)), func(model *ssa.Package) bool { return model.Pkg == pkg })
}
