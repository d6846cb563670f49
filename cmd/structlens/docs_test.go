package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/model"
)

const docRoot = "../.."

// docPages returns the paths of the manual's pages, from docRoot.
func docPages(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(docRoot, "docs", "*.md"))
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	pages := []string{"README.md", "CHANGELOG.md"}
	for _, path := range paths {
		pages = append(pages, "docs/"+filepath.Base(path))
	}
	return pages
}

func docRead(t *testing.T, page string) string {
	return strings.ReplaceAll(string(oracle.Read(t, filepath.Join(docRoot, page))), "\r\n", "\n")
}

var docFence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// docStep is a command of a console block, and the lines shown under it.
type docStep struct{ command, shown string }

func docSteps(section string) (steps []docStep) {
	for _, block := range docFence.FindAllStringSubmatch(section, -1) {
		if block[1] != "console" {
			continue
		}
		for line := range strings.Lines(block[2]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok || len(steps) == 0 {
				steps = append(steps, docStep{command: strings.TrimSpace(command)})
			} else {
				steps[len(steps)-1].shown += line
			}
		}
	}
	return steps
}

// docMatches reports whether output is what a page shows. There, "..." stands for
// any text or, alone on a line, for any lines.
func docMatches(shown, output string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}

// docPlay runs steps in a new folder that holds a copy of the fixtures.
func docPlay(t *testing.T, steps []docStep) {
	dir, status := t.TempDir(), statusOK
	for _, folder := range []string{"bin", "cases", "demo"} {
		if err := os.CopyFS(filepath.Join(dir, "fixtures", folder), os.DirFS(oracle.Fixture(folder))); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	for _, step := range steps {
		words, err := shellquote.Split(step.command)
		if err != nil || len(words) < 2 {
			t.Fatalf("cannot run %q: %v", step.command, err)
		}
		var output bytes.Buffer
		switch {
		case words[0] == "cat":
			oracle.Write(t, dir, words[1], step.shown)
			continue
		case step.command == "echo $?":
			output.WriteString(strconv.Itoa(status) + "\n")
		case words[0] == "structlens":
			if len(words) > 2 && compile.IsSource(words[2]) {
				oracle.Need(t, "cc")
			}
			status = run(words[1:], &output, &output)
		default:
			output.Write(oracle.Run(t, dir, words...))
		}
		if !docMatches(step.shown, output.String()) || status == statusFailure && !strings.Contains(step.shown, "structlens: ") {
			t.Fatalf("$ %s\n%s\nbut the page shows:\n%s", step.command, &output, step.shown)
		}
	}
}

func TestDocsShowWhatTheCommandsPrint(t *testing.T) {
	played := 0
	for _, page := range docPages(t) {
		for section := range strings.SplitSeq(docRead(t, page), "\n## ") {
			if steps := docSteps(section); len(steps) > 0 {
				heading, _, _ := strings.Cut(section, "\n")
				t.Run(filepath.Base(page)+"/"+docAnchor(heading), func(t *testing.T) { docPlay(t, steps) })
				played++
			}
		}
	}
	if played == 0 {
		t.Fatal("no page has a console block")
	}
}

func docRequire(t *testing.T, page, text string) {
	t.Helper()
	if !strings.Contains(docRead(t, page), text) {
		t.Errorf("%s lacks %q", page, text)
	}
}

func TestDocsExplainEveryRule(t *testing.T) {
	for _, rule := range append(slices.Clone(check.Rules), compare.ReorderablePadding, compare.SharedCacheLine) {
		docRequire(t, "docs/findings.md", "\n### "+string(rule)+"\n\n")
	}
}

func TestDocsListEveryTarget(t *testing.T) {
	for _, name := range model.TargetNames() {
		docRequire(t, "docs/rules.md", "`"+name+"`")
	}
}

func TestDocsListEveryFlag(t *testing.T) {
	page, flags := docRead(t, "docs/commands.md"), regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`)
	for _, cmd := range newRoot().Commands() {
		for _, flag := range flags.FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1) {
			if !regexp.MustCompile("`" + flag[1] + "[ `]").MatchString(page) {
				t.Errorf("docs/commands.md lacks %s of %s", flag[1], cmd.Name())
			}
		}
	}
}

var docNotInAnchor = regexp.MustCompile(`[^\w -]`)

// docAnchor returns the fragment that GitHub gives a heading.
func docAnchor(heading string) string {
	return strings.ReplaceAll(strings.TrimSpace(docNotInAnchor.ReplaceAllString(strings.ToLower(heading), "")), " ", "-")
}

func TestDocsLinksResolve(t *testing.T) {
	links, headings := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ .*`)
	prose := func(page string) string { return docFence.ReplaceAllString(docRead(t, page), "") }
	for _, page := range docPages(t) {
		for _, link := range links.FindAllStringSubmatch(prose(page), -1) {
			target, fragment := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			isTarget := func(heading string) bool { return docAnchor(heading) == fragment }
			if _, err := os.Stat(filepath.Join(docRoot, target)); err != nil {
				t.Errorf("%s links to %s, which is missing", page, target)
			} else if fragment != "" && !slices.ContainsFunc(headings.FindAllString(prose(target), -1), isTarget) {
				t.Errorf("%s links to %s#%s, which is no heading there", page, target, fragment)
			}
		}
	}
}
