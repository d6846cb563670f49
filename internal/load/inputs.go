package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// input is a file, or a member of one.
type input struct {
	name  string // for the user: "libfoo.a(bar.o)"
	path  string // of the file on disk
	found bool   // in a folder or an archive, not named by the user
	depth int    // of containers around it

	archive, member string // the two parts of the name, if it is in an archive
	inNamedArchive  bool
	executable      bool
	command         string // that compiled it, if it is a source
	external        bool   // reached through a thin archive
}

func (in input) file(format string) model.File {
	return model.File{Path: in.name, Archive: in.archive, Member: in.member, Format: format, Command: in.command, Executable: in.executable}
}

// listInputs walks the folders among paths. A file that links make appear
// twice is listed once.
func (l *loader) listInputs(paths []string) (inputs []input) {
	seen := map[string]bool{}
	add := func(in input) {
		if real := realPath(in.path); !seen[real] {
			seen[real], inputs = true, append(inputs, in)
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(input{name: prose.Printable(root), path: root})
			continue
		}
		var links []input
		// The callback returns no error. The separator follows a root that is a link.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			switch in := (input{name: prose.Printable(path), path: path, found: true}); {
			case err != nil:
				l.settle(in, mapped.WithoutPath(err))
			case entry.Type().IsRegular():
				add(in)
			case !entry.IsDir():
				links = append(links, in)
			}
			return nil
		})
		for _, in := range links {
			if info, err := os.Stat(in.path); err == nil && info.Mode().IsRegular() {
				add(in)
			}
		}
	}
	return inputs
}

// realPath returns an absolute path with no links in it, as far as it exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func (l *loader) readPath(in input) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	file, err := mapped.Open(in.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return mapped.Guard(func() error {
		err := l.readContents(in, file.Data)
		// A folder may hold reports and snapshots from earlier runs, which are no inputs.
		if !errors.Is(err, ErrNotBinary) || openerFor(file.Data) != nil && !snapshot.Is(file.Data) {
			l.noteOpened(in.path)
		}
		return err
	})
}
