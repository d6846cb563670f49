package compile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// language is named as the compilers' -x names it.
type language string

const (
	inC         language = "c"
	inCPlusPlus language = "c++"
)

// languages gives those that a file may be in, in the order in which they are tried.
var languages = map[string][]language{
	".c": {inC}, ".i": {inC}, ".h": {inC, inCPlusPlus},
	".cc": {inCPlusPlus}, ".cpp": {inCPlusPlus}, ".cxx": {inCPlusPlus}, ".c++": {inCPlusPlus}, ".ii": {inCPlusPlus},
	".hh": {inCPlusPlus}, ".hpp": {inCPlusPlus}, ".hxx": {inCPlusPlus}, ".h++": {inCPlusPlus},
}

// IsSource reports whether a file is named as a C or C++ source or header.
func IsSource(path string) bool { return languages[strings.ToLower(filepath.Ext(path))] != nil }

// languagesOf lets -x settle the language, and -std that of a file which may be in either.
func languagesOf(path string, flags []string) []language {
	possible := languages[strings.ToLower(filepath.Ext(path))]
	if filepath.Ext(path) == ".C" {
		possible = []language{inCPlusPlus}
	}
	for i, flag := range flags {
		if flag == "-x" && i+1 < len(flags) {
			flag += flags[i+1]
		}
		flag = strings.TrimSuffix(flag, "-header")
		switch {
		case flag == "-xc", flag == "-xc++":
			return []language{language(flag[len("-x"):])}
		case strings.HasPrefix(flag, "-std=") && strings.Contains(flag, "++") && slices.Contains(possible, inCPlusPlus):
			possible = []language{inCPlusPlus}
		}
	}
	return possible
}

// onlyCPlusPlus tells whose errors to show for a header that compiles in neither language.
var onlyCPlusPlus = regexp.MustCompile(`(?m)^\s*(class|namespace|template|using|virtual|public:|#\s*include\s*<\w+>)\W|\w::\w`)
