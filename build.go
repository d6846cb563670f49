package structlens

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Build is all that was read from some inputs. It holds no file open and never
// changes, so that any number of goroutines may use it.
type Build struct {
	// Types are the structs, classes and unions, by ABI and then by name.
	Types []*Type
	// Programs, one for each ABI, hold the typedefs, enums, functions and variables too.
	Programs []*model.Program
	// Stripped names the binaries in folders and archives that have no debug info.
	Stripped []string

	byRecord map[*model.Record]*Type
}

// Find returns the types that a TYPE argument of the command would: by qualified name,
// by its last parts, by typedef name or by glob. A name that units define in different
// ways has several.
func (b *Build) Find(name string) (found []*Type) {
	pattern := compare.ParsePattern(name)
	for _, program := range b.Programs {
		for _, r := range pattern.Select(program.Records) {
			found = append(found, b.byRecord[r])
		}
	}
	return found
}

// Finished returns the type for a record that the graph has led to, as through a
// member or a pointer. It returns nil for nil.
func (b *Build) Finished(r *model.Record) *Type { return b.byRecord[r] }

// Type is a struct, class or union with its whole layout.
type Type struct {
	// Record is what the debug info says, and no more.
	Record *model.Record
	Name   string
	Target *model.Target
	Size   model.Bytes
	// Alignments lists those that it may have; debug info seldom tells which.
	Alignments []model.Bytes
	Verdict    Verdict
	// Pack lists the values of #pragma pack that give this layout.
	Pack []model.Bytes
	// Fields are its direct parts and virtual bases, by offset.
	Fields []model.Field
	// Holes are the padding of a complete object, that at its end included. Unknown are
	// the bits that a type which is only declared may cover.
	Holes, Unknown []model.Span
	Padding        model.Bits
	// Saving is what the best order of its members would save.
	Saving model.Bytes
}

func newType(t *compare.Type) *Type {
	return &Type{
		Record: t.Record, Name: t.Name, Target: t.Target, Size: t.Layout.Size, Alignments: t.Alignments, Verdict: t.Verdict, Pack: t.Pack,
		Fields: t.Fields(), Holes: t.Object.Holes, Unknown: t.Object.Unknown, Padding: t.Object.Padding(), Saving: t.Saving,
	}
}

// Verdict tells how a layout stands to the rules of its ABI. It prints as the command does.
type Verdict = fit.Verdict

// The verdicts.
const (
	Natural     = fit.Natural     // the plain rules give it
	Packed      = fit.Packed      // they do under packing
	Adjusted    = fit.Adjusted    // they do with an assumption about what debug info leaves out
	Incomplete  = fit.Incomplete  // a base or member is only declared
	Unexplained = fit.Unexplained // no rule or assumption gives it
	Foreign     = fit.Foreign     // there are no rules for its language or machine
)
