// Package rules predicts the layout of C and C++ records from their
// declarations, for any [model.Target], and can give the reason for each step.
// It needs no binary and never looks at an observed offset.
//
// Make an [Engine] with [New], and call [Engine.LayOut] for a record as it is
// declared. To ask what would happen under another packing or compiler, or to
// get the reasons, change the [Trial] from [Engine.TrialOf] and pass it to
// [Engine.Try]. Both return a [Shape], whose Layout holds the offsets.
//
// Every target but MSVC follows the System V rules and the Itanium C++ ABI;
// MSVC follows Microsoft's ABI. Where compilers disagree within one ABI, a
// [Dialect] chooses.
package rules
