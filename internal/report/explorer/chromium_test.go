package explorer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

var stopChromium = func() {}

// chromium starts the one browser that all tests share. It can look up no host.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*patience), chromedp.StartTimeout(2*patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // the sandbox does not start as root, which is usual in CI
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	stopChromium = func() { closeTab(); stop() }
	return ctx, chromedp.Do(ctx)
})

func TestMain(m *testing.M) {
	defer func() { stopChromium() }()
	m.Run()
}

// browser is a tab of Chromium, with a history and a storage of its own.
type browser struct {
	*tab
	ctx context.Context
}

// open writes a page and loads it.
func open(t testing.TB, write func(io.Writer) error) *browser {
	t.Helper()
	oracle.Need(t, "chromium")
	shared, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	ctx, stopClock := context.WithTimeout(ctx, 5*patience)
	t.Cleanup(stopClock)
	b := &browser{newTab(t, write), ctx}
	b.execute = func(expression string) (json.RawMessage, error) {
		return chromedp.Run(ctx, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
	}
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(b.url))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// settle waits until the page has handled its pending events and is drawn.
func (b *browser) settle() {
	b.Helper()
	evaluate[bool](b.tab, `new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))`)
}

func (b *browser) resize(width, height int64) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	b.await(fmt.Sprint("innerWidth === ", width, " && innerHeight === ", height))
	b.settle()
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
	b.press("/")
	b.run("document.querySelector('#search:focus').select()")
	b.press(kb.Backspace, strings.Join(keys, ""))
}

// centre scrolls to the first element that a selector matches, and returns where it is.
func (b *browser) centre(selector string) (x, y float64) {
	b.Helper()
	node := fmt.Sprintf("document.querySelector(%q)", selector)
	b.await(node + "?.checkVisibility()")
	b.run(inSight(selector) + " || " + node + `.scrollIntoView({ block: "center" })`)
	b.settle()
	at := evaluate[[2]float64](b.tab, "((box) => [box.x + box.width / 2, box.y + box.height / 2])("+node+".getClientRects()[0])")
	return at[0], at[1]
}

func (b *browser) click(selector string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.centre(selector)))
	b.settle()
}

func (b *browser) tap(selector string) {
	b.Helper()
	b.do(chromedp.TapXY(b.centre(selector)))
	b.settle()
}

// allowPasting lets the test's scripts read the clipboard.
func (b *browser) allowPasting() {
	b.Helper()
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
		BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
	if err != nil {
		b.Fatal(err)
	}
}
