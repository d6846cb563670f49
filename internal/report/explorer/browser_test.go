package explorer_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

const patience = 2 * time.Minute

// browser is a headless Chromium with one page open.
type browser struct {
	testing.TB
	ctx context.Context
	url string
}

// open writes a page and loads it.
func open(t testing.TB, write func(io.Writer) error) *browser {
	t.Helper()
	oracle.Need(t, "chromium")
	var page bytes.Buffer
	if err := write(&page); err != nil {
		t.Fatal(err)
	}
	path := oracle.Write(t, t.TempDir(), "page.html", page.String())

	// Chromium's sandbox does not start as root, which is usual in CI.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.NoSandbox, chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(patience))
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })

	b := &browser{t, ctx, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
	b.do(chromedp.Navigate(b.url))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b *browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// settle waits until the page has handled its pending events and is drawn.
func (b *browser) settle() {
	b.Helper()
	evaluate[bool](b, `new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))`)
}

func (b *browser) press(keys ...string) {
	b.Helper()
	b.do(chromedp.KeyEvent(strings.Join(keys, "")))
	b.settle()
}

// search reaches the search box by its key, and types into it.
func (b *browser) search(keys ...string) {
	b.Helper()
	// chromedp types a key's character even if the page has taken the key.
	b.press("/", kb.Backspace, strings.Join(keys, ""))
}

func (b *browser) click(selector string) {
	b.Helper()
	if len(b.texts(selector)) == 0 {
		b.Fatalf("there is no %s to click", selector)
	}
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.settle()
}

// show goes to a type by its URL.
func (b *browser) show(name string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`new Promise((done) => {
		addEventListener("hashchange", () => done(true), { once: true });
		location.hash = "type=" + encodeURIComponent(%q);
	})`, name))
	b.expect("h1 .name", name)
}

// texts returns the text of each visible element that a selector matches.
func (b *browser) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent)`, selector))
}

func (b *browser) expect(selector string, want ...string) {
	b.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (b *browser) expectWithin(selector, want string) {
	b.Helper()
	if got := strings.Join(b.texts(selector), "\n"); !strings.Contains(got, want) {
		b.Errorf("%s shows %q, want %q in it", selector, got, want)
	}
}

// box is a part of a byte map, with the bits that it covers on the screen.
type box struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Offset int64  `json:"bit_offset"`
	Size   int64  `json:"bit_size"`
}

// measureMap reads the first byte map back from its pixels, and joins each box
// that runs over several lines.
func (b *browser) measureMap() []box {
	b.Helper()
	return evaluate[[]box](b, `(() => {
		const map = document.querySelector(".map"), lineBits = 8 * map.style.getPropertyValue("--bytes"), boxes = new Map();
		for (const cell of map.querySelectorAll(".line .cell")) {
			const lane = cell.parentElement.getBoundingClientRect(), drawn = cell.getBoundingClientRect();
			const lineStart = 8 * cell.closest(".line").querySelector(".address").textContent;
			const bitAt = (x) => lineStart + Math.round((x - lane.left) / lane.width * lineBits);
			if (!boxes.has(cell.ariaLabel)) boxes.set(cell.ariaLabel, { kind: cell.dataset.kind, name: cell.textContent, bit_offset: bitAt(drawn.left) });
			const box = boxes.get(cell.ariaLabel);
			box.bit_size = bitAt(drawn.right) - box.bit_offset;
		}
		return [...boxes.values()];
	})()`)
}
