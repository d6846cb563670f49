package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
)

// RestraintKind is a reason to leave members where they are.
type RestraintKind uint8

// The reasons. With each of the first three a final array of one element stays too, and with
// the others every member does.
const (
	NoHead      RestraintKind = iota // a base or a vptr comes first
	FirstMember                      // C casts between a struct and its first member
	SharedHead                       // C casts between structs that start alike
	SystemHeader
	UserAPI
	PackedType
	RegisterMap
	Checksummed
)

// isTotal reports whether no member at all should move.
func (k RestraintKind) isTotal() bool { return k > SharedHead }

// Restraint is what a safe order leaves as it is.
type Restraint struct {
	Kind RestraintKind
	// Head are the members that stay first, and SharedWith a type that starts with them too.
	Head       []model.Member
	SharedWith *model.Record
	// Last is a final array of one element, which old code uses as a flexible one.
	Last *model.Member

	head model.Bits // where the Head ends
}

func (a *Auditor) restraintOf(t *Type) Restraint {
	switch {
	case t.System:
		return Restraint{Kind: SystemHeader}
	case slices.ContainsFunc(t.Sites, func(s model.Site) bool { return strings.Contains("/"+s.File, "/uapi/") }):
		return Restraint{Kind: UserAPI}
	case t.Verdict == fit.Packed || t.Verdict.IsExplained() && t.fit.Best.IsPacked():
		return Restraint{Kind: PackedType}
	case isRegisterMap(t.Record):
		return Restraint{Kind: RegisterMap}
	case len(t.Decl.Members) > 0 && checksum.MatchString(t.Decl.Members[len(t.Decl.Members)-1].Name):
		return Restraint{Kind: Checksummed}
	}
	restraint := Restraint{Kind: FirstMember}
	if members := t.Decl.Members; reorder.EndsInArrayOfOne(members) {
		restraint.Last = &members[len(members)-1]
	}
	length := headLength(t.Record)
	if length == 0 {
		restraint.Kind = NoHead
		return restraint
	}
	if shared := a.sharedHeads()[t.Record]; shared.length > length {
		length, restraint.Kind, restraint.SharedWith = shared.length, SharedHead, shared.with
	}
	last := t.Layout.Members[length-1]
	restraint.Head, restraint.head = t.Decl.Members[:length], max(last.End(), last.Offset+1)
	return restraint
}

var checksum = regexp.MustCompile(`(?i)(^|_)(crc\d*|chk|c(hec|h)?k?_?sum)$`)

// isRegisterMap reports whether every member is volatile, but for arrays that fill gaps.
func isRegisterMap(r *model.Record) bool {
	registers := 0
	for _, m := range r.Decl.Members {
		if m.Type.IsQualified("volatile") {
			registers++
		} else if m.Type.Underlying().Kind != model.KindArray {
			return false
		}
	}
	return registers > 1
}

// headLength counts the members up to the first that takes room, if that starts the record.
func headLength(r *model.Record) int {
	first := slices.IndexFunc(r.Layout.Members, func(p model.Placement) bool { return p.Size != 0 })
	if first < 0 || r.Layout.Members[0].Offset != 0 {
		return 0
	}
	return first + 1
}
