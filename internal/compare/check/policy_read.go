package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// table is a TOML table whose values are yet to be read. Reading them one by
// one lets an error name the right line, which the library keeps only for the
// last of an array's tables.
type table map[string]toml.Primitive

// field reads the value of one key.
type field struct {
	expected string // ends the sentence "size must be ..."
	read     func(*toml.MetaData, toml.Primitive) error
}

func into[T any](place *T, expected string) field {
	return field{expected, func(meta *toml.MetaData, value toml.Primitive) error { return meta.PrimitiveDecode(value, place) }}
}

const (
	aString     = "one string, in quotes"
	aNumber     = "a whole number, without quotes"
	aBoolean    = "true or false, without quotes"
	someABIs    = `a list such as ["x86_64-linux", "arm-none"]`
	aTable      = "a table of members, each once and with a whole number from 0, such as { tag = 0, len = 2 }"
	someMembers = `a list of members such as ["head", "tail"]`
	someTypes   = `a table of members, each once and with a type in quotes, such as { tag = "uint8_t" }`
)

func (r *TypeRule) fields() map[string]field {
	return map[string]field{
		"match": into(&r.Match, aString), "declared_in": into(&r.DeclaredIn, aString),
		"pack": into(&r.Pack, aNumber), "size": into(&r.Size, aNumber), "max_size": into(&r.MaxSize, aNumber),
		"no_padding": into(&r.NoPadding, aBoolean), "max_padding": into(&r.MaxPadding, aNumber),
		"no_vptr": into(&r.NoVPtr, aBoolean), "same_on": into(&r.SameOn, someABIs),
		"same_cache_line": into(&r.SameLine, someMembers), "separate_cache_lines": into(&r.OtherLines, someMembers),
		"cache_line": into(&r.CacheLine, aNumber), "starts_cache_line": into(&r.LineAligned, aBoolean),
		"offsets": into(&r.Offsets, aTable), "bit_offsets": into(&r.BitOffsets, aTable),
		"types": into(&r.Types, someTypes), "widths": into(&r.Widths, aTable), "bit_widths": into(&r.BitWidths, aTable),
	}
}

func (i *Ignore) fields() map[string]field {
	return map[string]field{"rule": into(&i.Rule, aString), "type": into(&i.Type, aString), "reason": into(&i.Reason, aString)}
}

// UnmarshalTOML reads a table of members. To TOML, a path without quotes, such
// as peer.port, is a table within it.
func (m *Members[T]) UnmarshalTOML(value any) error {
	*m = Members[T]{}
	return m.addAll("", value)
}

var errNoMembers = errors.New("not a table of members")

func (m Members[T]) addAll(prefix string, value any) error {
	members, isTable := value.(map[string]any)
	if !isTable {
		return errNoMembers
	}
	for name, member := range members {
		_, repeated := m[prefix+name]
		if value, ok := memberValue[T](member); ok && !repeated {
			m[prefix+name] = value
		} else if err := m.addAll(prefix+name+".", member); err != nil {
			return err
		}
	}
	return nil
}

func memberValue[T model.Bytes | model.Bits | string](decoded any) (value T, ok bool) {
	number, ok := decoded.(int64)
	switch into := any(&value).(type) {
	case *model.Bytes:
		*into = model.Bytes(number)
	case *model.Bits:
		*into = model.Bits(number)
	case *string:
		*into, _ = decoded.(string)
		return value, strings.TrimSpace(*into) != ""
	}
	return value, ok && number >= 0 && number <= int64(model.MaxSize)
}

type policyReader struct {
	path  string
	lines []string
	meta  toml.MetaData
}

