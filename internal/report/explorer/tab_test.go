package explorer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

// patience is how long a browser may take over one step, on however busy a machine.
const patience = time.Minute

// tab is a page that is open in some browser.
type tab struct {
	testing.TB
	url string
	// execute returns the value of an expression, or what its promise gives.
	execute func(expression string) (json.RawMessage, error)
}

// newTab writes a page to a file, for a browser to open.
func newTab(t testing.TB, write func(io.Writer) error) *tab {
	t.Helper()
	var page bytes.Buffer
	if err := write(&page); err != nil {
		t.Fatal(err)
	}
	path := oracle.Write(t, t.TempDir(), "page.html", page.String())
	return &tab{TB: t, url: (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
}

func evaluate[T any](t *tab, expression string) (value T) {
	t.Helper()
	encoded, err := t.execute(expression)
	if err == nil {
		err = json.Unmarshal(encoded, &value)
	}
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (t *tab) run(statement string) {
	t.Helper()
	evaluate[bool](t, "("+statement+", true)")
}

// eventually reports whether a condition comes to hold.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// await waits for an expression to be true.
func (t *tab) await(expression string) {
	t.Helper()
	if !eventually(func() bool { return evaluate[bool](t, "Boolean("+expression+")") }) {
		t.Fatalf("it does not hold that %s", expression)
	}
}

// inSight is an expression for whether an element is on the screen, with nothing over it.
func inSight(selector string) string {
	return fmt.Sprintf(`((node) => {
		const box = node?.getBoundingClientRect();
		return box && [box.top + 2, box.bottom - 2].every((y) => node.contains(document.elementFromPoint(box.left + box.width / 2, y)));
	})(document.querySelector(%q))`, selector)
}

// texts returns the text of each visible element that a selector matches.
func (t *tab) texts(selector string) []string {
	t.Helper()
	return evaluate[[]string](t, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter((e) => e.checkVisibility({ visibilityProperty: true })).map((e) => e.textContent)`, selector))
}

func (t *tab) text(selector string) string {
	t.Helper()
	return strings.Join(t.texts(selector), "\n")
}

func (t *tab) expect(selector string, want ...string) {
	t.Helper()
	if !eventually(func() bool { return slices.Equal(t.texts(selector), want) }) {
		t.Fatalf("%s shows %q, want %q", selector, t.texts(selector), want)
	}
}

func (t *tab) expectWithin(selector, want string) {
	t.Helper()
	if !eventually(func() bool { return strings.Contains(t.text(selector), want) }) {
		t.Fatalf("%s shows %q, want %q in it", selector, t.text(selector), want)
	}
}

// show goes to a type by its URL.
func (t *tab) show(name string) {
	t.Helper()
	t.run(fmt.Sprintf(`location.hash = "type=" + encodeURIComponent(%q)`, name))
	t.expect("h1 .name", name)
}

// box is a part of a byte map, with the bits that it covers on the screen.
type box struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Offset int64  `json:"bit_offset"`
	Size   int64  `json:"bit_size"`
}

// measureMap reads the first drawing back from its pixels and addresses, and joins each
// box that runs over several strips.
func (t *tab) measureMap() []box {
	t.Helper()
	return evaluate[[]box](t, `(() => {
		const boxes = new Map();
		for (const cell of document.querySelectorAll("[data-side='0'] .word .cell")) {
			const lane = cell.parentElement.getBoundingClientRect(), drawn = cell.getBoundingClientRect(), strip = cell.closest(".word");
			const bitAt = (x) => 8 * strip.querySelector(".address").textContent + Math.round((x - lane.left) / lane.width * 64);
			const name = cell.querySelector(".label")?.textContent ?? cell.ariaLabel.split(",")[0];
			if (!boxes.has(cell.ariaLabel)) boxes.set(cell.ariaLabel, { kind: cell.dataset.kind, name, bit_offset: bitAt(drawn.left) });
			const box = boxes.get(cell.ariaLabel);
			box.bit_size = bitAt(drawn.right) + 64 * (strip.dataset.words - 1) - box.bit_offset;
		}
		return [...boxes.values()];
	})()`)
}
