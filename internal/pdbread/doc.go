// Package pdbread turns CodeView type records into [model] records: those of a
// PDB, and those in the .debug$T section of an object built with /Z7.
//
// CodeView has no alignments, gives no member a typedef as its type, and writes the members of an
// anonymous union or struct into the record around it. The reader rebuilds
// those from the offsets.
package pdbread
