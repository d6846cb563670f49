package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/structlens/structlens/internal/load/btf"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/model"
)

// runningKernel is where Linux shows its own BTF.
const runningKernel = "/sys/kernel/btf/vmlinux"

// btfReader reads BTF that stands alone, or that of an ELF file without DWARF.
type btfReader struct {
	*loader
	object.BTF
	format string
	target *model.Target // nil if no header names it
}

func (l *loader) readLoneBTF(in input, data []byte) error {
	return l.take(in, btfReader{loader: l, BTF: object.BTF{Types: data}, format: "BTF"}, nil)
}

func (r btfReader) read(_ context.Context, in input) ([]part, error) {
	table, err := r.table(in)
	if err != nil {
		return nil, err
	}
	target := cmp.Or(r.Target, r.target)
	if target == nil {
		target = table.Machine()
	}
	unit := btf.NewUnit(in.name)
	found, err := table.Read(btf.Options{Target: target, Unit: unit, Symbols: r.Symbols})
	if err != nil {
		return nil, err
	}
	return []part{{target: target, file: in.file(r.format), units: []*model.Unit{unit}, found: found}}, nil
}

func (r btfReader) table(in input) (*btf.Table, error) {
	section, err := btf.Open(r.Types)
	switch {
	case err != nil:
		return nil, err
	case section.IsSplit:
		return r.overBase(section, in)
	default:
		return btf.Parse(r.Types, r.Symbols)
	}
}

// overBase finds the BTF that a module's continues.
func (r btfReader) overBase(split btf.Section, in input) (*btf.Table, error) {
	if len(r.Base) > 0 {
		base, err := btf.Parse(r.Base, true)
		if err != nil {
			return nil, err
		}
		return split.Over(base)
	}
	var tried search
	for _, path := range r.basePlaces(in) {
		base, err := r.baseAt(path)
		if err == nil {
			base, err = split.Over(base)
		}
		if err == nil {
			return base, nil
		}
		tried.note(path, err)
	}
	return nil, fmt.Errorf("its BTF continues that of a kernel; give the kernel's vmlinux, or its BTF, with --btf-base%s", tried.places())
}

func (l *loader) basePlaces(in input) []string {
	if l.BTFBase != "" {
		return []string{l.BTFBase}
	}
	paths := []string{besides(in.path, "vmlinux")}
	for _, dir := range l.DebugDirs {
		paths = append(paths, filepath.Join(dir, "vmlinux"))
	}
	if paths[0] == runningKernel {
		return paths
	}
	return append(paths, runningKernel)
}

// baseAt reads a base once, however many modules ask for it.
func (l *loader) baseAt(path string) (*btf.Table, error) {
	read, _ := l.bases.LoadOrStore(path, sync.OnceValues(func() (table *btf.Table, err error) {
		file, err := mapped.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		l.noteOpened(path)
		err = mapped.Guard(func() error {
			return offer(file.Data, func(data []byte) (err error) {
				table, err = parseBase(data)
				return err
			})
		})
		return table, err
	}))
	return read.(func() (*btf.Table, error))()
}

func parseBase(data []byte) (*btf.Table, error) {
	if parse := parserFor(data); parse != nil {
		file, err := parse(data)
		if err != nil {
			return nil, err
		}
		data = file.BTF.Types
	}
	if !btf.Is(data) {
		return nil, errors.New("it holds no BTF")
	}
	return btf.Parse(data, true) // a module may lead to any of its types
}
