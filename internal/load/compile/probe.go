package compile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// AnswerName is the struct that is as large as the alignment of the i-th type of a probe.
func AnswerName(i int) string { return "structlens_alignment_" + strconv.Itoa(i) }

const probeName = "structlens_probe"

var probeLine = regexp.MustCompile(probeName + `[:(](\d+)`)

// ProbeAlignments compiles the source once more, in the same way, and then a struct for
// each type as it is spelled. One that the compiler does not know gets none.
func (o *Object) ProbeAlignments(ctx context.Context, types []string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "structlens-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	j := o.job
	j.Flags = append(slices.Clip(j.Flags), "-include", j.path)
	j.dir, j.path = dir, filepath.Join(dir, probeName)
	if j.language == inCPlusPlus {
		j.Flags = append(j.Flags, "-fno-access-control")
	}
	if o.way.clang {
		j.Flags = append(j.Flags, "-ferror-limit=0")
	}
	lines := make([]string, len(types))
	for i, spelling := range types {
		lines[i] = fmt.Sprintf("struct %s { char bytes[__alignof__(%s)]; };", AnswerName(i), spelling)
	}
	const attempts = 3
	for range attempts {
		if err := os.WriteFile(j.path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
			return nil, err
		}
		probe, err := j.try(ctx, o.way)
		if err == nil {
			return probe.Data, nil
		}
		if refusal, ok := errors.AsType[*Error](err); !ok || !blankOut(lines, refusal) {
			return nil, err
		}
	}
	return nil, errors.New("the compiler refuses the names of its types")
}

// blankOut empties the lines of a probe that a message is about, and reports whether it names any.
func blankOut(lines []string, refusal *Error) (found bool) {
	for _, match := range probeLine.FindAllStringSubmatch(strings.Join(refusal.Message, "\n"), -1) {
		if number, err := strconv.Atoi(match[1]); err == nil && number >= 1 && number <= len(lines) {
			lines[number-1], found = "", true
		}
	}
	return found
}
