package explorer_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

// firefoxPreferences keep Firefox off the network, and have it pick a free port.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`

// firefox is a tab of Firefox, which is driven through its Marionette protocol: each
// message is its length, a colon, and JSON.
type firefox struct {
	*tab
	connection net.Conn
	replies    *bufio.Reader
}

func openInFirefox(t *testing.T, write func(io.Writer) error) *firefox {
	t.Helper()
	oracle.Need(t, "firefox-esr")
	f := &firefox{tab: newTab(t, write)}
	profile := t.TempDir()
	oracle.Write(t, profile, "user.js", firefoxPreferences)
	cmd := exec.Command("firefox-esr", "--headless", "--offline", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// It must be gone before its profile is removed.
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
	var port []byte
	hasStarted := func() bool {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		return len(port) > 0
	}
	if !eventually(hasStarted) {
		t.Fatal("Firefox did not start")
	}
	connection, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", string(port)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	f.connection, f.replies = connection, bufio.NewReader(connection)
	f.receive() // its greeting
	f.call("WebDriver:NewSession", `{}`)
	t.Cleanup(func() { f.call("Marionette:Quit", `{}`) })
	f.execute = func(expression string) (json.RawMessage, error) {
		return f.call("WebDriver:ExecuteScript", `{"script": %s, "args": []}`, "return "+expression), nil
	}
	f.call("WebDriver:Navigate", `{"url": %s}`, f.url)
	return f
}

func (f *firefox) receive() []byte {
	f.Helper()
	var length int
	_ = f.connection.SetDeadline(time.Now().Add(5 * patience))
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		f.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.replies, message); err != nil {
		f.Fatal(err)
	}
	return message
}

// call sends a command, with some strings filled into its parameters, and returns its value.
func (f *firefox) call(command, parameters string, texts ...string) json.RawMessage {
	f.Helper()
	var quoted []any
	for _, text := range texts {
		encoded, _ := json.Marshal(text)
		quoted = append(quoted, encoded)
	}
	request := fmt.Sprintf(`[0, 1, %q, %s]`, command, fmt.Sprintf(parameters, quoted...))
	if _, err := fmt.Fprintf(f.connection, "%d:%s", len(request), request); err != nil {
		f.Fatal(err)
	}
	var direction, id int
	var failure *struct{ Message string }
	var result struct{ Value json.RawMessage }
	if err := json.Unmarshal(f.receive(), &[]any{&direction, &id, &failure, &result}); err != nil {
		f.Fatal(err)
	}
	if failure != nil {
		f.Fatalf("%s: %s", request, failure.Message)
	}
	return result.Value
}

// find returns the ID of the first element that a selector matches.
func (f *firefox) find(selector string) string {
	f.Helper()
	var found struct {
		ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
	}
	if err := json.Unmarshal(f.call("WebDriver:FindElement", `{"using": "css selector", "value": %s}`, selector), &found); err != nil {
		f.Fatal(err)
	}
	return found.ID
}

func (f *firefox) click(selector string) {
	f.Helper()
	f.call("WebDriver:ElementClick", `{"id": %s}`, f.find(selector))
}

func TestFirefoxSearchesDrawsFollowsAndComesBack(t *testing.T) {
	const enter = "\ue007"
	f := openInFirefox(t, demo(t).writeAudit)
	f.expect("h1", "11 types.")
	f.call("WebDriver:ElementSendKeys", `{"id": %s, "text": %s}`, f.find("#search"), "struct Session"+enter)
	f.expect("h1 .name", "Session")
	want := []box{{"member", "open", 0, 8}, {"hole", "7", 8, 56}, {"member", "started", 64, 64}, {"member", "peer", 128, 64}}
	if got := f.measureMap(); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("drawn as %v, want it to start with %v", got, want)
	}
	f.click(".for-views button:last-child")
	f.expect(".heading h2", "Session 40 bytes")
	f.click(".cell.linked")
	f.expect("h1 .name", "net::Peer")
	f.run("history.back()")
	f.expect(".heading h2", "Session 40 bytes")
	f.expect(":focus", "peer")
}
