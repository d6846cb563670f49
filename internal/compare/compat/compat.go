// Package compat tells whether a program that was built against one release of a library
// still runs with another. It starts from what the old release exports, follows the types
// of those to any depth, and has package diff compare each pair that it meets.
package compat

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// Kind is what a change is about.
type Kind string

// The kinds of change.
const (
	KindTarget    Kind = "target"
	KindVersion   Kind = "version"
	KindType      Kind = "type"
	KindEnum      Kind = "enum"
	KindPassing   Kind = "passing"
	KindRemoved   Kind = "removed"
	KindSignature Kind = "signature"
	KindVariable  Kind = "variable"
	KindAccess    Kind = "access"
	KindSOName    Kind = "soname"
	KindAdded     Kind = "added"
)

// Kinds lists all kinds, those that tend to be the cause of others first.
var Kinds = []Kind{
	KindTarget, KindVersion, KindType, KindEnum, KindPassing, KindRemoved, KindSignature, KindVariable, KindAccess, KindSOName, KindAdded,
}

// Effect is whom a change reaches.
type Effect string

// The effects.
const (
	Breaks  Effect = "binary"  // a program that is already built
	Rebuild Effect = "rebuild" // one that is compiled or linked again
	Extends Effect = "none"    // nobody, as it only adds
	Private Effect = "private" // nobody, as users cannot see it
)

// Effects lists all effects, the gravest first.
var Effects = []Effect{Breaks, Rebuild, Extends, Private}

// Change is one difference between the releases.
type Change struct {
	// Subject names the function, variable, type or version.
	Subject string
	Symbol  string // of an export, with its version
	Kind    Kind
	Effect  Effect
	Site    model.Site
	// ReachedBy is a shortest path from an export to a type: the export, each member on
	// the way, and the type. For an export it has one step, and for an enum that only a
	// header offers, none.
	ReachedBy []string
	// ByVariable is set if the path starts at a variable, which in C may be named like its type.
	ByVariable bool
	Details    []Detail
	// Type tells how a record or an enum changed, if the change is to one.
	Type *diff.Change
	// Accepted is the reason that the policy gives for accepting the change, if it does.
	Accepted string
}

// IsRoot reports whether the change does not only follow from others.
func (c *Change) IsRoot() bool { return c.Type == nil || c.Type.Roots == nil }

// Result is the outcome of comparing two releases.
type Result struct {
	Old, New []*model.Program
	// Exports counts those that programs may use, Described those of them whose types both
	// sides tell, and Types the records and enums that were compared.
	Exports, Described, Types int
	// Private counts the records behind a pointer that users cannot see, and that were not followed.
	Private int
	// Changes are by effect, with the root causes first.
	Changes []*Change
	// UnseenExports lack debug info on a side, so only their symbols were compared.
	UnseenExports []string
	// UnseenTypes are reached, but a side only declares them or a part of them.
	UnseenTypes []string
	// UnseenPassing has the classes that are passed by value, and of which a side does not
	// tell whether they are trivial.
	UnseenPassing []string
	// PrivateVersions are the symbol versions whose names say that they are not for users.
	PrivateVersions []string
	// HeadersUnused is set if headers were given, and no type or enum is declared in them.
	HeadersUnused bool
	// NothingToAccept has the acceptances that name no change.
	NothingToAccept []diff.Acceptance
}

// With returns the changes that have an effect and are not accepted.
func (r *Result) With(effect Effect) []*Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c *Change) bool { return c.Effect != effect || c.Accepted != "" })
}

// Accept applies a policy's acceptances.
func (r *Result) Accept(acceptances []diff.Acceptance) {
	var candidates []diff.Candidate
	for _, c := range r.Changes {
		switch {
		case c.Effect != Breaks && c.Effect != Rebuild:
		case c.Type != nil:
			candidates = append(candidates, diff.Candidate{Names: c.Type.Names(), Accepted: &c.Type.Accepted})
		default:
			candidates = append(candidates, diff.Candidate{Names: []string{c.Subject, c.Symbol}, Accepted: &c.Accepted})
		}
	}
	r.NothingToAccept = diff.Accept(acceptances, candidates)
	for _, c := range r.Changes {
		if c.Type != nil {
			c.Type.AcceptWithRoots()
			c.Accepted = c.Type.Accepted
		}
	}
}

// Errors of a side that cannot be judged.
var (
	ErrNoExports   = errors.New("it exports nothing")
	ErrUndescribed = errors.New("its debug info describes none of its exports")
)

// SideError says which side cannot be judged.
type SideError struct {
	IsNew bool
	Err   error
}

