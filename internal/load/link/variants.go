package link

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// tagVariants gives each variant of a Rust enum the enum's tag. A variant is as
// large as the enum, so the tag's bytes would pass for its padding.
func tagVariants(enum *model.Record) {
	members := enum.Decl.Members
	if enum.Decl.Language != model.OtherLanguage || len(members) < 2 || members[0].Name != "" || members[0].Type.Stored() != nil {
		return
	}
	tag := model.Span{Offset: enum.Layout.Members[0].Offset, Size: members[0].Type.RecordedSize().Bits()}
	for _, m := range members[1:] {
		variant := m.Type.Underlying().Record
		if variant == nil || variant.Layout.Size != enum.Layout.Size || !strings.HasPrefix(variant.Name, enum.Name+"::") || covers(variant, tag) {
			continue
		}
		variant.Decl.Members = slices.Insert(variant.Decl.Members, 0, model.Member{Name: "(tag)", Type: members[0].Type})
		variant.Layout.Members = slices.Insert(variant.Layout.Members, 0, model.Placement{Span: tag})
	}
}

// covers reports whether a member lies on a span, as one does whose spare values are the tag.
func covers(r *model.Record, span model.Span) bool {
	for i, place := range r.Layout.Members {
		size := r.Decl.Members[i].Type.RecordedSize()
		if place.Offset < span.End() && (size == model.Unknown || span.Offset < place.Offset+size.Bits()) {
			return true
		}
	}
	return false
}
