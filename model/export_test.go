package model

import "strings"

// SpelledTriples returns every combination in the tables of triples, accepted or not.
func SpelledTriples() (triples []string) {
	for _, m := range machines {
		for _, s := range m.systems {
			for _, arch := range m.spellings {
				for _, rest := range s.spellings {
					triples = append(triples, strings.TrimSuffix(arch+"-"+rest, "-"))
				}
			}
		}
	}
	return triples
}

// AllTargets returns the rows and their twins.
func AllTargets() []*Target { return allTargets }