func (e *SideError) Error() string { return e.Err.Error() }
func (e *SideError) Unwrap() error { return e.Err }

// Releases compares two releases, which were read with their symbols. With no headers,
// every header is public.
func Releases(older, newer []*compare.Auditor, headers []compare.PathPattern) (*Result, error) {
	result := &Result{Old: diff.Programs(older), New: diff.Programs(newer), HeadersUnused: len(headers) > 0}
	comparers, err := diff.Comparers(older, newer)
	if err != nil {
		return nil, err
	}
	var described, exports [2]int
	for _, comparer := range comparers {
		c := newComparison(comparer.ForCallers(), headers, result)
		c.run()
		for side, r := range []*release{c.older, c.newer} {
			described[side] += r.countDescribed()
			exports[side] += len(r.Exports)
		}
	}
	switch {
	case exports[0] == 0 || exports[1] == 0 && !slices.ContainsFunc(result.New, hasBinary):
		return nil, &SideError{exports[0] > 0, ErrNoExports}
	case described[0] == 0 || described[1] == 0 && exports[1] > 0:
		return nil, &SideError{described[0] > 0, ErrUndescribed}
	}
	result.sort()
	return result, nil
}

// hasBinary reports whether a program was read from a file that would show its exports.
func hasBinary(p *model.Program) bool {
	return slices.ContainsFunc(p.Files, func(f model.File) bool { return !f.Snapshot && f.Format != "PDB" })
}

func (r *Result) sort() {
	var types []*diff.Change
	for _, c := range r.Changes {
		if c.Type != nil && c.Effect != Private {
			types = append(types, c.Type)
		}
	}
	diff.Fold(types)
	rank := func(c *Change) (follows, dependents int) {
		switch {
		case !c.IsRoot():
			return 1, 0
		case c.Type != nil:
			return 0, len(c.Type.Dependents)
		default:
			return 0, 0
		}
	}
	slices.SortStableFunc(r.Changes, func(a, b *Change) int {
		followsA, dependentsA := rank(a)
		followsB, dependentsB := rank(b)
		return cmp.Or(slices.Index(Effects, a.Effect)-slices.Index(Effects, b.Effect), followsA-followsB, dependentsB-dependentsA,
			slices.Index(Kinds, a.Kind)-slices.Index(Kinds, b.Kind), strings.Compare(a.Subject, b.Subject))
	})
	for _, names := range []*[]string{&r.UnseenExports, &r.UnseenTypes, &r.UnseenPassing, &r.PrivateVersions} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
}

// comparison is the work on the libraries of one ABI.
type comparison struct {
	*diff.Comparer
	*Result
	older, newer *release
	walker       diff.Walker
	queue        []step
	met          map[meeting]bool
	listed       map[*diff.Change]bool
	enums        map[string]bool          // that were compared
	variables    map[string]bool          // whose types were followed
	entities     map[diff.EntityPair]bool // that were compared; a constructor has several exports
	realigned    map[string]*diff.Change  // by the name of the typedef
	// passedOtherwise holds the records whose passing is listed as a break.
	passedOtherwise map[diff.Pair]bool
	// folders hold the headers that declare a type which was reached.
	folders map[string]bool
}

func newComparison(comparer *diff.Comparer, headers []compare.PathPattern, result *Result) *comparison {
	var sides [2]*release
	parallel.For(len(sides), 1, func(i int) { sides[i] = newRelease(comparer.Auditors()[i], headers) })
	return &comparison{
		Comparer: comparer, Result: result, older: sides[0], newer: sides[1],
		met: map[meeting]bool{}, listed: map[*diff.Change]bool{}, enums: map[string]bool{}, folders: map[string]bool{},
		variables: map[string]bool{}, entities: map[diff.EntityPair]bool{},
		realigned: map[string]*diff.Change{}, passedOtherwise: map[diff.Pair]bool{},
	}
}

func (c *comparison) run() {
	c.HeadersUnused = c.HeadersUnused && !c.older.usesHeaders()
	if from, to := c.older.Target.Name, c.newer.Target.Name; from != to || len(c.newer.Files) == 0 {
		c.add(&Change{Subject: from, Kind: KindTarget, Effect: Breaks, Details: []Detail{TargetGone{from}}})
		return
	}
	c.watchTypedefs()
	c.compareExports()
	c.followTypes()
	c.compareOfferedEnums()
}

func (c *comparison) add(change *Change) {
	change.ByVariable = len(change.ReachedBy) > 0 && c.variables[change.ReachedBy[0]]
	c.Changes = append(c.Changes, change)
}
