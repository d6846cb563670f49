package compdb

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Setup is what a command line says about includes, macros and packing.
type Setup struct {
	// Quoted is searched for "name" only, and then Angled for that and for <name>.
	Quoted, Angled []string
	Forced         []string // as they are named
	Macros         []string // lines of #define and #undef
	Packing        Packing
	Output         string
}

// Packing is an option that packs every type, such as -fpack-struct=2 or /Zp2.
type Packing struct {
	Flag  string // empty if there is none
	Value model.Bytes
}

// Setup reads the command's options.
func (c *Command) Setup() (s Setup) {
	values := map[meaning][]string{}
	pathPrefix := ""
	for _, o := range c.options() {
		switch o.meaning {
		case prefix:
			pathPrefix = o.value
		case prefixedUserFolder:
			values[userFolder] = append(values[userFolder], pathPrefix+o.value)
		case prefixedLastFolder:
			values[lastFolder] = append(values[lastFolder], pathPrefix+o.value)
		case splitFolders:
			values[quoteFolder], values[userFolder] = append(values[quoteFolder], values[userFolder]...), nil
		case define:
			s.Macros = append(s.Macros, c.definition(o.value))
		case undefine:
			s.Macros = append(s.Macros, "#undef "+o.value)
		case pack:
			n, _ := strconv.Atoi(o.value) // without a number it packs to 1
			s.Packing = Packing{o.arguments[0].text, model.Bytes(max(n, 1))}
		case noPack:
			s.Packing = Packing{}
		case output:
			s.Output = Resolve(c.Dir, o.value)
		default:
			values[o.meaning] = append(values[o.meaning], model.WithSlashes(o.value))
		}
	}
	s.Quoted, s.Angled = c.searchPath(values)
	s.Forced = slices.Concat(headersOfPrecompiled(values), values[forced])
	return s
}

func (c *Command) definition(text string) string {
	separators := "="
	if c.Microsoft {
		separators = "=#"
	}
	text, _, _ = strings.Cut(text, "\n")
	at := strings.IndexAny(text, separators)
	if at < 0 {
		return "#define " + text + " 1"
	}
	return "#define " + text[:at] + " " + text[at+1:]
}

func (c *Command) searchPath(values map[meaning][]string) (quoted, angled []string) {
	root := ""
	for _, value := range values[sysroot] {
		root = Resolve(c.Dir, value)
	}
	folders := func(m meaning) (paths []string) {
		for _, name := range values[m] {
			for _, mark := range []string{"=", "$SYSROOT"} {
				if rest, ok := strings.CutPrefix(name, mark); ok {
					name = path.Join(cmp.Or(root, "/"), rest)
				}
			}
			paths = append(paths, Resolve(c.Dir, name))
		}
		return paths
	}
	system := folders(systemFolder)
	if root != "" {
		system = append(system, path.Join(root, "usr/local/include"), path.Join(root, "usr/include"))
	}
	// A folder keeps its first place. One that is given both ways is a system folder.
	system = append(system, folders(lastFolder)...)
	user := slices.DeleteFunc(folders(userFolder), func(folder string) bool { return slices.Contains(system, folder) })
	return folders(quoteFolder), lists.Distinct(append(user, system...))
}

// headersOfPrecompiled returns the header that each -include-pch is named after, unless
// the command includes one of that name as well.
func headersOfPrecompiled(values map[meaning][]string) (headers []string) {
	for _, name := range values[precompiled] {
		header := strings.TrimSuffix(name, path.Ext(name))
		if path.Ext(header) == "" {
			header += ".h"
		}
		stem, _, _ := strings.Cut(path.Base(header), ".")
		isSame := func(other string) bool { return strings.HasPrefix(path.Base(other), stem+".") }
		if !slices.ContainsFunc(values[forced], isSame) {
			headers = append(headers, header)
		}
	}
	return headers
}
