package compare

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/model/parallel"
	"github.com/structlens/structlens/rules"
)

// sizeMemberPointers supplies what DWARF leaves out. Under Microsoft's ABI the
// size depends on the bases of the class pointed into.
func sizeMemberPointers(program *model.Program) {
	engine, lacks := rules.New(program.Target), make([]bool, len(program.Records))
	parallel.For(len(lacks), parallel.Neighbours, func(i int) {
		lacks[i] = slices.ContainsFunc(program.Records[i].Decl.Members, func(m model.Member) bool { return unsizedPointer(m.Type) != nil })
	})
	for i, r := range program.Records {
		for j := 0; lacks[i] && j < len(r.Decl.Members); j++ {
			pointer := unsizedPointer(r.Decl.Members[j].Type)
			if pointer == nil {
				continue
			}
			classes := program.Named(pointer.Class.Name)
			if len(classes) == 0 {
				continue
			}
			known := *pointer
			known.Class = &model.Type{Kind: model.KindRecord, Record: classes[0]}
			if x, err := engine.Measure(engine.TrialOf(r), &known); err == nil {
				pointer.Size = x.Size
			}
		}
	}
}

func unsizedPointer(t *model.Type) *model.Type {
	if elem, _ := t.Element(); elem.Kind == model.KindMemberPointer && elem.Size == 0 {
		return elem
	}
	return nil
}
