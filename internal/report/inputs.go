package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Inputs is what was read.
type Inputs struct {
	Paths       []string // as the user gave them
	Programs    []*model.Program
	NonBinaries int     // files passed over
	Stripped    int     // binaries passed over
	Losses      []error // what could not be read
}

// Describe names a program, and tells what it is made of.
func (in Inputs) Describe(program *model.Program) Fact {
	name, format := program.Files[0].Path, program.Files[0].Format
	if len(program.Files) > 1 {
		name, format = listSome(in.Paths, 3, func(path string) string { return path }), prose.Count(len(program.Files), "file")
	}
	facts := []string{program.Target.Name, format, prose.Count(len(program.Units), "unit")}
	if program.Target.NoRules {
		facts[0] += ", which has no layout rules"
	}
	if compilers := compilerNames(program.Units); len(compilers) > 0 {
		facts = append(facts, strings.Join(compilers[:min(len(compilers), 3)], ", "))
	}
	return Fact{name, strings.Join(facts, "; ")}
}

// PassedOver counts the files that were not read. It is empty if there are none.
func (in Inputs) PassedOver() string {
	var passed []string
	if in.NonBinaries > 0 {
		passed = append(passed, prose.Count(in.NonBinaries, "other file"))
	}
	if in.Stripped > 0 {
		passed = append(passed, prose.Count(in.Stripped, "file")+" without debug info")
	}
	return prose.Join(passed, "and")
}

func (p *page) inputs(in Inputs) {
	for _, program := range in.Programs {
		fact := in.Describe(program)
		p.line(p.paint(fact.Label, text.Bold), ": ", fact.Text)
		if file := program.Files[0]; file.DebugFile != "" && len(program.Files) == 1 {
			p.line("  debug info from ", file.DebugFile)
		}
	}
	p.compilations(in.Programs...)
	if passed := in.PassedOver(); passed != "" {
		p.line("Passed over ", passed, ".")
	}
}

// compilerNames lists the compilers of the C and C++ units, the most used first.
func compilerNames(units []*model.Unit) []string {
	byProducer := map[*model.Producer]int{}
	for _, u := range units {
		if u.Producer != nil && u.Producer.Text != "" && !strings.HasPrefix(u.Producer.Text, "GNU AS") {
			byProducer[u.Producer]++
		}
	}
	counts := map[string]int{}
	for producer, n := range byProducer {
		counts[text.Snip(producer.String(), 32, "…")] += n
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
