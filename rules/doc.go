// Package rules predicts the layout of C and C++ records from their
// declarations, for any [model.Target], and can give the reason for each step.
// It needs no binary and never looks at an observed offset.
//
// There are two builders. One follows the System V rules and the Itanium C++
// ABI, which every target but MSVC uses; the other follows Microsoft's ABI.
// Where compilers disagree within an ABI, a [Dialect] chooses.
package rules
