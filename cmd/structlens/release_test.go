package main

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

func outputOf(t *testing.T, arguments ...string) string {
	t.Helper()
	var output bytes.Buffer
	if status := run(arguments, &output, &output); status != statusOK {
		t.Fatalf("%v gave status %d: %s", arguments, status, &output)
	}
	return output.String()
}

func TestVersionIsTheChangelogs(t *testing.T) {
	latest := regexp.MustCompile(`(?m)^## (.*)`).FindStringSubmatch(docRead(t, "CHANGELOG.md"))[1]
	if words := strings.Fields(outputOf(t, "--version")); len(words) < 3 || words[2] != latest {
		t.Errorf("--version gives %q, but the changelog starts with %s", words, latest)
	}
}

func TestManPageSaysAllThatTheHelpSays(t *testing.T) {
	dir := t.TempDir()
	oracle.Write(t, dir, "structlens.1", outputOf(t, "man"))
	// With -z, groff prints nothing but its warnings.
	oracle.Need(t, "groff")
	if warnings := oracle.Run(t, dir, "sh", "-c", "groff -k -man -Tutf8 -ww -z structlens.1 2>&1"); len(warnings) > 0 {
		t.Errorf("groff warns: %s", warnings)
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	page := oneLine(string(oracle.Run(t, dir, "groff", "-k", "-man", "-Tutf8", "-P-cbou", "-rLL=1000n", "structlens.1")))
	isFurniture := regexp.MustCompile(`^(Usage:|Examples:|Flags:|-h, --help)`).MatchString
	for _, cmd := range newRoot().Commands() {
		for line := range strings.Lines(outputOf(t, cmd.Name(), "--help")) {
			line = strings.TrimSuffix(oneLine(line), " [flags]")
			if !isFurniture(line) && !strings.Contains(page, line) {
				t.Errorf("the page lacks this from %s: %s", cmd.Name(), line)
			}
		}
	}
}
