package compile

import (
	"slices"
	"strings"
	"testing"
)

func TestLanguageFollowsNameAndFlags(t *testing.T) {
	for command, want := range map[string][]language{
		"a.c":               {inC},
		"a.C":               {inCPlusPlus},
		"a.HPP":             {inCPlusPlus},
		"a.h":               {inC, inCPlusPlus},
		"a.h -std=gnu++17":  {inCPlusPlus},
		"a.c -std=c++17":    {inC},
		"a.c -x c++":        {inCPlusPlus},
		"a.hpp -xc":         {inC},
		"a.h -x c++-header": {inCPlusPlus},
		"a.h -x":            {inC, inCPlusPlus},
		"a.o":               nil,
	} {
		words := strings.Fields(command)
		if got := languagesOf(words[0], words[1:]); !slices.Equal(got, want) {
			t.Errorf("%s: got %v; want %v", command, got, want)
		}
	}
}

func TestProbeDropsTheLinesThatTheCompilerRefuses(t *testing.T) {
	lines := []string{"a", "b", "c"}
	elsewhere := &Error{Message: []string{"wire.h:2:1: error: no", probeName + ":4:1: error: no"}}
	if blankOut(lines, elsewhere) {
		t.Errorf("an error elsewhere leaves %q", lines)
	}
	refusal := &Error{Message: []string{probeName + ":1:7: error: no", probeName + "(3,7): error: no"}}
	if !blankOut(lines, refusal) || !slices.Equal(lines, []string{"", "b", ""}) {
		t.Errorf("got %q", lines)
	}
}

func TestCauseIsTheFirstError(t *testing.T) {
	refusal := &Error{Message: []string{"In file included from a.c:1:", "a.h:2:1: error: first", "a.h:3:1: error: second"}}
	if got := refusal.Cause(); got != "a.h:2:1: error: first" {
		t.Errorf("got %q", got)
	}
}
