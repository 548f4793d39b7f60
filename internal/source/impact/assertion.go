package impact

import (
	"go/types"
	"slices"

	"github.com/fencepost-go/fencepost/internal/source/story"
)

// linkAssertions makes a function that asks for an interface depend on each type that it can
// see and that has it in only one version, and on that type's methods.
func (c *Change) linkAssertions() {
	for key := range c.keys() {
		var named [2]types.Type
		for side, d := range c.declarations(key) {
			if obj, ok := d.object(key).(*types.TypeName); ok && !obj.IsAlias() && !types.IsInterface(obj.Type()) {
				named[side] = obj.Type()
			}
		}
		if owner, method := key.owner(); method != "" && c.edited[key] && !c.isInBoth(key) && c.isInBoth(owner) && !c.versions[Old].decls[owner].isTyped() {
			c.linkAssertersByName(key, method)
		}
		if named[Old] == nil || named[New] == nil {
			continue
		}
		s := c.newAPIDiff()
		if s.compareMethods(place{}, named[Old], named[New]); len(s.found) > 0 {
			c.linkAsserters(key, named)
		}
	}
}

func (c *Change) linkAsserters(owner Key, named [2]types.Type) {
	home := c.versions[New].decls[owner].pkg
	for key, now := range c.versions[New].decls {
		old := c.versions[Old].decls[key]
		if old == nil || len(old.asserted) != len(now.asserted) || len(now.asserted) == 0 || now.pkg != home && !slices.Contains(now.pkg.Types.Imports(), home.Types) {
			continue
		}
		for i := range now.asserted {
			required := [2]*types.Interface{old.asserted[i], now.asserted[i]}
			if implements(named[Old], required[Old]) == implements(named[New], required[New]) {
				continue
			}
			c.uses.link(key, owner, depends)
			for side, t := range named {
				for method := range required[side].Methods() {
					found, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
					if to, ok := c.versions[side].keyOf(found); ok {
						c.uses.link(key, to, depends)
					}
				}
			}
		}
	}
}

// linkAssertersByName serves for a method that is added or removed, where the old version has no types.
func (c *Change) linkAssertersByName(method Key, name string) {
	for key, d := range c.versions[New].decls {
		for _, required := range d.asserted {
			if slices.ContainsFunc(slices.Collect(required.Methods()), func(fn *types.Func) bool { return fn.Name() == name }) {
				c.uses.link(key, method, depends)
			}
		}
	}
}

// implements says whether a type has an interface's methods, and whether a pointer to it has.
func implements(t types.Type, required *types.Interface) (has [2]bool) {
	for i, holder := range []types.Type{t, types.NewPointer(t)} {
		set := types.NewMethodSet(holder)
		has[i] = !slices.ContainsFunc(slices.Collect(required.Methods()), func(method *types.Func) bool {
			found := set.Lookup(method.Pkg(), method.Name())
			return found == nil || story.NamedOf(t).TypeParams().Len() == 0 && !types.Identical(found.Type(), method.Type())
		})
	}
	return has
}
