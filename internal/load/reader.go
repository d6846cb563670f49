package load

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/link"
	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/load/vtable"
	"github.com/structlens/structlens/model"
)

// reader is debug info of one format that has been found. A further format needs one
// of these, and a line in openerFor or binary.reader to recognise it.
type reader interface {
	// read returns one part for each ABI. If some of the debug info is damaged, it may
	// return the rest beside the error.
	read(ctx context.Context, in input) ([]part, error)
}

// part is what one input adds to the program of one ABI.
type part struct {
	target  *model.Target
	file    model.File
	units   []*model.Unit
	exports []model.Symbol
	tables  []vtable.Table
	// found leaves out the types that are in the program's DWARF scanner.
	found model.Harvest
}

// take adds what a reader finds, and what its binary exports, to the programs.
func (l *loader) take(in input, r reader, exports []model.Symbol) error {
	parts, err := r.read(l.ctx, in)
	for _, p := range parts {
		p.exports = append(p.exports, exports...)
		l.builderFor(p.target).add(p)
	}
	return err
}

type snapshotReader struct{ text []byte }

func (r snapshotReader) read(_ context.Context, in input) (parts []part, err error) {
	sections, err := snapshot.Read(in.name, r.text)
	for _, s := range sections {
		file := in.file("snapshot")
		file.Snapshot, file.LayoutsOnly = true, s.Version == 1
		parts = append(parts, part{target: s.Target, file: file, units: s.Units, exports: s.Exports, found: s.Harvest})
	}
	return parts, err
}

// builder gathers the inputs of one ABI.
type builder struct {
	scanner *dwarfread.Scanner
	copies  link.Copies
	detects bool // the target was not given

	mutex   sync.Mutex
	program *model.Program
	found   model.Harvest
	tables  []vtable.Table
}

func (l *loader) builderFor(detected *model.Target) *builder {
	target := cmp.Or(l.Target, detected)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	name := target.Rules().Name
	if l.programs[name] == nil {
		options := dwarfread.Options{Target: target, Symbols: l.Symbols, Statics: l.Statics, Progress: func(bytes int64) { l.advance(bytes, 0) }}
		if l.wanted != nil {
			options.Skip = l.wanted.lacksUnit
		}
		l.programs[name] = &builder{program: &model.Program{Target: target}, scanner: dwarfread.NewScanner(l.ctx, options), detects: l.Target == nil}
	}
	return l.programs[name]
}

func (b *builder) add(added part) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	p := b.program
	if b.detects && added.target != p.Target { // they share their rules, and one shows a system
		p.Target = p.Target.Rules()
	}
	p.Files = append(p.Files, added.file)
	p.Units = append(p.Units, added.units...)
	p.Exports = append(p.Exports, added.exports...)
	if added.file.Command != "" {
		p.Sources = append(p.Sources, sourceOf(added))
	}
	b.tables = append(b.tables, added.tables...)
	b.found.Add(added.found)
}

func (b *builder) finish(scanned func()) (*model.Program, error) {
	p := b.program
	if len(p.Files) == 0 {
		return p, nil
	}
	slices.SortStableFunc(p.Files, func(a, b model.File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(p.Sources, func(a, b model.Source) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(p.Units, model.CompareUnits)
	slices.SortFunc(p.Exports, func(a, b model.Symbol) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Version, b.Version), strings.Compare(a.Library.Path, b.Library.Path))
	})
	b.scanner.EndScans()
	if scanned != nil {
		scanned()
	}
	b.found.Add(b.scanner.Finish())
	if err := link.Program(p, b.found); err != nil {
		return p, err
	}
	vtable.Apply(b.tables, p.Records, p.Target.Pointer)
	return p, nil
}
