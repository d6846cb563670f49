package decode

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// separators may stand between the bytes of a dump without addresses, as may any space.
const separators = " \t,:;-{}[]\"'\\"

var (
	// markedAddress is one with a colon, and perhaps GDB's name for it.
	markedAddress = regexp.MustCompile(`^(?:0[xX])?[[:xdigit:]]{4,}(?: <.*>)?:\s`)
	// plainAddress is told from data only by the single bytes that follow it.
	plainAddress = regexp.MustCompile(`^(?:0[[:xdigit:]]{5,}\s+|[[:xdigit:]]{4,}\s{2,})[[:xdigit:]]{2}(?:\s|$)`)
	// words follow an address as hexdump and od write them by default: as numbers, whose
	// bytes are in the order of the machine that made the dump.
	words = regexp.MustCompile(`^0[[:xdigit:]]{5,6}\s+(?:[[:xdigit:]]{4}|[[:xdigit:]]{8}|[[:xdigit:]]{16})(?:\s|$)|^0[0-7]{6}\s+[0-7]{6}(?:\s|$)`)
)

var errWords = errors.New("it lists words, whose byte order is not known; make it with xxd, hexdump -C or od -t x1")

func startsWithAddress(line string) (bool, error) {
	if words.MatchString(line) {
		return false, errWords
	}
	return markedAddress.MatchString(line) || plainAddress.MatchString(line), nil
}

func cutAddress(line string) (address, rest string) {
	address, rest = cutToken(line)
	// GDB names the address. In C++ that name may hold ">:" itself.
	if end := strings.LastIndex(rest, ">:"); strings.HasPrefix(rest, " <") && end >= 0 {
		rest = rest[end+len(">:"):]
	}
	address, _ = cutPrefix(strings.TrimSuffix(address, ":"))
	return address, rest
}

func cutToken(text string) (token, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// cutPrefix removes a 0x, or the x of a \x.
func cutPrefix(token string) (digits string, found bool) {
	for _, prefix := range []string{"0x", "0X", "x"} {
		digits, found = strings.CutPrefix(token, prefix)
		if found {
			return digits, true
		}
	}
	return token, false
}

// appendToken reads pairs of digits. With a prefix they are a number, and must be one byte.
func appendToken(data []byte, token string) ([]byte, error) {
	digits, isNumber := cutPrefix(token)
	if isNumber && len(digits) == 1 {
		digits = "0" + digits
	}
	longer, err := hex.AppendDecode(data, []byte(digits))
	switch {
	case errors.Is(err, hex.ErrLength):
		return nil, fmt.Errorf("%.20q has an odd number of digits", token)
	case err != nil || digits == "":
		return nil, fmt.Errorf("%.20q is not hexadecimal", token)
	case isNumber && len(digits) > 2:
		return nil, errWords
	}
	return longer, nil
}

func bareBytes(line string) (data []byte, err error) {
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, "//")
	for token := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators, r) }) {
		if data, err = appendToken(data, token); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// bytesBeforeText reads what follows an address. A column of text may come last, and may
// look like more bytes; it is known by saying the same as those before it.
func bytesBeforeText(rest string) (data []byte, err error) {
	data = []byte{}
	for token, after := cutToken(rest); token != ""; token, after = cutToken(after) {
		data, err = appendToken(data, token)
		if errors.Is(err, errWords) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%w, and is not the text of the bytes before it", err)
		}
		if strings.HasPrefix(after, "  ") && lettersOf(after) == lettersOf(string(data)) {
			break
		}
	}
	return data, nil
}

// lettersOf keeps the characters that every tool shows as they are.
func lettersOf(text string) string {
	var letters []byte
	for _, c := range []byte(text) {
		if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			letters = append(letters, c)
		}
	}
	return string(letters)
}