// ParsePolicy reads a policy file. Anything in it that is not understood is an error.
func ParsePolicy(path, contents string) (*Policy, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), contents)
	if err != nil {
		return nil, errorAt(model.Site{File: path}, err)
	}
	var top table
	meta, err := toml.Decode(text, &top)
	if err != nil {
		syntax, _ := errors.AsType[toml.ParseError](err)
		return nil, errorAt(model.Site{File: path, Line: syntax.Position.Line}, errors.New(cmp.Or(syntax.Message, err.Error())))
	}
	r := policyReader{path, strings.Split(text, "\n"), meta}
	var types, ignores, accepts []table
	sections := map[string]field{
		"type": into(&types, "written as [[type]]"), "ignore": into(&ignores, "written as [[ignore]]"), "accept": into(&accepts, "written as [[accept]]"),
	}
	if err := r.readTable(top, sections, model.Site{File: path}); err != nil {
		return nil, err
	}
	// What a failed run of --init leaves behind must not pass for a policy.
	if len(types)+len(ignores)+len(accepts) == 0 {
		return nil, fmt.Errorf("%s: it has no [[type]] and no [[ignore]]; add one, or remove the file", path)
	}
	p := &Policy{Types: make([]TypeRule, len(types)), Ignores: make([]Ignore, len(ignores))}
	for i, site := range r.headings("type", len(types)) {
		p.Types[i].site = site
		if err := r.readEntry(types[i], p.Types[i].fields(), p.Types[i].prepare, site); err != nil {
			return nil, err
		}
	}
	for i, site := range r.headings("ignore", len(ignores)) {
		p.Ignores[i].site = site
		if err := r.readEntry(ignores[i], p.Ignores[i].fields(), p.Ignores[i].validate, site); err != nil {
			return nil, err
		}
	}
	p.Acceptances = make([]diff.Acceptance, len(accepts))
	for i, site := range r.headings("accept", len(accepts)) {
		if err := r.readAcceptance(accepts[i], &p.Acceptances[i], site); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// readEntry reads one table of an array, and then validates it as a whole.
func (r *policyReader) readEntry(values table, fields map[string]field, validate func() error, heading model.Site) error {
	if err := r.readTable(values, fields, heading); err != nil {
		return err
	}
	if err := validate(); err != nil {
		return errorAt(heading, err)
	}
	return nil
}

// readAcceptance reads a table that only diff and compat use.
func (r *policyReader) readAcceptance(values table, a *diff.Acceptance, heading model.Site) error {
	validate := func() error {
		if strings.TrimSpace(a.Name) == "" || strings.TrimSpace(a.Reason) == "" {
			return errors.New("an [[accept]] needs a name and a reason")
		}
		return nil
	}
	return r.readEntry(values, map[string]field{"name": into(&a.Name, aString), "reason": into(&a.Reason, aString)}, validate, heading)
}

func errorAt(site model.Site, err error) error {
	return fmt.Errorf("%v: %s", site, prose.Printable(err.Error()))
}

func (r *policyReader) readTable(values table, fields map[string]field, heading model.Site) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var problem error
		if f, known := fields[key]; !known {
			problem = unknown("key", key, slices.Sorted(maps.Keys(fields)))
		} else if f.read(&r.meta, values[key]) != nil {
			problem = fmt.Errorf("%s must be %s", key, f.expected)
		}
		if problem != nil {
			spelled := `(^|[\s\[{,.])["']?` + regexp.QuoteMeta(strings.ToValidUTF8(key, "")) + `["']?\s*[=\].]`
			return errorAt(r.find(regexp.MustCompile(spelled), heading), problem)
		}
	}
	return nil
}

// headings returns where the tables of an array start.
func (r *policyReader) headings(name string, count int) []model.Site {
	pattern := regexp.MustCompile(`^\s*\[\[\s*["']?` + name + `["']?\s*\]\]`)
	sites, last := make([]model.Site, count), model.Site{File: r.path}
	for i := range sites {
		last = r.find(pattern, last)
		sites[i] = last
	}
	return sites
}

// find returns the first line after a site that has a pattern outside its
// comment, or else that site.
func (r *policyReader) find(pattern *regexp.Regexp, after model.Site) model.Site {
	for i := after.Line; i < len(r.lines); i++ {
		if code, _, _ := strings.Cut(r.lines[i], "#"); pattern.MatchString(code) {
			return model.Site{File: r.path, Line: i + 1}
		}
	}
	return after
}

// unknown offers the likely spelling of a word or, if none is near, all choices.
func unknown(noun, word string, known []string) error {
	distance := func(other string) int { return levenshtein.ComputeDistance(strings.ToLower(word), other) }
	if near := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) }); distance(near) <= max(2, len(near)/3) {
		return fmt.Errorf("unknown %s %q; did you mean %q?", noun, word, near)
	}
	return fmt.Errorf("unknown %s %q; here it must be %s", noun, word, prose.Join(known, "or"))
}
