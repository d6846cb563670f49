// Package fit holds an observed layout against the engine's prediction.
//
// Debug info leaves out packing, unnamed bit-fields and more, so it can be read as
// several declarations. Each is a [Reading]: what is recorded, plus some
// assumptions from the catalogue of [Kind]. The [Solver] looks for the readings
// that reproduce every offset and the size with the fewest assumptions. Its answer
// for one record is a [Fit].
//
// # A worked example
//
// Suppose that the debug info for x86-64 says:
//
//	struct Header {  // size 12
//		char tag;    // at 0
//		char flags;  // at 4
//		int  length; // at 8
//	};
//
// The solver lays this out as recorded, and finds the first mismatch: the rules put
// flags at 1. It then asks three questions, and stops at the first yes.
//
//  1. Is it natural? That allows only a choice among the equally likely meanings
//     of its parts. It has no parts, so no.
//  2. Is it packed? No pack value moves flags to 4, so no.
//  3. Can it be adjusted? The search tries each assumption that could move flags:
//     that it is aligned to 4, or that an unnamed bit-field comes before it. Both
//     mend the mismatch. Had another mismatch followed, the search would have gone
//     on from there. Here none does, and the verdict is [Adjusted].
//
// After three times no, the verdict is [Unexplained].
//
// # Parts
//
// A record's own layout may leave open what matters to those that hold it: a struct
// of two ints looks the same under pack(1), but is then aligned to 1. Such other
// shapes of a part are its alternatives, and the search for its holder tries them
// like any other assumption.
package fit
