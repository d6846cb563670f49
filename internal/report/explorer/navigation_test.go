package explorer_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/report/explorer"
)

func TestSearchThenSelectGivesAURLThatReopens(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.expect("h1", "11 types.")
	b.expect(".tiles li", "9natural", "1packed", "1adjusted")
	b.search("NET::")
	b.expect(listed, "net::Sample", "net::Peer", "net::Header")
	b.click("#item-2")
	b.expect("h1 .name", "net::Header")
	b.expectWithin("dl", "packed: pack 2 gives this layout")
	if hash := evaluate[string](b.tab, "location.hash"); hash != "#type=net::Header" {
		t.Errorf("the URL ends in %q", hash)
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#type=net::Header"))
	b.expect("h1 .name", "net::Header")
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#type=%zz"))
	b.expect("[role=alert]", "This page has no type named %zz.")
}

func TestListSortsAndFilters(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.expect("#item-0 .name", "Session")
	b.click("#columns .number")
	b.expect("#item-0 .name", "Server")
	b.click("#columns .number")
	b.expect("#item-0 .name", "Status")
	b.click("#tags [data-tag=packed]")
	b.expect(listed, "net::Header")
}

func TestSystemTypesAreListedWhenAskedForOrAlone(t *testing.T) {
	in := demo(t)
	in.record("net::Peer").Sites[0].File = "/usr/include/net.h"
	b := open(t, in.writeAudit)
	b.search("net::")
	b.expect(listed, "net::Sample", "net::Header")
	b.expect("#count", "2 of 11 types; 1 system type hidden")
	b.press("p")
	b.expect(listed, "net::Peer")
	b.press(kb.Backspace)
	b.click("#tags button:last-child")
	b.expect(listed, "net::Sample", "net::Peer", "net::Header")
}

func TestKeysAloneReachAMemberTypeAndComeBack(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.search(kb.ArrowDown, kb.ArrowDown)
	b.expect("h1 .name", "net::Sample")
	b.press(kb.ArrowUp, kb.Enter)
	b.expect("#tooltip strong", "open")
	b.press(kb.ArrowRight)
	b.expectWithin("#tooltip", "7 bytes at 1")
	b.press(kb.ArrowRight, kb.ArrowRight)
	b.expect("#tooltip code", "net::Peer")
	b.press(kb.Enter)
	b.expect("h1 .name", "net::Peer")
	b.press(kb.Escape, kb.Home)
	b.expect("h1 .name", "Session")
}

func TestFilteredPageStillLinksToMemberTypes(t *testing.T) {
	in := demo(t)
	audit := in.audit(compare.Filter{Names: []*compare.Pattern{compare.ParsePattern("Server")}})
	b := open(t, func(w io.Writer) error { return explorer.Audit(w, audit, in.auditors, view) })
	b.expect(listed, "Server")
	b.show("Server")
	b.click("table a")
	b.expect("h1 .name", "Session")
	b.click("table a")
	b.expect("h1 .name", "net::Peer")
}

func TestSearchTakesATypeAsSourceHasItAndPutsAWholeNameFirst(t *testing.T) {
	b := open(t, large(t).writeAudit)
	for _, query := range []string{"inode", "struct inode", "const struct inode *"} {
		b.search(query)
		b.expect(listed, "inode", "inode_operations", "wrapper")
	}
	b.search("inode_t")
	b.expect(listed, "wrapper")
}

func TestBackReturnsToThePlaceThatASearchLeft(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.search("task", kb.Enter, kb.End, kb.ArrowUp, kb.ArrowUp)
	focus, scroll := b.text(":focus"), evaluate[int](b.tab, "document.querySelector('main').scrollTop")
	if scroll < 1000 {
		t.Fatalf("the end of the type is at %d pixels", scroll)
	}
	b.search("inode", kb.ArrowDown, kb.ArrowDown)
	b.expect("h1 .name", "inode_operations")
	b.run("history.back()")
	b.expect("h1 .name", "task")
	b.expect(":focus", focus)
	b.await(fmt.Sprint("document.querySelector('main').scrollTop === ", scroll))
	b.run("history.forward()")
	b.expect("h1 .name", "inode_operations")
}

func TestBackReturnsToTheViewAndTheLinkThatWasFollowed(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.show("task")
	b.click(".for-views button:last-child")
	b.click(".band:last-child a")
	b.expect("h1 .name", "inode")
	b.run("history.back()")
	b.expect(".for-views [aria-pressed=true]", "Reordered")
	b.await(inSight(".band:last-child a:focus"))
}

func TestFocusStaysInView(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.resize(1280, 400)
	b.search("task", kb.Enter)
	b.await(`document.activeElement.matches("main") || ` + inSight(":focus"))
	b.run(`document.querySelector(".cell").focus()`)
	for _, keys := range []string{kb.End, strings.Repeat(kb.ArrowUp, 25), kb.Home, strings.Repeat(kb.ArrowDown, 25)} {
		b.press(keys)
		b.await(inSight(".cell:focus"))
	}
}

func TestTooltipLeavesWithItsBox(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.search("task", kb.Enter)
	b.expect("#tooltip strong", "state")
	b.run("document.querySelector('main').scrollTop = 2000")
	b.expect("#tooltip")
	b.press(kb.End)
	b.expect("#tooltip strong", "last_inode")
	b.run("location.hash = ''")
	b.expect("#tooltip")
}

func TestDoubleClickFollowsOneLink(t *testing.T) {
	// Each type is drawn alike, so that the next link comes to lie under the pointer.
	b := open(t, compile(t, "struct c { struct c *next; }; struct b { struct c *next; }; struct a { struct b *next; } a;").writeAudit)
	for _, link := range []string{".cell", "table a"} {
		b.show("a")
		x, y := b.centre(link)
		b.do(chromedp.MouseClickXY(x, y))
		b.expect("h1 .name", "b")
		b.await(inSight(link))
		b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		b.settle()
		b.await(`location.hash === "#type=b"`)
		b.do(chromedp.MouseClickXY(x, y))
		b.expect("h1 .name", "c")
	}
}

func TestThemeIsRemembered(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	const background = "getComputedStyle(document.body).backgroundColor"
	before := evaluate[string](b.tab, background)
	changed := fmt.Sprintf("%s !== %q", background, before)
	b.click("#theme")
	b.await(changed)
	b.do(chromedp.Reload())
	b.expect("h1", "11 types.")
	b.await(changed)
}
