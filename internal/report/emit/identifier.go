package emit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// reservedEverywhere holds the keywords of C up to C23, those of the compilers, and the
// macros with ordinary names that they predefine.
const reservedEverywhere = `alignas alignof asm auto bool break case char const constexpr continue default do double else enum
	extern false float for goto if inline int long nullptr register return short signed sizeof static static_assert struct
	switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while
	_Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal32 _Decimal64 _Decimal128 _ExtInt _Float16 _Float32 _Float32x _Float64
	_Float64x _Float128 _Generic _Imaginary _Noreturn _Nonnull _Nullable _Pragma _Static_assert _Thread_local
	__alignof __alignof__ __asm __asm__ __attribute __attribute__ __auto_type __bf16 __cdecl __complex __complex__ __const __const__
	__cplusplus __declspec __decltype __extension__ __fastcall __float80 __float128 __fp16 __func__ __ibm128 __imag __imag__ __inline
	__inline__ __int8 __int16 __int32 __int64 __int128 __int128_t __label__ __null __pragma __real __real__ __regcall __restrict
	__restrict__ __signed __signed__ __stdcall __thiscall __thread __typeof __typeof__ __uint128_t __vectorcall __volatile __volatile__
	linux unix i386 mips AVR WIN32 WIN64 WINNT _WIN32 _WIN64 _LP64 __linux __linux__ __unix __unix__ __x86_64__ __i386__ __clang__`

var reserved = map[model.Language]map[string]bool{
	model.C: wordSet(reservedEverywhere + " restrict"),
	model.CPlusPlus: wordSet(reservedEverywhere + ` and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return
		co_yield compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export friend mutable namespace new
		noexcept not not_eq operator or or_eq private protected public reinterpret_cast requires static_cast template this throw try
		typeid typename using virtual wchar_t xor xor_eq`),
}

// speech knows which words a language lets a program use as names.
type speech struct{ reserved map[string]bool }

func speechOf(language model.Language) speech { return speech{reserved[language]} }

func isWordPart(r rune) bool { return r == '_' || r >= '0' && r <= '9' || unicode.IsLetter(r) }

func isWordBreak(r rune) bool { return !isWordPart(r) }

// isWord reports whether a text is one token that is no number.
func isWord(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && !strings.ContainsFunc(text, isWordBreak)
}

func (s speech) isReserved(word string) bool {
	if s.reserved[word] || strings.HasPrefix(word, macroPrefix) {
		return true
	}
	rest, ok := strings.CutPrefix(word, "__")
	isMacro := ok && strings.HasSuffix(rest, "__") && rest == strings.ToUpper(rest)
	return isMacro || ok && (strings.HasPrefix(rest, "builtin_") || strings.HasPrefix(rest, "has_include"))
}

func (s speech) isIdentifier(text string) bool { return isWord(text) && !s.isReserved(text) }

// identifier returns a name as it is if that can be written, and otherwise a stand-in.
func (s speech) identifier(name string) string {
	if !isWord(name) {
		name = standIn(name)
	}
	switch {
	case !s.isReserved(name):
		return name
	case s.isReserved(name + "_"):
		return "x" + name
	default:
		return name + "_"
	}
}

// longestStandIn is where the words of a template's arguments are cut off.
const longestStandIn = 64

// standIn joins the words of a name: "map<int, std::string>" becomes "map_int_string".
func standIn(name string) string {
	var words []string
	length, depth := 0, 0
	for rest := name; rest != "" && length < longestStandIn; {
		end := strings.IndexFunc(rest, isWordBreak)
		if end < 0 {
			end = len(rest)
		}
		word := rest[:end]
		if end == 0 {
			end = 1 + strings.IndexFunc(rest[1:]+"_", isWordPart)
			depth += strings.Count(rest[:end], "<") - strings.Count(rest[:end], ">")
			if strings.Contains(rest[:end], "*") {
				word = "ptr"
			}
		}
		rest = rest[end:]
		// The scopes of an argument say less than its own name.
		isScope := depth > 0 && strings.HasPrefix(rest, "::")
		if word != "" && !isScope {
			words = append(words, word)
			length += len(word) + 1
		}
	}
	joined := strings.Join(words, "_")
	if !isWord(joined) {
		return strings.TrimSuffix("unnamed_"+joined, "_")
	}
	return joined
}

var operators = strings.Fields(`() [] -> ->* = + - * / % ^ & | ~ ! < > += -= *= /= %= ^= &= |= << >> <<= >>= == != <= >= && || ++ -- ,`)

// functionName returns the name of a member function, which may be an operator.
func (s speech) functionName(name string) string {
	if symbol, ok := strings.CutPrefix(name, "operator"); ok && slices.Contains(operators, strings.TrimSpace(symbol)) {
		return name
	}
	return s.identifier(name)
}

// isInert reports whether a character may be in the name of a C++ type. With these alone
// no text can end a declaration, or start a directive, a comment, a string or a body.
func isInert(r rune) bool { return isWordPart(r) || strings.ContainsRune(" :<>,*&()[].-$", r) }

// inert replaces the other characters, except in a plain character literal.
func inert(text string) string {
	runes := []rune(text)
	for i := 0; i < len(runes); i++ {
		if runes[i] == '\'' && i+2 < len(runes) && runes[i+2] == '\'' && isInert(runes[i+1]) && (i == 0 || isWordBreak(runes[i-1])) {
			i += 2
		} else if !isInert(runes[i]) {
			runes[i] = '_'
		}
	}
	return string(runes)
}

// comment returns a text as a comment of one line, which nothing in the text can end.
func comment(text string) string {
	text = prose.Printable(text)
	for _, pair := range []string{"*/", "/*", "??"} {
		for strings.Contains(text, pair) {
			text = strings.ReplaceAll(text, pair, pair[:1]+" "+pair[1:])
		}
	}
	return "/* " + text + " */"
}
