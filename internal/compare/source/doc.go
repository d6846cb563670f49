// Package source follows #pragma pack through C and C++ files, to tell which
// directive is in force at a declaration, and which file must undo it.
//
// It is no preprocessor. It knows guards, simple conditions and the macros that
// stand for a directive or an attribute. Whatever else a result depends on is a
// [Choice], which the caller may settle from the binary. Given a compiler's own
// preprocessed text, it has no choice to make.
package source
