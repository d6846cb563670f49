package source

import (
	"strings"
	"unicode"

	"github.com/structlens/structlens/model"
)

func isName(word string) bool { return word != "" && model.IsWordByte(word[0]) && !isDigit(word[0]) }

// looksLikeMacro reports whether a word is in capitals, and not one of the
// toolchain's, which start with an underscore.
func looksLikeMacro(word string) bool {
	return len(word) > 1 && word[0] >= 'A' && word[0] <= 'Z' && !strings.ContainsFunc(word, unicode.IsLower)
}

// mayBeMacro reports whether a word is worth looking up among the macros.
func mayBeMacro(word string) bool {
	isReserved := strings.HasPrefix(word, "_") && word != "__attribute__" && word != "_Pragma" && word != "__pragma"
	return isReserved || looksLikeMacro(word) || looksLikePacking(word)
}

// looksLikePacking reports whether a word is probably a macro that packs.
func looksLikePacking(word string) bool {
	if len(word) < len("PACK") || !model.IsWordByte(word[0]) {
		return false
	}
	if strings.HasPrefix(word, "__") && strings.Contains(word, "packed") {
		return true
	}
	packs := strings.Count(word, "PACK")
	return packs > 0 && packs > strings.Count(word, "PACKET")+strings.Count(word, "PACKAGE")
}

// isPackedAttribute knows the attribute in its brackets, and the keyword of Arm's and IAR's compilers.
func isPackedAttribute(word, previous string) bool {
	return word == "__packed" || word == "__packed__" || word == "packed" && (previous == "(" || previous == "," || previous == ":")
}
