package explorer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

//go:embed assets
var assets embed.FS

// The scripts become one module, and so see each other's declarations.
var (
	scripts = []string{
		"data.js", "dom.js", "words.js", "route.js", "tooltip.js", "geometry.js", "bytemap.js", "tables.js", "pointing.js",
		"layouts.js", "switch.js", "detail.js", "summary.js", "search.js", "list.js", "theme.js", "history.js", "main.js",
	}
	styles = []string{"theme.css", "page.css", "layouts.css", "bytemap.css", "print.css"}
)

func joinAssets(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		contents, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // the names are constants
		}
		joined.Write(contents)
	}
	// A browser hashes the text after it has changed any CRLF to LF.
	return strings.ReplaceAll(joined.String(), "\r\n", "\n")
}

// hashSource allows one inline script or style in a content security policy.
func hashSource(contents string) string {
	sum := sha256.Sum256([]byte(contents))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// writeDocument writes the page around its data.
func writeDocument(w io.Writer, d *data) error {
	script, style := joinAssets(scripts...), joinAssets(styles...)
	policy := "default-src 'none'; script-src " + hashSource(script) + "; style-src " + hashSource(style) + "; require-trusted-types-for 'script'"
	fill := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script)
	before, after, _ := strings.Cut(joinAssets("page.html"), "{{data}}")
	if _, err := io.WriteString(w, fill.Replace(before)); err != nil {
		return err
	}
	// The encoder escapes '<', so no name can close the element around it.
	if err := json.NewEncoder(w).Encode(d); err != nil {
		return err
	}
	_, err := io.WriteString(w, fill.Replace(after))
	return err
}
