package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// distinctStatics lists each variable once, however many units and inputs describe it.
// Their types must be bound.
func distinctStatics(statics []*model.Static, p *model.Program) []*model.Static {
	slices.SortFunc(statics, compareStatics)
	statics = slices.CompactFunc(statics, func(a, b *model.Static) bool {
		return a.Address == b.Address && a.ThreadLocal == b.ThreadLocal && a.Unit.Input == b.Unit.Input
	})
	if len(p.Files) == 1 && len(statics) > 0 && statics[0].Linked {
		return statics
	}
	return withoutRepeats(withoutLinkedObjects(statics, p))
}

// compareStatics puts the largest first among those at one address: an empty one shares
// its address with the next.
func compareStatics(a, b *model.Static) int {
	if a.Address != b.Address {
		return cmp.Compare(a.Address, b.Address)
	}
	if a.Unit.Input != b.Unit.Input {
		return strings.Compare(a.Unit.Input, b.Unit.Input)
	}
	return cmp.Or(
		cmp.Compare(storageClass(a), storageClass(b)),
		cmp.Compare(b.Type.RecordedSize(), a.Type.RecordedSize()), model.CompareUnits(a.Unit, b.Unit), strings.Compare(a.Name, b.Name),
	)
}

func storageClass(s *model.Static) string {
	if s.ThreadLocal {
		return "thread"
	}
	return "static"
}

// withoutLinkedObjects leaves a unit that is also in a linked input to that, which alone
// knows what was discarded.
func withoutLinkedObjects(statics []*model.Static, p *model.Program) []*model.Static {
	isLinked := map[string]bool{}
	for _, file := range p.Files {
		isLinked[file.Path] = file.Linked
	}
	linked := map[model.Site]bool{}
	for _, u := range p.Units {
		if isLinked[u.Input] {
			linked[u.MainFile()] = true
		}
	}
	return slices.DeleteFunc(statics, func(s *model.Static) bool { return !s.Linked && linked[s.Unit.MainFile()] })
}

// withoutRepeats takes a variable from the first input that has it. Among objects, one
// with external linkage is the same in every unit, as an inline variable is.
func withoutRepeats(statics []*model.Static) (kept []*model.Static) {
	type variable struct {
		name   string
		record *model.Record
		source model.Site
	}
	numbers := make(map[variable]int, len(statics))
	var owners []*model.Unit // by those numbers
	variableOf := make([]int, len(statics))
	for i, s := range statics {
		v := variable{name: s.Name, record: s.Type.FinalRecord().Record}
		if s.Linked || !s.External {
			v.source = s.Unit.MainFile()
		}
		n, known := numbers[v]
		if !known {
			n, owners = len(owners), append(owners, s.Unit)
			numbers[v] = n
		} else if model.CompareUnits(s.Unit, owners[n]) < 0 {
			owners[n] = s.Unit
		}
		variableOf[i] = n
	}
	for i, s := range statics {
		owner, isInEveryUnit := owners[variableOf[i]], s.External && !s.Linked
		if s.Unit == owner || s.Unit.Input == owner.Input && !isInEveryUnit {
			kept = append(kept, s)
		}
	}
	return kept
}
