package object

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Member is a file inside another.
type Member struct {
	Name string
	Data []byte
	// External is set in a thin archive, which holds only the member's path.
	External bool
}

const (
	archiveMagic, thinArchiveMagic = "!<arch>\n", "!<thin>\n"
	memberHeaderSize               = 60
)

// IsArchive reports whether data starts like a static library.
func IsArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte(archiveMagic)) || IsThinArchive(data)
}

// IsThinArchive reports whether data starts like an archive that only names its members.
func IsThinArchive(data []byte) bool { return bytes.HasPrefix(data, []byte(thinArchiveMagic)) }

// ArchiveMembers lists the files of a GNU, BSD, thin or Microsoft archive. If
// it is damaged, those before the damage are returned beside the error.
func ArchiveMembers(data []byte) (members []Member, err error) {
	thin := IsThinArchive(data)
	var longNames []byte
	var last uint64 // of the offsets in the index
	listed := map[string]bool{}
	for at := uint64(len(archiveMagic)); at < uint64(len(data)); at += at & 1 {
		header, err := slice(data, at, memberHeaderSize)
		if err != nil {
			return members, err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 63)
		if err != nil || string(header[58:]) != "`\n" {
			return members, fmt.Errorf("the archive is damaged at offset %#x", at)
		}
		at += memberHeaderSize

		m := Member{Name: strings.TrimSpace(string(header[:16]))}
		// A thin archive lists each member of an ordinary one as "/name:offset".
		number, _, nested := strings.Cut(strings.TrimPrefix(m.Name, "/"), ":")
		nameOffset, err := strconv.ParseUint(number, 10, 63)
		isTable := strings.HasPrefix(m.Name, "/") && err != nil
		m.External = thin && !isTable
		if !m.External {
			if m.Data, err = slice(data, at, size); err != nil {
				return members, err
			}
			at += size
		}
		switch {
		case m.Name == "//":
			longNames = m.Data
		case m.Name == "/" && at == uint64(len(archiveMagic))+memberHeaderSize+size: // Microsoft's second has another form
			last = lastIndexed(m.Data, false)
		case isTable:
		case strings.HasPrefix(m.Name, "/"):
			m.Name = longName(longNames, nameOffset)
		case strings.HasPrefix(m.Name, "#1/"): // BSD puts the name before the contents
			length, _ := strconv.ParseUint(m.Name[3:], 10, 63)
			length = min(length, uint64(len(m.Data)))
			m.Name, m.Data = string(cstring(m.Data[:length], 0)), m.Data[length:]
		}
		if m.Name == "__.SYMDEF" || m.Name == "__.SYMDEF SORTED" {
			last = lastIndexed(m.Data, true)
		}
		m.Name = strings.TrimSuffix(m.Name, "/")
		if !isTable && !strings.HasPrefix(m.Name, "__.SYMDEF") && !listed[m.Name] {
			members = append(members, m)
			if nested && thin {
				listed[m.Name] = true
			}
		}
	}
	if last >= uint64(len(data)) {
		return members, errTruncated
	}
	return members, nil
}

// lastIndexed returns the highest offset in a symbol index. Nothing else shows a cut
// between two members.
func lastIndexed(index []byte, bsd bool) (last uint64) {
	if len(index) < 4 {
		return 0
	}
	// GNU counts its offsets, and BSD the bytes of its pairs of name and offset.
	size, entrySize := 4*readUint(index[:4], true), 4
	if bsd {
		size, entrySize = readUint(index[:4], false), 8
	}
	entries, _ := slice(index, 4, size) // a damaged index costs no member
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		last = max(last, readUint(entries[entrySize-4:entrySize], !bsd))
	}
	return last
}

func longName(table []byte, offset uint64) string {
	const maxPath = 4096
	name := table[min(offset, uint64(len(table))):]
	name = name[:min(len(name), maxPath)]
	if end := bytes.IndexAny(name, "\n\x00"); end >= 0 {
		name = name[:end]
	}
	return string(name)
}
