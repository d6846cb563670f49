package compdb

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/structlens/structlens/model"
)

// Command is an entry's command line, with its response files read.
type Command struct {
	Dir, File string
	Compiler  string
	Arguments []string
	// Microsoft is set if the compiler takes the options of cl.exe.
	Microsoft bool
}

// Host is the machine on which a command is looked at.
type Host struct {
	// Locate tells where a recorded absolute path lies now.
	Locate func(recorded string) string
	Read   func(path string) (text string, ok bool)
}

// maxResponseFiles stops response files that name each other.
const maxResponseFiles = 256

// launchers run the compiler that follows them.
var launchers = []string{"ccache", "sccache", "distcc", "icecc", "buildcache"}

// Expand returns the command as it would read on a host. If that fails, the command
// still has all that could be read.
func (e *Entry) Expand(host Host) (*Command, error) {
	c := &Command{Dir: host.Locate(e.Directory), File: host.Locate(e.File)}
	words, onWindows := e.Arguments, e.isFromWindows()
	var err error
	if len(words) == 0 {
		words, err = split(e.Command, onWindows)
	}
	for len(words) > 0 && slices.Contains(launchers, programName(words[0])) {
		words = words[1:]
	}
	if len(words) == 0 {
		return c, cmp.Or(err, errors.New("its command names no compiler"))
	}
	c.Compiler = relocate(words[0], host)
	name := programName(c.Compiler)
	c.Microsoft = name == "cl" || name == "icl" || strings.Contains(name, "clang-cl") || slices.Contains(words, "--driver-mode=cl")
	r := expander{Command: c, host: host, windowsQuotes: onWindows || c.Microsoft}
	r.add(words[1:])
	return c, r.err
}

func programName(program string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(model.WithSlashes(program))), ".exe")
}

func (e *Entry) isFromWindows() bool {
	program, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(e.Command, `" `)), " ")
	hasDrive := func(name string) bool { return model.IsAbsolute(model.WithSlashes(name)) && name[0] != '/' }
	return hasDrive(e.Directory) || hasDrive(program) || strings.HasSuffix(program, ".exe") || program == "cl"
}

// loaderPath matches what Apple's linker takes for a folder, such as @rpath/libz.dylib.
var loaderPath = regexp.MustCompile(`^@(rpath|loader_path|executable_path)(/|$)`)

// expander puts the words of response files in the place of their names.
type expander struct {
	*Command
	host          Host
	windowsQuotes bool
	files         int
	err           error // the first
}

func (r *expander) add(words []string) {
	for _, word := range words {
		word = relocate(word, r.host)
		name, isResponseFile := strings.CutPrefix(word, "@")
		if !isResponseFile || loaderPath.MatchString(word) {
			r.Arguments = append(r.Arguments, word)
			continue
		}
		inner, err := r.responseFile(name)
		r.err = cmp.Or(r.err, err)
		r.add(inner)
	}
}

func (r *expander) responseFile(name string) ([]string, error) {
	r.files++
	if r.files > maxResponseFiles {
		return nil, fmt.Errorf("its command has more than %d response files", maxResponseFiles)
	}
	text, ok := r.host.Read(Resolve(r.Dir, name))
	if !ok {
		return nil, fmt.Errorf("its response file %s cannot be read", name)
	}
	return split(text, r.windowsQuotes)
}

// endsWithPath matches an absolute path, alone or joined to its option.
var endsWithPath = regexp.MustCompile(`^(-[-\w]*?=?|/I|/FI|@|)(/.*|[A-Za-z]:[/\\].*)$`)

func relocate(word string, host Host) string {
	match := endsWithPath.FindStringSubmatch(word)
	if match == nil {
		return word
	}
	recorded := path.Clean(model.WithSlashes(match[2]))
	if now := host.Locate(recorded); now != recorded {
		return match[1] + now
	}
	return word
}

func split(text string, onWindows bool) ([]string, error) {
	if onWindows {
		return splitWindows(text), nil
	}
	words, err := shellquote.Split(text)
	if err != nil {
		return nil, fmt.Errorf("its command cannot be read: %w", err)
	}
	return words, nil
}

// splitWindows cuts a command line as Microsoft's C runtime does. Only double quotes
// group, and backslashes escape only where a quote follows them.
func splitWindows(text string) (words []string) {
	var word strings.Builder
	inWord, quoted := false, false
	for rest := text; rest != ""; {
		slashes := len(rest) - len(strings.TrimLeft(rest, `\`))
		length := 1
		switch {
		case slashes > 0 && strings.HasPrefix(rest[slashes:], `"`):
			// Each pair stands for one, and one that is left over escapes the quote.
			word.WriteString(rest[:slashes/2])
			length = slashes
			if slashes%2 == 1 {
				word.WriteByte('"')
				length++
			}
		case slashes > 0:
			word.WriteString(rest[:slashes])
			length = slashes
		case quoted && strings.HasPrefix(rest, `""`):
			word.WriteByte('"')
			length = 2
		case rest[0] == '"':
			quoted = !quoted
		case !quoted && rest[0] <= ' ':
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord, rest = false, rest[1:]
			continue
		default:
			word.WriteByte(rest[0])
		}
		inWord, rest = true, rest[length:]
	}
	if inWord {
		words = append(words, word.String())
	}
	return words
}
