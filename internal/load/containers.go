package load

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/structlens/structlens/internal/load/btf"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/internal/pdbread"
	"github.com/structlens/structlens/internal/prose"
)

// maxContainerDepth allows for a compressed universal archive.
const maxContainerDepth = 3

// opener finds the debug info in an input of one format, and has it read.
type opener func(l *loader, in input, data []byte) error

// openerFor tells a file's format by its first bytes. It returns nil for a
// file that is no binary and holds none.
func openerFor(data []byte) opener {
	switch {
	case parserFor(data) != nil:
		return (*loader).readBinary
	case pdbread.IsPDB(data):
		return (*loader).readLonePDB
	case btf.Is(data):
		return (*loader).readLoneBTF
	case snapshot.Is(data):
		return (*loader).readSnapshot
	case object.IsArchive(data):
		return (*loader).readArchive
	case object.IsFat(data):
		return (*loader).readFat
	case object.IsWasmComponent(data):
		return (*loader).readComponent
	case wrapperFor(data) != nil:
		return (*loader).readWrapped
	default:
		return nil
	}
}

func parserFor(data []byte) func([]byte) (*object.File, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return object.ParseELF
	case object.IsMachO(data):
		return object.ParseMachO
	case object.IsWasm(data):
		return object.ParseWasm
	case object.IsCOFF(data) && !object.IsARM64EC(data):
		return object.ParseCOFF
	default:
		return nil
	}
}

func (l *loader) readContents(in input, data []byte) error {
	open := openerFor(data)
	switch {
	case l.ctx.Err() != nil:
		return l.ctx.Err()
	case open == nil && l.mayCompile(in):
		return l.readSource(in, data)
	case open == nil:
		return describeOther(in.name, data)
	case in.depth >= maxContainerDepth && parserFor(data) == nil:
		return fmt.Errorf("archives and compression nest deeper than the limit of %d", maxContainerDepth)
	default:
		return open(l, in, data)
	}
}

// readSnapshot passes over one that is merely found: in a build folder it is a
// baseline, not a product.
func (l *loader) readSnapshot(in input, data []byte) error {
	if in.found {
		return ErrNotBinary
	}
	return l.take(in, snapshotReader{data}, nil)
}

func (l *loader) readArchive(in input, data []byte) error {
	// Archivers flatten those. One that named itself would multiply the work at each level.
	if in.external && object.IsThinArchive(data) {
		return errors.New("it is a thin archive within a thin archive")
	}
	members, err := object.ArchiveMembers(data)
	inputs := memberInputs(in, members)
	parallel.For(len(members), 1, func(i int) { l.settle(inputs[i], l.readMember(inputs[i], members[i])) })
	return err
}

// readComponent passes over the modules without debug info, as every component has some:
// the adapters that its tools have added.
func (l *loader) readComponent(in input, data []byte) error {
	members, err := object.WasmParts(data)
	if err != nil {
		return err
	}
	outcome := errLinked
	for i, member := range memberInputs(in, members) {
		if err := l.readContents(member, members[i].Data); !errors.Is(err, ErrNoDebugInfo) {
			l.settle(member, err)
			outcome = nil
		}
	}
	return outcome
}

func (l *loader) readFat(in input, data []byte) error {
	members, err := object.FatSlices(data)
	for _, m := range members {
		slice := in
		slice.depth++
		err := l.readContents(slice, m.Data)
		if err != nil && m.Name != "" {
			err = fmt.Errorf("for %s: %w", m.Name, err)
		}
		l.settle(slice, err)
	}
	return err
}

func memberInputs(archive input, members []object.Member) (inputs []input) {
	repeats := map[string]int{}
	for _, m := range members {
		in := input{
			name: archive.name + "(" + prose.Printable(m.Name) + ")", path: archive.path, found: true, depth: archive.depth + 1,
			archive: archive.name, member: prose.Printable(m.Name), inNamedArchive: !archive.found || archive.inNamedArchive, external: archive.external,
		}
		repeats[m.Name]++
		if repeats[m.Name] > 1 {
			in.name += fmt.Sprintf("#%d", repeats[m.Name])
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func (l *loader) readMember(in input, m object.Member) error {
	if !m.External {
		return mapped.Guard(func() error { return l.readContents(in, m.Data) })
	}
	in.path, in.external = besides(in.path, m.Name), true
	return l.readPath(in)
}

// besides resolves a path that a file records, relative to that file's folder.
func besides(file, recorded string) string {
	if filepath.IsAbs(recorded) {
		return recorded
	}
	return filepath.Join(filepath.Dir(file), recorded)
}
