package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// Acceptance lets the changes to some names pass.
type Acceptance struct {
	Name   string // as a TYPE argument
	Reason string
}

// Candidate is a change that an acceptance may cover.
type Candidate struct {
	Names    []string // the main one first
	Accepted *string  // takes the reason
}

// Accept gives its reason to each change that an acceptance names, and returns the
// acceptances that name none.
func Accept(acceptances []Acceptance, candidates []Candidate) (unused []Acceptance) {
	standIns := make([]*model.Record, len(candidates))
	for i, c := range candidates {
		standIns[i] = &model.Record{Name: c.Names[0], Aliases: c.Names[1:]}
	}
	model.NumberRecords(standIns)
	for _, a := range acceptances {
		named := compare.ParsePattern(a.Name).Select(standIns)
		for _, r := range named {
			*candidates[r.Number].Accepted = a.Reason
		}
		if named == nil {
			unused = append(unused, a)
		}
	}
	return unused
}

// Names returns all that a changed type goes by.
func (c *Change) Names() []string {
	return slices.Concat([]string{c.Name, c.Either().Name}, c.Either().Aliases)
}

// AcceptWithRoots accepts a change that only follows from accepted ones.
func (c *Change) AcceptWithRoots() {
	if c.Roots != nil && !slices.ContainsFunc(c.Roots, func(root *Change) bool { return root.Accepted == "" }) {
		c.Accepted = c.Roots[0].Accepted
	}
}

// Accept applies a policy's acceptances.
func (r *Result) Accept(acceptances []Acceptance) {
	var candidates []Candidate
	for _, c := range r.Changes {
		candidates = append(candidates, Candidate{c.Names(), &c.Accepted})
	}
	r.NothingToAccept = Accept(acceptances, candidates)
	for _, c := range r.Changes {
		c.AcceptWithRoots()
	}
}
