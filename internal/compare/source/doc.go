// Package source follows #pragma pack through C and C++ files, to tell which
// directive is in force at a declaration.
//
// It is no preprocessor. It knows include guards and the compilers' own macros;
// whatever depends on another condition or macro is marked as doubtful.
package source
