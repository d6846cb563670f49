package load

import (
	"strings"

	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/model"
)

// measureAlignments asks the compiler what debug info does not tell: packing that moves no
// member still lowers a type's alignment. Where it gets no answer, that stays unknown.
func (l *loader) measureAlignments(p *model.Program, object *compile.Object) {
	var asked []*model.Record
	var spellings []string
	for _, r := range p.Records {
		isSystem := model.IsSystemPath(r.Site().File) && !p.IsInSource(r)
		if !isSystem && !r.Anonymous && !r.Local && r.Layout.Align == 0 && p.Namesakes(r) == 1 && !strings.ContainsAny(r.Name, `({'"`) {
			for _, spelling := range spellingsOf(r, p.Target) {
				asked = append(asked, r)
				spellings = append(spellings, spelling)
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	data, err := object.ProbeAlignments(l.ctx, spellings)
	if err != nil {
		return
	}
	answers, err := Bytes(l.ctx, "probe", data, Options{Target: p.Target})
	if err != nil {
		return
	}
	for i, r := range asked {
		for _, answer := range answers.Programs[0].Named(compile.AnswerName(i)) {
			// A typedef may ask for more than its struct has.
			align := answer.Layout.Size
			if r.Layout.Align == 0 && align.IsAlignment() && r.Layout.Size%align == 0 {
				r.Layout.Align = align
			}
		}
	}
}

// spellingsOf lists the names by which the source may know a record, the likelier first.
// They have the keyword where they can, as a function may hide a type of its name.
func spellingsOf(r *model.Record, target *model.Target) []string {
	name := r.Name
	if r.Decl.Language == model.C {
		name = model.Unqualified(name)
	}
	switch tagged := r.Decl.Kind.String() + " " + name; {
	case r.NamedByTypedef:
		return []string{name}
	case target.Microsoft(): // CodeView does not tell a typedef's name from a tag
		return []string{tagged, name}
	default:
		return []string{tagged}
	}
}
