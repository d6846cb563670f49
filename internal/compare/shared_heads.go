package compare

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// sharedHead is the most members with which a struct and some other one start.
type sharedHead struct {
	length int
	with   *model.Record
}

// findSharedHeads sorts structs by their first member, each group by the second, and so on.
func findSharedHeads(records []*model.Record) map[*model.Record]sharedHead {
	type group struct {
		records []*model.Record
		length  int
	}
	heads := map[*model.Record]sharedHead{}
	structs := slices.DeleteFunc(slices.Clone(records), func(r *model.Record) bool { return r.Decl.Kind == model.Union || headLength(r) == 0 })
	for pending := []group{{structs, 0}}; len(pending) > 0; {
		g := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		other := slices.IndexFunc(g.records, func(r *model.Record) bool { return !isSameDeclaration(r, g.records[0]) })
		if other < 0 {
			continue
		}
		byNext := make(map[memberKey][]*model.Record, len(g.records))
		for _, r := range g.records {
			// A head of one stays whether it is shared or not.
			if g.length > 1 && isSameDeclaration(r, g.records[0]) {
				heads[r] = sharedHead{g.length, g.records[other]}
			} else if g.length > 1 {
				heads[r] = sharedHead{g.length, g.records[0]}
			}
			if g.length < len(r.Decl.Members) {
				key := memberKeyOf(r, g.length)
				byNext[key] = append(byNext[key], r)
			}
		}
		for _, alike := range byNext {
			if len(alike) > 1 {
				pending = append(pending, group{alike, g.length + 1})
			}
		}
	}
	return heads
}

// memberKey is equal for the members that code can reach through either of two structs.
// What a pointer points to does not count: each struct of a family links to its own kind.
type memberKey struct {
	name, record string
	place        model.Span
	kind         model.Kind
	scalar       model.Scalar
}

func memberKeyOf(r *model.Record, i int) memberKey {
	m := &r.Decl.Members[i]
	elem, _ := m.Type.Element()
	key := memberKey{name: m.Name, place: r.Layout.Members[i].Span, kind: elem.Kind, scalar: elem.Scalar}
	if elem.Record != nil && !elem.Record.Anonymous {
		key.record = elem.Record.Name
	}
	return key
}

// isSameDeclaration reports whether one edit would reorder both records: they are
// variants of one type, or instances of one template.
func isSameDeclaration(a, b *model.Record) bool {
	templateA, _, isInstanceA := strings.Cut(a.Name, "<")
	templateB, _, isInstanceB := strings.Cut(b.Name, "<")
	return a == b || a.Name == b.Name && !a.Anonymous || isInstanceA && isInstanceB && templateA == templateB
}
