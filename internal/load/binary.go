package load

import (
	"errors"
	"fmt"

	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/model"
)

// binary is one executable, library or object while it is being read, with the
// files that hold its debug info.
type binary struct {
	*loader
	in      input
	file    *object.File
	exports []model.Symbol
	opened  []*mapped.File
}

func (l *loader) readBinary(in input, data []byte) error {
	if l.wanted.lacksInput(in.name) {
		return nil
	}
	file, err := parserFor(data)(data)
	if err != nil {
		return err
	}
	// An object of any format ends in a table.
	if (!file.Linked || in.inNamedArchive) && mapped.IsZeroFilled(data) {
		return mapped.ErrZeroFilled
	}
	return l.readParsed(in, file)
}

func (l *loader) readParsed(in input, file *object.File) error {
	in.executable = file.Executable
	b := &binary{loader: l, in: in, file: file}
	defer b.close()
	defer file.Release()
	r, err := b.reader()
	if errors.Is(err, errLinked) && in.found && file.Format == "PE" && !file.Map().HasCode() {
		return fmt.Errorf("%w: it holds only resources or forwarded exports", ErrNotBinary)
	}
	if err != nil {
		return err
	}
	// Among the units of one input, what it exports decides nothing.
	if l.Symbols && len(l.wanted) != 1 {
		b.exports = file.Exports(in.name)
	}
	return l.take(in, r, b.exports)
}

// reader finds the binary's debug info, in it or beside it.
func (b *binary) reader() (reader, error) {
	switch file := b.file; {
	case file.Sections.UnitBytes() > 0:
		return dwarfReader{b, file, b.in.path}, nil
	case file.Split.UnitBytes() > 0 && b.in.found:
		return nil, fmt.Errorf("%w: it is read with the binary that it was split from", ErrNotBinary)
	case file.Split.UnitBytes() > 0:
		return dwarfReader{b, file, b.in.path}, nil
	case len(file.CodeView.Types) > 0:
		return b.objectCodeView()
	case file.PDB != nil && file.DebugLink == nil && file.PDB.Name != "":
		return b.linkedPDB(file.PDB)
	case file.DebugElsewhere != "":
		return nil, fmt.Errorf("%w; give its debug file, %s", b.noDebugInfo(), file.DebugElsewhere)
	}
	debug, path, err := b.findDebugFile()
	if err != nil && len(b.file.BTF.Types) > 0 {
		return btfReader{b.loader, b.file.BTF, "ELF, BTF", b.file.Target}, nil
	}
	return dwarfReader{b, debug, path}, err
}

func (b *binary) noDebugInfo() error {
	if b.file.Linked {
		return errLinked
	}
	return ErrNoDebugInfo
}

func (b *binary) close() {
	for _, m := range b.opened {
		m.Close()
	}
}
