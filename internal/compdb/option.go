package compdb

import (
	"slices"
	"strings"
)

// meaning is what an option does.
type meaning uint8

const (
	other meaning = iota
	quoteFolder
	userFolder
	systemFolder
	lastFolder
	splitFolders
	prefix
	prefixedUserFolder
	prefixedLastFolder
	sysroot
	forced
	precompiled
	define
	undefine
	pack
	noPack
	output
	// unwanted options write a file, or change what -E prints.
	unwanted
)

// form is how an option takes its value.
type form uint8

const (
	alone  form = iota // it has none
	joined             // in the same word; it may be empty
	either             // in the same word, after an = or not, or else in the next
)

type spelling struct {
	name    string
	form    form
	meaning meaning
}

// gnuOptions are those of GCC and clang. A name comes before any that it starts with.
var gnuOptions = []spelling{
	{"-iquote", either, quoteFolder}, {"-I-", alone, splitFolders}, {"-I", either, userFolder},
	{"--include-directory-after", either, lastFolder}, {"--include-directory", either, userFolder},
	{"-isystem-after", either, lastFolder}, {"-isystem", either, systemFolder}, {"-cxx-isystem", either, systemFolder},
	{"-idirafter", either, lastFolder}, {"-iprefix", either, prefix},
	{"-iwithprefixbefore", either, prefixedUserFolder}, {"-iwithprefix", either, prefixedLastFolder},
	{"-isysroot", either, sysroot}, {"--sysroot", either, sysroot},
	{"-include-pch", either, precompiled}, {"-include", either, forced}, {"--include", either, forced},
	{"-imacros", either, forced}, {"--imacros", either, forced},
	{"-D", either, define}, {"--define-macro", either, define}, {"-U", either, undefine}, {"--undefine-macro", either, undefine},
	{"-fpack-struct", joined, pack}, {"-fno-pack-struct", alone, noPack},
	{"-Xlinker", either, other}, {"-Xassembler", either, other}, {"-mllvm", either, other}, {"-objc", joined, other},
	{"-o", either, output}, {"--output", either, output},

	{"-c", alone, unwanted}, {"-S", alone, unwanted}, {"-P", alone, unwanted}, {"-dM", alone, unwanted}, {"-dN", alone, unwanted},
	{"-fsyntax-only", alone, unwanted}, {"-fdirectives-only", alone, unwanted}, {"-frewrite-includes", alone, unwanted},
	{"-MF", either, unwanted}, {"-MT", either, unwanted}, {"-MQ", either, unwanted}, {"-MJ", either, unwanted}, {"-M", joined, unwanted},
	{"--write-dependencies", alone, unwanted}, {"--write-user-dependencies", alone, unwanted},
	{"-dependency-file", either, unwanted}, {"-dependency-dot", either, unwanted}, {"-header-include-file", either, unwanted},
	{"-module-dependency-dir", either, unwanted}, {"-gen-cdb-fragment-path", either, unwanted}, {"-index-store-path", either, unwanted},
	{"--serialize-diagnostics", either, unwanted}, {"-serialize-diagnostics", either, unwanted}, {"-aux-info", either, unwanted},
	{"-save-temps", joined, unwanted}, {"--save-temps", joined, unwanted}, {"-save-stats", joined, unwanted}, {"-time", joined, unwanted},
	{"-ftime-trace", joined, unwanted}, {"-fproc-stat-report", joined, unwanted}, {"-fdump-", joined, unwanted},
	{"-fopt-info", joined, unwanted}, {"-fsave-optimization-record", joined, unwanted}, {"-foptimization-record-", joined, unwanted},
	{"-fdiagnostics-format", joined, unwanted}, {"-fdiagnostics-add-output", joined, unwanted}, {"-fdiagnostics-set-output", joined, unwanted},
	{"-fdeps-", joined, unwanted}, {"-fmodule-output", joined, unwanted}, {"-fmodules-cache-path", joined, unwanted},
	{"-fstack-usage", alone, unwanted}, {"-fcallgraph-info", joined, unwanted}, {"-ftest-coverage", alone, unwanted},
	{"--coverage", alone, unwanted}, {"-gsplit-dwarf", joined, unwanted}, {"-emit-pch", alone, unwanted}, {"-fpch-preprocess", alone, unwanted},
}

