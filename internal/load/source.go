package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// mayCompile reports whether an input is a source that the user has named, and the
// caller has asked for such to be compiled.
func (l *loader) mayCompile(in input) bool {
	return l.Compile && !in.found && in.depth == 0 && compile.IsSource(in.path)
}

func (l *loader) readSource(in input, contents []byte) error {
	if l.wanted.lacksInput(in.name) {
		return nil
	}
	object, err := compile.Source(l.ctx, in.path, contents, compile.Options{Flags: l.CompilerFlags, Target: l.Target})
	if err != nil {
		return err
	}
	parse := parserFor(object.Data)
	if parse == nil {
		return fmt.Errorf("`%s` wrote an object that structlens does not read", object.Command)
	}
	file, err := parse(object.Data)
	if err != nil {
		return err
	}
	if wanted := l.Target; wanted != nil && (file.Target.BigEndian != wanted.BigEndian || file.Target.Pointer != wanted.Pointer) {
		return fmt.Errorf("`%s` compiled it for %s, not for %s", object.Command, file.Target.Name, wanted.Name)
	}
	in.command = object.Command
	if l.MeasureAlignments && l.alone {
		l.toMeasure = object
	}
	// A source that declares nothing has no debug info.
	if err := l.readParsed(in, file); !errors.Is(err, ErrNoDebugInfo) {
		return err
	}
	l.builderFor(file.Target).add(part{file: in.file(file.Format)})
	return nil
}

// sourceOf returns what a program keeps of a part that was compiled.
func sourceOf(compiled part) model.Source {
	for _, u := range compiled.units {
		if u.Name != "" {
			return model.Source{File: compiled.file, Main: model.SiteOf(u.Name, u.Dir).Path()}
		}
	}
	dir, _ := os.Getwd() // without it, no type is taken for the source's own
	return model.Source{File: compiled.file, Main: model.SiteOf(filepath.ToSlash(compiled.file.Path), prose.PrintablePath([]byte(dir))).Path()}
}
