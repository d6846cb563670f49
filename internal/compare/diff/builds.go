package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Result is the outcome of comparing two builds.
type Result struct {
	Old, New []*model.Program
	// Compared counts the pairs of records, and ComparedEnums those of enums.
	Compared, ComparedEnums int
	// Changes has the root causes first, those with the widest effect ahead.
	Changes []*Change
	// Pairs gives each compared record in both builds, changed or not. They are
	// judged on demand.
	Pairs []func() [2]*compare.Type
	// OnlyDeclared names the records that both builds declare and neither defines.
	OnlyDeclared []string
	// CharacterSigns is set if the targets disagree on the sign of a character that a type holds.
	CharacterSigns bool
	// NothingToAccept has the acceptances that name no change.
	NothingToAccept []Acceptance
	// NeedsSymbols is set if functions and variables might pair types that are left over,
	// or tell how a class is passed.
	NeedsSymbols bool
}

// Count returns how many changes are of a kind.
func (r *Result) Count(kind Kind) (n int) {
	for _, c := range r.Changes {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

// NamedPair asks for a type of the old build to be held against one of the new.
type NamedPair struct{ Old, New *compare.Pattern }

// Comparers returns a comparer for each old program. Builds of one ABI each are compared
// whatever their ABIs; otherwise equal ABIs pair up, and one that is gone meets an empty program.
func Comparers(older, newer []*compare.Auditor) (comparers []*Comparer, err error) {
	err = errors.New("they hold several ABIs and have none in common; compare one file with another")
	for _, a := range older {
		i := slices.IndexFunc(newer, func(b *compare.Auditor) bool {
			return a.Program.Target.Rules().Name == b.Program.Target.Rules().Name || len(older)+len(newer) == 2
		})
		other := compare.NewAuditor(&model.Program{Target: a.Program.Target})
		if i >= 0 {
			other, err = newer[i], nil
		}
		comparers = append(comparers, NewComparer(a, other))
	}
	return comparers, err
}

// Builds compares two builds. A type counts if it passes the filter on either side, or
// is in a named pair.
func Builds(older, newer []*compare.Auditor, filter *compare.Filter, named ...NamedPair) (*Result, error) {
	result := &Result{Old: Programs(older), New: Programs(newer)}
	comparers, err := Comparers(older, newer)
	if err != nil {
		return nil, err
	}
	for _, pair := range named {
		if err := addNamedPair(comparers, pair); err != nil {
			return nil, err
		}
	}
	for _, c := range comparers {
		c.compareRecords(filter, result)
		c.compareEnums(filter, result)
		c.compareTypedefs(filter, result)
		result.CharacterSigns = result.CharacterSigns || c.characterSigns
		result.NeedsSymbols = result.NeedsSymbols || c.needsBodies
	}
	if !filter.IsSet() {
		result.listParts()
	}
	slices.Sort(result.OnlyDeclared)
	result.OnlyDeclared = slices.Compact(result.OnlyDeclared)
	Fold(result.Changes)
	return result, nil
}

// listParts adds the changes that explain others, where their names have paired other variants.
func (r *Result) listParts() {
	listed := map[*Change]bool{}
	for _, c := range r.Changes {
		listed[c] = true
	}
	for c := range model.PostOrder((*Change).causes, r.Changes...) {
		if !listed[c] && !c.IsEnum {
			r.Changes = append(r.Changes, c)
		}
	}
}

// Programs returns those of some auditors.
func Programs(auditors []*compare.Auditor) (programs []*model.Program) {
	for _, a := range auditors {
		programs = append(programs, a.Program)
	}
	return programs
}

func addNamedPair(comparers []*Comparer, named NamedPair) error {
	hasOld, isPaired := false, false
	for _, c := range comparers {
		older, newer := named.Old.Select(c.older.Program.Records), named.New.Select(c.newer.Program.Records)
		for _, found := range [][]*model.Record{older, newer} {
			if len(found) > 0 && found[0].Name != found[len(found)-1].Name {
				return fmt.Errorf("--pair %s=%s could mean %s or %s; give the full name", named.Old.Text, named.New.Text, found[0].Name, found[len(found)-1].Name)
			}
		}
		hasOld = hasOld || len(older) > 0
		if len(older) == 0 || len(newer) == 0 {
			continue
		}
		isPaired = true
		// The side with fewer variants repeats its last.
		for i := range max(len(older), len(newer)) {
			c.named = append(c.named, Pair{older[min(i, len(older)-1)], newer[min(i, len(newer)-1)]})
		}
	}
	switch {
	case !hasOld:
		return fmt.Errorf("--pair: the old build defines no type %s", named.Old.Text)
	case !isPaired:
		return fmt.Errorf("--pair: the new build defines no type %s", named.New.Text)
	default:
		return nil
	}
}

func (c *Comparer) compareRecords(filter *compare.Filter, result *Result) {
	wanted := map[*model.Record]bool{}
	if filter.IsSet() {
		for _, r := range slices.Concat(c.older.Selected(filter), c.newer.Selected(filter)) {
			wanted[r] = true
		}
	}
	matches := c.match()
	result.NeedsSymbols = result.NeedsSymbols || c.usesMayPair(matches)
	for _, m := range matches {
		if filter.IsSet() && !wanted[m.Old] && !wanted[m.New] && !slices.Contains(c.named, m.Pair) {
			continue
		}
		var change *Change
		if m.Old == nil || m.New == nil {
			change = c.oneSided(m)
		} else {
			change = c.NoteNewName(m.Pair, c.Records(m.Old, m.New))
		}
		if change == nil || change.Kind.IsCompared() {
			result.Compared++
			result.Pairs = append(result.Pairs, func() [2]*compare.Type { return [2]*compare.Type{c.older.Type(m.Old), c.newer.Type(m.New)} })
		}
		if change == nil {
			continue
		}
		if change.Kind == Incomparable || change.Kind == Removed {
			change.FromSnapshot = m.Old != nil && isSnapshot(c.older) || m.New != nil && isSnapshot(c.newer)
		}
		result.Changes = append(result.Changes, change)
	}
	result.OnlyDeclared = append(result.OnlyDeclared, c.onlyDeclared(filter, wanted)...)
}

// NoteNewName adds to a change that the record has another tag, if it has.
func (c *Comparer) NoteNewName(pair Pair, change *Change) *Change {
	isTagged := func(r *model.Record) bool { return HasStableName(r) && !r.NamedByTypedef }
	if !isTagged(pair.Old) || !isTagged(pair.New) || slices.Contains(c.named, pair) || c.AreOtherInstances(pair) ||
		c.MeaningsIn(pair).sameName(TypeOf(pair.Old), TypeOf(pair.New)) {
		return change
	}
	if change == nil {
		change = c.newChange(pair)
	}
	if change.Kind == "" || change.Kind == Extended {
		change.Kind = Renamed
	}
	change.Details = slices.Insert(change.Details, 0, Detail(OtherRecord{pair.Old.Name, pair.New.Name}))
	return change
}

// onlyDeclared lists what neither build defines. With a filter, it must have a name that
// is asked for, or be held by a record that is.
func (c *Comparer) onlyDeclared(filter *compare.Filter, wanted map[*model.Record]bool) (names []string) {
	var standIns []*model.Record
	undefined := lists.GroupBy(c.newer.Program.Undefined, func(d model.Declared) string { return c.key(d.Name) })
	for _, d := range c.older.Program.Undefined {
		if undefined[c.key(d.Name)] != nil && !strings.HasPrefix(model.Unqualified(d.Name), "_") {
			standIns = append(standIns, &model.Record{Name: d.Name})
		}
	}
	asked := map[string]bool{}
	for r := range wanted {
		for t := range r.Decl.PartTypes() {
			if declared := t.Declared(); declared != nil {
				asked[declared.Name] = true
			}
		}
	}
	for _, pattern := range filter.Names {
		for _, r := range pattern.Select(standIns) {
			asked[r.Name] = true
		}
	}
	for _, r := range standIns {
		if !filter.Chooses() || asked[r.Name] {
			names = append(names, r.Name)
		}
	}
	return names
}

func (c *Comparer) compareEnums(filter *compare.Filter, result *Result) {
	pairs := slices.DeleteFunc(c.Entities(model.Enumeration), func(pair EntityPair) bool {
		return !isListed(pair.Old.Type) || !isListed(pair.New.Type)
	})
	listed := map[*Change]bool{}
	for _, pair := range c.selected(filter, pairs) {
		result.ComparedEnums++
		if change := c.Enums(pair.Old.Type, pair.New.Type); change != nil && !listed[change] {
			listed[change], result.Changes = true, append(result.Changes, change)
		}
	}
}

func (c *Comparer) compareTypedefs(filter *compare.Filter, result *Result) {
	for _, pair := range c.selected(filter, c.RealignedTypedefs()) {
		result.Compared++
		result.Changes = append(result.Changes, c.Typedef(pair))
	}
}

// selected returns the enums or typedefs that pass a filter.
func (c *Comparer) selected(filter *compare.Filter, pairs []EntityPair) (chosen []EntityPair) {
	if !filter.IsSet() {
		return pairs
	}
	program := &model.Program{Target: c.newer.Program.Target}
	for _, pair := range pairs {
		program.Records = append(program.Records, standIn(pair.New))
	}
	model.NumberRecords(program.Records)
	for _, r := range compare.NewAuditor(program).Selected(filter) {
		chosen = append(chosen, pairs[r.Number])
	}
	return chosen
}

func isSnapshot(a *compare.Auditor) bool {
	return slices.ContainsFunc(a.Program.Files, func(f model.File) bool { return f.Snapshot })
}

func (c *Comparer) oneSided(m match) *Change {
	var change *Change
	var reason Reason
	if m.Old != nil {
		change = &Change{Name: m.Old.Name, Kind: Removed, Old: c.older.Type(m.Old)}
		reason = OnlyDeclaredInNewBuild
	} else {
		change = &Change{Name: m.New.Name, Kind: Added, New: c.newer.Type(m.New)}
		reason = OnlyDeclaredInOldBuild
	}
	if m.declared {
		change.Kind, change.Reasons = Incomparable, []Reason{reason}
	}
	return change
}
