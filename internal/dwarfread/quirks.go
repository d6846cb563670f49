package dwarfread

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// allowForProducer serves the records that a compiler describes wrongly, in part,
// or by rules other than those of C and C++.
func allowForProducer(r *model.Record, e *entry) {
	switch decl := &r.Decl; {
	case strings.Contains(r.Name, "coro_frame_ty"), strings.HasSuffix(r.Name, ".Frame") && decl.Language == model.CPlusPlus:
		decl.Language = model.OtherLanguage // the compiler lays a coroutine's frame out itself
	case isBlockOrBuiltIn(r):
		decl.Language = model.OtherLanguage
	case e.holds(slotVariety), decl.Language == model.C && len(decl.Bases) > 0:
		takeAsObjectiveC(r)
	case decl.Kind == model.Union && r.NamedByTypedef && !e.children && r.Layout.Size > 1:
		hideMembers(r) // GCC writes the typedef of a transparent union as a union with none
	case decl.Producer.Compiler == model.Clang && r.Anonymous:
		doubtRepeatedCaptures(r)
	case decl.Language == model.CPlusPlus && describesAtLinkTime(decl.Producer):
		allowForLinkTimeLoss(r)
	}
}

// isBlockOrBuiltIn reports whether clang has made a record up: for a block, under a name
// that each unit numbers anew, or for Objective-C's "id", without a size.
func isBlockOrBuiltIn(r *model.Record) bool {
	if r.Decl.Producer.Compiler != model.Clang {
		return false
	}
	isBlock := strings.HasPrefix(r.Name, "__block_literal_") || strings.HasPrefix(r.Name, "__block_descriptor")
	return isBlock || r.Name == "objc_object" && r.Layout.Size == 0
}

func hideMembers(r *model.Record) {
	r.Decl.Bases, r.Decl.Members = nil, []model.Member{{Type: opaque}}
	r.Layout.Bases, r.Layout.Members = nil, []model.Placement{{Span: model.Span{Size: model.Unknown}}}
}

// takeAsObjectiveC serves a class of that language. Where the runtime places its
// variables, clang gives each the offset zero.
func takeAsObjectiveC(r *model.Record) {
	r.Decl.Language = model.OtherLanguage
	if !slices.ContainsFunc(r.Layout.Members, func(place model.Placement) bool { return place.Offset >= 8 }) {
		hideMembers(r)
	}
}

// doubtRepeatedCaptures serves a lambda that captures a parameter pack. Clang 19
// describes each element as if it were the first.
func doubtRepeatedCaptures(r *model.Record) {
	members, places := r.Decl.Members, r.Layout.Members
	for i := 1; i < len(members) && r.Decl.Kind != model.Union; i++ {
		if members[i].Name != "" && members[i].Name == members[i-1].Name && places[i].Offset == places[i-1].Offset {
			members[i].Type = opaque
		}
	}
}

func describesAtLinkTime(p *model.Producer) bool { return strings.HasPrefix(p.Text, "GNU GIMPLE") }

// allowForLinkTimeLoss serves a class that GCC describes only at link time, as it
// does for PE. It then leaves out bases, and the template arguments in names.
func allowForLinkTimeLoss(r *model.Record) {
	r.Local = true
	var at model.Bytes
	switch members := r.Layout.Members; {
	case len(r.Decl.Bases) > 0:
		return
	case len(r.Layout.Pointers) > 0:
		at = r.Layout.Pointers[0].Span().End().Ceil()
	case len(members) > 0 && members[0].Offset == 0, len(members) == 0 && r.Layout.Size <= 1:
		return
	}
	r.Decl.Bases = []model.Base{{Type: &model.Type{Kind: model.KindRecord, Name: "(any that -flto left out)"}}}
	r.Layout.Bases = []model.Bytes{at}
}
