package compare

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Severity is how much a finding matters.
type Severity uint8

// The severities, the gravest first.
const (
	Error Severity = iota
	Warning
	Note
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Rule is the stable name of a kind of finding.
type Rule string

// The rules of an audit.
const (
	UnexplainedLayout  Rule = "unexplained-layout"
	VPtrMismatch       Rule = "vptr-mismatch"
	MisalignedVPtr     Rule = "misaligned-vptr"
	MisalignedAtomic   Rule = "misaligned-atomic"
	MisalignedMember   Rule = "misaligned-member"
	ReorderablePadding Rule = "reorderable-padding"
)

// Finding is one thing worth a look.
type Finding struct {
	Rule     Rule
	Severity Severity
	Type     string
	Message  string
	Site     model.Site
	// Cause is the line to mend, if that is another.
	Cause model.Site
}

// CompareFindings orders findings by severity, rule and type.
func CompareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), strings.Compare(a.Type, b.Type))
}

func (t *Type) find(rule Rule, severity Severity, message string) {
	t.Findings = append(t.Findings, Finding{Rule: rule, Severity: severity, Type: t.Name, Message: message, Site: t.Site()})
}

func (a *Auditor) inspect(t *Type) {
	if t.Verdict == fit.Unexplained {
		t.reportUnexplained()
	}
	if t.Verdict != fit.Foreign {
		a.inspectAlignment(t)
	}
	if t.Saving > 0 {
		t.find(ReorderablePadding, Note, "reordering the members would save "+prose.Bytes(t.Saving)+" of "+strconv.FormatInt(int64(t.Layout.Size), 10))
	}
}

func (t *Type) reportUnexplained() {
	if t.Predicted == nil {
		t.find(UnexplainedLayout, Warning, "the rules cannot lay it out: "+strings.Join(t.Notes, "; "))
		return
	}
	differences := t.Differences()
	t.find(UnexplainedLayout, Warning, "no rule or assumption gives this layout: "+differences[0].String())
	for _, d := range differences {
		if d.HasVPtr {
			t.find(VPtrMismatch, Error, "a vptr is not where the ABI puts it: "+d.String())
			return
		}
	}
}

// Difference is an offset or size that the plain prediction gets wrong.
type Difference struct {
	Subject             string
	Observed, Predicted model.Bits // Unknown if it is absent
	HasVPtr             bool
}

func (d Difference) String() string {
	position := func(bits model.Bits) string {
		switch {
		case bits == model.Unknown:
			return "absent"
		case bits%8 != 0:
			return fmt.Sprintf("%d bit %d", bits/8, bits%8)
		default:
			return fmt.Sprint(bits / 8)
		}
	}
	return fmt.Sprintf("%s is %s, predicted %s", d.Subject, position(d.Observed), position(d.Predicted))
}

// SideBySide pairs each observed offset, the size and the alignment with its prediction.
func (t *Type) SideBySide() (pairs []Difference) {
	observed, predicted := t.Layout, t.Predicted
	for _, kind := range []model.FieldKind{model.FieldVPtr, model.FieldVBPtr} {
		if want, got := observed.OwnPointer(kind), predicted.OwnPointer(kind); want != model.Unknown || got != model.Unknown {
			pairs = append(pairs, Difference{"the offset of the " + kind.String(), want.Bits(), got.Bits(), kind == model.FieldVPtr})
		}
	}
	base := func(class *model.Type, want, got model.Bytes) {
		pairs = append(pairs, Difference{"the offset of base " + class.Name, want.Bits(), got.Bits(), startsWithVPtr(t.Flattener.Layouts, class.Record)})
	}
	for i, b := range t.Decl.Bases {
		if !b.Virtual {
			base(b.Type, observed.Bases[i], predicted.Bases[i])
		}
	}
	for i := range t.Decl.Members {
		pairs = append(pairs, Difference{"the offset of " + t.Decl.Members[i].Label(), observed.Members[i].Offset, predicted.Members[i].Offset, false})
		if want, got := observed.Members[i].Align, predicted.Members[i].Align; want != 0 && got != 0 && want != got {
			pairs = append(pairs, Difference{"the alignment of " + t.Decl.Members[i].Label(), want.Bits(), got.Bits(), false})
		}
	}
	for _, b := range observed.VirtualBases {
		if got := predicted.VirtualBase(b.Type); b.FromTable && got != nil {
			base(b.Type, b.Offset, got.Offset)
		}
	}
	pairs = append(pairs, Difference{"the size", observed.Size.Bits(), predicted.Size.Bits(), false})
	if observed.Align != 0 {
		pairs = append(pairs, Difference{"the alignment", observed.Align.Bits(), predicted.Align.Bits(), false})
	}
	return pairs
}

// Differences returns the pairs of SideBySide that differ.
func (t *Type) Differences() (differences []Difference) {
	for _, pair := range t.SideBySide() {
		if pair.Observed != pair.Predicted {
			differences = append(differences, pair)
		}
	}
	return differences
}

func startsWithVPtr(layoutOf model.Layouts, r *model.Record) bool {
	for r != nil && len(layoutOf(r).Pointers) == 0 {
		var first *model.Record
		for i, base := range r.Decl.Bases {
			if r.Layout.Bases[i] == 0 && base.Type.Record != nil && (first == nil || layoutOf(first).BaseSize == 0) {
				first = base.Type.Record
			}
		}
		r = first
	}
	return r != nil && layoutOf(r).Pointers[0].Kind == model.FieldVPtr
}
