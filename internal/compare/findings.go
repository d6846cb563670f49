package compare

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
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
	SharedCacheLine    Rule = "shared-cache-line"
)

// Problem is what a finding says: one of the types below, or of those in package
// check. It holds plain values and no records, so that two can be compared.
type Problem interface{ Rule() Rule }

type (
	// NoLayout is a type that the rules cannot lay out at all.
	NoLayout struct{ Remarks []fit.Remark }
	// OtherLayout is a type that the rules lay out otherwise, with the first difference.
	OtherLayout struct{ Difference }
	// MisplacedVPtr is a difference that moves a vptr.
	MisplacedVPtr struct{ Difference }
	// Reorderable is a type that another order of its members would shrink.
	Reorderable struct{ Saving, Size model.Bytes }
)

// Misaligned is what a type's packing misaligns.
type Misaligned struct {
	Kind   Rule   // MisalignedVPtr, MisalignedAtomic or MisalignedMember
	Target string // for MisalignedMember
	Lock   bool   // for MisalignedAtomic: it is about locks
	// Parts are in order of offset. If there are none, the type goes wrong only in
	// an array, as its Size is no multiple of what it Needs.
	Parts       []MisalignedPart
	Size, Needs model.Bytes
}

// MisalignedPart lies at an offset that is no multiple of what it needs.
type MisalignedPart struct {
	Part
	Offset, Needs model.Bytes
}

func (NoLayout) Rule() Rule      { return UnexplainedLayout }
func (OtherLayout) Rule() Rule   { return UnexplainedLayout }
func (MisplacedVPtr) Rule() Rule { return VPtrMismatch }
func (Reorderable) Rule() Rule   { return ReorderablePadding }
func (m Misaligned) Rule() Rule  { return m.Kind }

// Finding is one thing worth a look.
type Finding struct {
	Rule     Rule
	Severity Severity
	Problem  Problem
	// Type is the name of the Records that it is about. A finding with none has the
	// name of a file, a gap or a policy's selector here.
	Type    string
	Records []*model.Record
	Site    model.Site
	// Cause is the line to mend, if that is another.
	Cause model.Site
	// Related are further lines that it is about, such as the victims of a leak.
	Related []model.Site
}

// NewFinding returns a finding about records of one name, at the site of the first.
func NewFinding(severity Severity, problem Problem, records ...*model.Record) Finding {
	return Finding{Rule: problem.Rule(), Severity: severity, Problem: problem, Type: records[0].Name, Records: records, Site: records[0].Site()}
}

// Absorb reports whether another finding says the same about the same name. If so,
// this one is now about the other's records too.
func (f *Finding) Absorb(other *Finding) bool {
	if f.Type != other.Type || !reflect.DeepEqual(f.Problem, other.Problem) {
		return false
	}
	f.Records = slices.Concat(f.Records, other.Records)
	return true
}

// CompareFindings orders findings by severity, rule and type.
func CompareFindings(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), strings.Compare(a.Type, b.Type))
}

// Findings returns those of the type, down to a severity.
func (t *Type) Findings(least Severity) (findings []Finding) {
	for _, f := range t.faults {
		if f.Severity <= least {
			findings = append(findings, f)
		}
	}
	if t.Saving > 0 && least == Note {
		findings = append(findings, NewFinding(Note, Reorderable{t.Saving, t.Layout.Size}, t.Record))
	}
	return findings
}

// Finding returns the type's first under a rule other than ReorderablePadding.
func (t *Type) Finding(rule Rule) (Finding, bool) {
	if i := slices.IndexFunc(t.faults, func(f Finding) bool { return f.Rule == rule }); i >= 0 {
		return t.faults[i], true
	}
	return Finding{}, false
}

// Findings returns the findings of some types down to a severity, the gravest first.
func Findings(types []*Type, least Severity) (distinct []Finding) {
	var all []Finding
	for _, t := range types {
		all = append(all, t.Findings(least)...)
	}
	slices.SortStableFunc(all, CompareFindings)
	distinct = all[:0]
	for _, f := range all {
		// One type, built for two ABIs, may have the same finding twice.
		last := len(distinct) - 1
		if last < 0 || distinct[last].Site != f.Site || !distinct[last].Absorb(&f) {
			distinct = append(distinct, f)
		}
	}
	return distinct
}

func (t *Type) find(severity Severity, problem Problem) {
	t.faults = append(t.faults, NewFinding(severity, problem, t.Record))
}

func (a *Auditor) inspect(t *Type) {
	if t.Verdict == fit.Unexplained {
		t.reportUnexplained()
	}
	if t.Verdict != fit.Foreign {
		a.inspectAlignment(t)
	}
	if a.CacheLine > 0 {
		a.findSharedLine(t)
	}
}

func (t *Type) reportUnexplained() {
	if t.Predicted == nil {
		t.find(Warning, NoLayout{t.fit.Remarks})
		return
	}
	differences := t.Differences()
	t.find(Warning, OtherLayout{differences[0]})
	if i := slices.IndexFunc(differences, func(d Difference) bool { return d.HasVPtr }); i >= 0 {
		t.find(Error, MisplacedVPtr{differences[i]})
	}
}
