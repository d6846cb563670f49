package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// compiledSource is one source, as it was compiled for several ABIs. Its methods take nil
// for an input of any other kind.
type compiledSource struct {
	// byTarget has the usual compiler's program for each ABI that no compiler reaches.
	byTarget  map[*model.Target]*compare.Auditor
	predicted map[*model.Record]bool
	names     map[*compare.Auditor]map[string][]*model.Record
}

// load compiles a source for each target. If some cannot be reached, the usual compiler's
// program comes first, for the rules to start from.
func (c *predictCommand) load(cmd *cobra.Command, path string) (*loaded, error) {
	c.input.options.MeasureAlignments = true
	if len(c.targets) == 0 || !compile.IsSource(path) {
		return c.input.load(cmd, path)
	}
	c.source = &compiledSource{
		byTarget:  map[*model.Target]*compare.Auditor{},
		predicted: map[*model.Record]bool{},
		names:     map[*compare.Auditor]map[string][]*model.Record{},
	}
	var builds []*loaded
	var uncompiled []report.Uncompiled
	for _, target := range c.targets {
		flags := c.input
		flags.options.Target = target
		switch in, err := flags.load(cmd, path); {
		case errors.Is(err, errInterrupted):
			return nil, err
		case err != nil:
			uncompiled = append(uncompiled, report.Uncompiled{ABI: target, Why: causeOf(err)})
		default:
			builds = append(builds, in)
			c.source.byTarget[target] = in.auditors[0]
		}
	}
	if uncompiled != nil {
		usual, err := c.input.load(cmd, path)
		if err != nil {
			return nil, err
		}
		builds = slices.Insert(builds, 0, usual)
		for _, u := range uncompiled {
			c.source.byTarget[u.ABI] = usual.auditors[0]
		}
	}
	all := builds[0]
	all.uncompiled = uncompiled
	for _, in := range builds[1:] {
		if in.Programs[0].Target != all.Programs[0].Target {
			all.Programs = append(all.Programs, in.Programs[0])
			all.auditors = append(all.auditors, in.auditors[0])
		}
	}
	return all, nil
}

// causeOf says in one line why a source was not compiled.
func causeOf(err error) string {
	if refusal, ok := errors.AsType[*compile.Error](err); ok {
		return refusal.Cause()
	}
	if about, ok := errors.AsType[*load.InputError](err); ok {
		err = about.Err
	}
	return prose.Printable(err.Error())
}

// counterpart returns the record from which to predict a type for a target. It has none
// if the source does not define the type there.
func (s *compiledSource) counterpart(what chosen, target *model.Target) chosen {
	if s == nil {
		return what
	}
	found := chosen{auditor: s.byTarget[target]}
	namesakes := s.byName(found.auditor)[model.CanonicalName(what.record.Name)]
	for _, r := range namesakes {
		if len(namesakes) == 1 || r.Site().SamePlace(what.record.Site()) {
			found.record, s.predicted[r] = r, true
		}
	}
	return found
}

// byName allows for each compiler's own way to spell the arguments of a template.
func (s *compiledSource) byName(a *compare.Auditor) map[string][]*model.Record {
	if s.names[a] == nil {
		s.names[a] = lists.GroupBy(a.Program.Records, func(r *model.Record) string { return model.CanonicalName(r.Name) })
	}
	return s.names[a]
}

// hasPredicted reports whether a record has been met as the counterpart of another.
func (s *compiledSource) hasPredicted(what chosen) bool { return s != nil && s.predicted[what.record] }
