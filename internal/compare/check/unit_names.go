package check

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// hasSeveralInputs asks the units too, as a snapshot is one file that stands for many.
func hasSeveralInputs(p *model.Program) bool {
	return len(p.Files) > 1 || slices.ContainsFunc(p.Units, func(u *model.Unit) bool { return u.Input != p.Units[0].Input })
}

func (c *checker) unitName(u *model.Unit) string {
	return c.locator.shown(u.MainFile())
}

// unitList names each unit once, though a build folder has it in an object, a
// library and a program. The input with the shortest path is the likely product.
func (c *checker) unitList(all []*model.Unit, withInput bool) (names []UnitName, more int) {
	const listed = 3
	var units []*model.Unit
	index := map[string]int{}
	for _, u := range all {
		key := cmp.Or(u.MainFile().Path(), u.Input)
		if i, known := index[key]; !known {
			index[key] = len(units)
			units = append(units, u)
		} else if len(u.Input) < len(units[i].Input) {
			units[i] = u
		}
	}
	for _, u := range units[:min(len(units), listed)] {
		name := UnitName{File: c.unitName(u)}
		if withInput || u.Name == "" {
			name.Input = u.Input
		}
		names = append(names, name)
	}
	return names, len(units) - len(names)
}
