package check

import (
	"bytes"
	"crypto/md5" //nolint:gosec // DWARF 5 records this checksum
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/model"
)

// declaration is a record at its place in a source file.
type declaration struct {
	*model.Record
	auditor *compare.Auditor
	site    model.Site
}

// matchFile tells whether a file is the one that some declarations were compiled
// from: by checksum or, without one, by what is on their lines.
func matchFile(f *source.File, raw, text []byte, declarations []declaration) source.Match {
	var lines []string
	checked := map[string]bool{}
	for _, d := range declarations {
		if sum := d.site.MD5; sum != "" && sum != string(make([]byte, md5.Size)) {
			if !checked[sum] && !hasChecksum(raw, text, sum) {
				return source.Changed
			}
			checked[sum] = true
			continue
		}
		if lines == nil {
			lines = strings.Split(string(text), "\n")
		}
		if d.site.Line > len(lines) || d.site.Line > 0 && !isDeclaredOn(f, lines[d.site.Line-1], d) {
			return source.Differs
		}
	}
	return source.Matches
}

// hasChecksum allows for other line ends, as one commit has in checkouts on two systems.
func hasChecksum(raw, text []byte, sum string) bool {
	has := func(contents []byte) bool { return md5.Sum(contents) == [md5.Size]byte([]byte(sum)) } //nolint:gosec // see the import
	return len(sum) != md5.Size || has(raw) || has(text) || has(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
}

func isDeclaredOn(f *source.File, line string, d declaration) bool {
	name := model.BareName(d.Name)
	class := f.ClassAt(d.site.Line, name)
	switch {
	case class != nil && (class.Name == name || class.Name == "" || d.Anonymous || d.NamedByTypedef), strings.Contains(line, name):
		return true
	case class != nil:
		// A macro may have renamed the tag, unless the class has only moved.
		return !slices.ContainsFunc(f.Classes, func(other *source.Class) bool { return other.Name == name })
	case strings.HasPrefix(strings.TrimSpace(line), "#"):
		return false
	default:
		// A macro may declare anything, and a lambda is a class too.
		isMacro := func(word string) bool {
			return len(word) > 3 && word == strings.ToUpper(word) && word != strings.ToLower(word)
		}
		return strings.ContainsAny(line, "([") || d.Anonymous && d.Local || slices.ContainsFunc(strings.Fields(line), isMacro)
	}
}

// isInstantiation reports whether a site is not the definition of a record's
// template. Clang gives the line of an explicit instantiation, whose packing
// does not count.
func isInstantiation(r *model.Record, found *source.Class) bool {
	return strings.Contains(model.Unqualified(r.Name), "<") && (found == nil || found.Name != model.BareName(r.Name))
}
