// Package snapshot writes programs as text that can be committed, and reads
// them back. docs/snapshots.md describes the format.
//
// It is laid out for review and for merging. Offsets and line numbers count from what
// comes before, so that a change to one member touches few lines. Each block has its
// own checksum, and what a record needs follows it, so that changes to two records
// touch different places.
package snapshot

import (
	"errors"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// newestVersion is the format that Write produces. Read opens it and all before it.
const newestVersion = 2

const signature = "structlens snapshot"

// textOf follows a byte order mark, such as an editor or PowerShell writes.
func textOf(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // it mends what it cannot decode
	return text
}

// Is reports whether data starts like a snapshot of any version.
func Is(data []byte) bool {
	const enough = 64 // for the signature in UTF-16
	return strings.HasPrefix(textOf(data[:min(len(data), enough)]), signature)
}

var (
	scalarWords = []string{
		model.FixedInt: "integer", model.Bool: "bool", model.Char: "char", model.Short: "short", model.Int: "int", model.Long: "long",
		model.LongLong: "long-long", model.WChar: "wchar", model.BitInt: "bit-int", model.FixedFloat: "real", model.Float: "float",
		model.Double: "double", model.LongDouble: "long-double",
	}
	// specialWords are in the order of the bits of model.Special.
	specialWords = []string{
		"constructor", "defaulted-constructor", "explicit-constructor", "destructor", "defaulted-destructor", "copy-assignment",
		"defaulted-copy-assignment", "move-assignment", "defaulted-move-assignment", "member-initializer", "default-or-copy-constructor",
		"copy-or-move-constructor",
	}
	signWords   = []string{model.UnknownSign: "integer", model.Signed: "signed", model.Unsigned: "unsigned"}
	formatWords = []string{
		model.UnknownFormat: "real", model.IEEE: "ieee", model.X87: "x87", model.DoubleDouble: "double-double", model.BFloat: "bfloat", model.Decimal: "decimal",
	}
	orderWords   = []string{model.UnknownOrder: "unknown", model.TargetOrder: "", model.ReversedOrder: "reversed"}
	indirections = map[model.Kind]string{model.KindPointer: "*", model.KindReference: "&", model.KindRValueReference: "&&"}
	qualifiers   = []string{"const", "volatile", "restrict", "immutable", "__packed", "shared"}
	keywords     = []string{"struct", "class", "union", "enum"}
	// reserved words are quoted where they are names.
	reserved = slices.Concat(qualifiers, keywords, []string{"", ":", "...", "record", "declared", "opaque", "void", "func", "const-func", "vector", "atomic", "member"})
)

// token is a word of a line. A quoted one is always a name.
type token struct {
	text   string
	quoted bool
}

func (t token) is(word string) bool { return !t.quoted && t.text == word }

// valueOf returns what follows "key=", if the word starts so.
func (t token) valueOf(key string) (string, bool) {
	if t.quoted || len(t.text) <= len(key) || t.text[len(key)] != '=' || t.text[:len(key)] != key {
		return "", false
	}
	return t.text[len(key)+1:], true
}

// isPlain tells the bytes that a name may have without quotes.
var isPlain = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:./~+-" {
		set[c] = true
	}
	return set
}()

// word writes a name, in quotes unless it is plain.
func word(name string) string {
	for i := range len(name) {
		if !isPlain[name[i]] {
			return quote(name)
		}
	}
	if slices.Contains(reserved, name) {
		return quote(name)
	}
	return name
}

// quote spares strconv's slow loop the names that need no escape, as a template's do not.
func quote(name string) string {
	for i := range len(name) {
		if c := name[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.Quote(name)
		}
	}
	return `"` + name + `"`
}

// isBlank covers all that the checksum passes over, which must not change a name.
func isBlank(r rune) bool { return r <= ' ' }

func tokenize(line string, tokens []token) ([]token, error) {
	for line = strings.TrimLeftFunc(line, isBlank); line != ""; line = strings.TrimLeftFunc(line, isBlank) {
		if line[0] != '"' {
			end := strings.IndexFunc(line, isBlank)
			if end < 0 {
				end = len(line)
			}
			tokens, line = append(tokens, token{text: prose.Printable(line[:end])}), line[end:]
			continue
		}
		quoted, err := strconv.QuotedPrefix(line)
		if err != nil {
			return nil, errors.New("a quoted name does not end")
		}
		text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		tokens, line = append(tokens, token{prose.Printable(text), true}), line[len(quoted):]
	}
	return tokens, nil
}

// copyMark comes between a name and the number that tells its definitions apart.
const copyMark = " #"

func label(name string, number int) string {
	if number > 1 || unlabel(name) != name {
		return name + copyMark + strconv.Itoa(number)
	}
	return name
}

// freeLabel returns the name, or if that is taken the name with a number. The number
// comes from a trait of the definition, so that a new namesake renumbers no other.
func freeLabel(name, trait string, isTaken func(label string) bool) string {
	found := label(name, 1)
	for number := 2 + int(crc32.ChecksumIEEE([]byte(trait))%1e6); isTaken(found); number++ {
		found = label(name, number)
	}
	return found
}

func unlabel(label string) string {
	if at := strings.LastIndex(label, copyMark); at >= 0 {
		if _, err := strconv.ParseUint(label[at+len(copyMark):], 10, 32); err == nil {
			return label[:at]
		}
	}
	return label
}

// nextFree returns where the member after m is expected, or Unknown.
func nextFree(kind model.RecordKind, m *model.Member, offset model.Bits) model.Bits {
	switch size := m.Type.RecordedSize(); {
	case kind == model.Union:
		return 0
	case m.BitField:
		return offset + m.Width
	case size == model.Unknown:
		return model.Unknown
	default:
		return offset + size.Bits()
	}
}
