package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/load/vtable"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// dwarfReader scans the DWARF of a binary.
type dwarfReader struct {
	*binary
	// debug is the binary itself, its debug file, or a .dwo or .dwp file that stands alone.
	debug     *object.File
	debugPath string
}

func (r dwarfReader) read(_ context.Context, in input) ([]part, error) {
	debug := r.debug
	dwarf := debug.Sections.DWARF(in.name, debug.Target)
	if debug.Sections.UnitBytes() == 0 && debug.Split.UnitBytes() > 0 {
		dwarf = debug.Split.DWARF(in.name, debug.Target)
		dwarf.Skeletons = map[uint64]*dwarfread.Skeleton{}
	}
	if link := debug.Supplement; link != nil && link.Name != "" {
		supplement, err := r.findSupplement(link, r.debugPath)
		if err != nil {
			return nil, err
		}
		dwarf.Supplement = supplement.Sections.DWARF(in.name, debug.Target)
	}
	dwarf.Wanted = r.wantedNames()
	if dwarf.Supplement != nil {
		dwarf.Supplement.Wanted = dwarf.Wanted
	}
	dwarf.Linked = debug.Linked && dwarf.Skeletons == nil
	dwarf.UniqueStrings = r.isOnly(in) && debug.Format == "ELF" && debug.Linked
	measuresCode := r.Provenance && r.Only == nil && dwarf.Linked && debug.Map != nil
	if measuresCode {
		dwarf.RangeSection = debug.DebugSection
	}
	scanner := r.builderFor(debug.Target).scanner
	r.advance(0, dwarf.Info.Len()+dwarf.Types.Len())
	summary, err := scanner.Scan(dwarf)
	if err != nil {
		err = damaged(summary, err)
	}
	units, statics := summary.Units, summary.Statics
	if len(summary.Skeletons) > 0 {
		split := splitReader{dwarfReader: r, scanner: scanner}
		err = errors.Join(err, split.readUnits(summary.Skeletons))
		units = append(units, split.units...)
		statics = append(statics, split.statics...)
	}
	if len(units) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%w of its own: it holds what dwz moved out of other files; give one of those", ErrNoDebugInfo))
	}
	file := in.file(describe(r.file.Format, summary.Versions))
	if r.debugPath != in.path {
		file.DebugFile = prose.Printable(r.debugPath)
	}
	file.Linked, file.HasStatics = dwarf.Linked, r.Statics
	if measuresCode {
		file.Code = measureCode(debug, summary.Code)
	}
	found := model.Harvest{Statics: keptByLinker(statics, debug)}
	return []part{{target: debug.Target, file: file, units: units, tables: r.vtables(debug, units), found: found}}, err
}

// wantedNames returns nil for all. A PE file may export a name with marks that DWARF lacks.
func (b *binary) wantedNames() map[string]bool {
	if !b.OnlyExported || b.file.Target.Windows() {
		return nil
	}
	names := make(map[string]bool, len(b.exports))
	for _, s := range b.exports {
		names[s.Name] = true
		for _, alias := range s.Aliases {
			names[alias] = true
		}
	}
	return names
}

// keptByLinker leaves out the statics that were discarded, and gives the others their section.
func keptByLinker(statics []*model.Static, file *object.File) []*model.Static {
	if len(statics) == 0 || file.Map == nil {
		return statics
	}
	linkMap := sync.OnceValue(file.Map)
	return slices.DeleteFunc(statics, func(s *model.Static) bool { return s.Linked && !linkMap().Place(s) })
}

func damaged(summary dwarfread.Summary, err error) error {
	if errors.Is(err, mapped.ErrFileChanged) || errors.Is(err, mapped.ErrZeroFilled) || errors.Is(err, dwarfread.ErrVersion6) {
		return err
	}
	lost := "part of its debug info is"
	if summary.LostUnits == 1 {
		lost = "1 unit is"
	} else if summary.LostUnits > 1 {
		lost = strconv.Itoa(summary.LostUnits) + " units are"
	}
	return fmt.Errorf("%s damaged and left out (%w); copy or build it again", lost, err)
}

func describe(format string, versions []int) string {
	var numbers []string
	for _, version := range versions {
		numbers = append(numbers, strconv.Itoa(version))
	}
	return format + ", DWARF " + strings.Join(numbers, "+")
}

// vtables reads the binary's vtables, by the symbols of its debug file.
func (b *binary) vtables(debug *object.File, units []*model.Unit) []vtable.Table {
	if !slices.ContainsFunc(units, func(u *model.Unit) bool { return u.Language == model.CPlusPlus }) {
		return nil
	}
	image := object.Image{Symbols: debug.Image.Symbols, Memory: b.file.Image.Memory}
	return vtable.Extract(b.in.name, image, b.file.Target.Pointer)
}