// microsoftOptions are those of cl.exe and clang-cl, which start with / or -.
var microsoftOptions = []spelling{
	{"I", either, userFolder}, {"external:I", either, systemFolder}, {"imsvc", either, systemFolder},
	{"FI", either, forced}, {"D", either, define}, {"U", either, undefine}, {"Zp", joined, pack},
	{"Fo:", either, output}, {"Fo", joined, output},

	{"c", alone, unwanted}, {"P", alone, unwanted}, {"EP", alone, unwanted}, {"Zi", alone, unwanted}, {"ZI", alone, unwanted},
	{"Fd:", either, unwanted}, {"Fe:", either, unwanted}, {"Fi:", either, unwanted}, {"Fp:", either, unwanted},
	{"Fa", joined, unwanted}, {"FA", joined, unwanted}, {"Fd", joined, unwanted}, {"Fe", joined, unwanted}, {"Fi", joined, unwanted},
	{"Fm", joined, unwanted}, {"Fp", joined, unwanted}, {"FR", joined, unwanted}, {"Fr", joined, unwanted},
	{"Yc", joined, unwanted}, {"Yu", joined, unwanted}, {"MP", joined, unwanted}, {"doc", joined, unwanted},
	{"showIncludes", joined, unwanted}, {"analyze", joined, unwanted}, {"ifcOutput", either, unwanted},
	{"sourceDependencies:directives", either, unwanted}, {"sourceDependencies", either, unwanted},
	{"scanDependencies", either, unwanted}, {"experimental:log", either, unwanted},
	{"ftime-trace", joined, unwanted}, {"gsplit-dwarf", joined, unwanted},
}

// argument is a word that the driver takes itself, or passes on to the compiler proper.
type argument struct {
	text string
	// carrier is what passes it on: -Xclang, -Xpreprocessor, -Wp, or /clang:.
	carrier string
}

// joinedCarriers have what they pass on in the same word.
var joinedCarriers = []string{"-Wp,", "/clang:", "-clang:", "-Xclang="}

func (a argument) words() []string {
	if a.carrier == "" || slices.Contains(joinedCarriers, a.carrier) {
		return []string{a.carrier + a.text}
	}
	return []string{a.carrier, a.text}
}

func (c *Command) unwrap() (arguments []argument) {
	for rest := c.Arguments; len(rest) > 0; rest = rest[1:] {
		word := rest[0]
		if (word == "-Xclang" || word == "-Xpreprocessor") && len(rest) > 1 {
			rest = rest[1:]
			arguments = append(arguments, argument{rest[0], word})
			continue
		}
		carrier := ""
		for _, joined := range joinedCarriers {
			if strings.HasPrefix(word, joined) {
				carrier = joined
			}
		}
		parts := []string{word[len(carrier):]}
		if carrier == "-Wp," {
			parts = strings.Split(parts[0], ",")
		}
		for _, part := range parts {
			arguments = append(arguments, argument{part, carrier})
		}
	}
	return arguments
}

// option is one or two arguments that belong together.
type option struct {
	meaning   meaning
	value     string
	arguments []argument
}

func (c *Command) options() (options []option) {
	for rest := c.unwrap(); len(rest) > 0; {
		o := c.optionAt(rest)
		options, rest = append(options, o), rest[len(o.arguments):]
	}
	return options
}

func (c *Command) optionAt(rest []argument) option {
	word, known := rest[0].text, gnuOptions
	switch {
	case word == "--":
		return option{arguments: rest}
	case word == "" || word[0] == '/' && (!c.Microsoft || Resolve(c.Dir, word) == c.File):
		return option{arguments: rest[:1]}
	case rest[0].carrier == "-Wp," && (word == "-MD" || word == "-MMD"):
		return option{meaning: unwanted, arguments: rest[:min(2, len(rest))]} // here they name the file
	case c.Microsoft && rest[0].carrier == "" && (word[0] == '/' || word[0] == '-'):
		word, known = word[1:], microsoftOptions
	}
	i := slices.IndexFunc(known, func(s spelling) bool { return s.name == word || s.form != alone && strings.HasPrefix(word, s.name) })
	if i < 0 {
		return option{arguments: rest[:1]}
	}
	s := known[i]
	value := word[len(s.name):]
	if s.form == either && value == "" && len(rest) > 1 {
		return option{s.meaning, rest[1].text, rest[:2]}
	}
	if s.meaning == pack || strings.HasPrefix(s.name, "--") {
		value = strings.TrimPrefix(value, "=")
	}
	return option{s.meaning, value, rest[:1]}
}
