package compare

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Namesakes yields a program's records, those of one name together.
func Namesakes(p *model.Program) iter.Seq[[]*model.Record] {
	return lists.Runs(p.Records, func(a, b *model.Record) bool { return a.Name == b.Name })
}

// variantLabels tells apart the records that have one name.
func variantLabels(p *model.Program) map[*model.Record]string {
	labels := map[*model.Record]string{}
	for namesakes := range Namesakes(p) {
		if len(namesakes) > 1 && !namesakes[0].Anonymous {
			for i, label := range distinguish(namesakes) {
				labels[namesakes[i]] = label
			}
		}
	}
	return labels
}

// distinguish labels records by the first of their traits in which all differ, or else numbers them.
func distinguish(namesakes []*model.Record) []string {
	labels := make([]string, len(namesakes))
	for _, trait := range []func(*model.Record, *model.Unit) string{
		func(_ *model.Record, u *model.Unit) string { return path.Base(u.Name) },
		func(_ *model.Record, u *model.Unit) string { return u.Name },
		func(_ *model.Record, u *model.Unit) string { return path.Base(u.Input) },
		func(_ *model.Record, u *model.Unit) string { return u.Input },
		func(r *model.Record, _ *model.Unit) string { return path.Base(r.Site().String()) },
	} {
		taken := map[string]bool{}
		for i, r := range namesakes {
			labels[i] = trait(r, cmp.Or(r.Units.First(), new(model.Unit)))
			taken[labels[i]] = true
		}
		isLacking := taken[""] || taken["."] // path.Base makes "." of nothing
		if len(taken) == len(namesakes) && !isLacking {
			return labels
		}
	}
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return labels
}

// VariantName returns the name of a record, with what tells it from others of that
// name: "node [list.c]". Find takes such a name.
func (a *Auditor) VariantName(r *model.Record) string {
	if a.variants()[r] == "" {
		return r.Name
	}
	return r.Name + " [" + a.variants()[r] + "]"
}

// Find returns the records that a pattern names, or the one that has it as its VariantName.
func (a *Auditor) Find(p *Pattern) []*model.Record {
	if i := strings.LastIndex(p.name, " ["); i > 0 {
		namesakes := a.Program.Named(p.name[:i])
		if at := slices.IndexFunc(namesakes, func(r *model.Record) bool { return a.VariantName(r) == p.name }); at >= 0 {
			return namesakes[at : at+1]
		}
	}
	return p.Select(a.Program.Records)
}
