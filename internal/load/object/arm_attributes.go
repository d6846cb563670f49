package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// armVariant tells ARM's ABIs and kinds of core apart, mostly by the build attributes
// of the EABI. The system is empty for a hosted one.
func (e *elfFile) armVariant(arch string) (_, system string) {
	const (
		tagArch, tagProfile, tagEnumSize = 6, 7, 26
		smallestEnums                    = 1
		eabiVersion                      = 0xff000000
	)
	// Some tools give the version of the architecture and no profile.
	baseline := []uint64{11, 12, 16} // v6-M, v6S-M and v8-M Baseline
	mainline := []uint64{13, 17, 21} // v7E-M, and v8-M and v8.1-M Mainline
	attributes := armAttributes(e.named(".ARM.attributes"))
	cpu, profile, hasShortEnums := attributes[tagArch], attributes[tagProfile], attributes[tagEnumSize] == smallestEnums
	switch {
	case e.osABI() == elf.ELFOSABI_ARM && e.flags&eabiVersion == 0:
		return arch, "apcs"
	case arch == "arm" && slices.Contains(baseline, cpu):
		return "armv6m", "none"
	case profile == 'R', profile == 'A' && hasShortEnums:
		return arch + "v7", "none"
	case profile == 'M', slices.Contains(baseline, cpu), slices.Contains(mainline, cpu), hasShortEnums:
		return arch, "none"
	default:
		return arch, ""
	}
}

// armAttributes returns the numeric attributes that lead the "aeabi" section.
func armAttributes(section []byte) map[uint64]uint64 {
	const tagAndSize = 5
	attributes := map[uint64]uint64{}
	_, rest, _ := bytes.Cut(section, []byte("aeabi\x00"))
	rest = rest[min(tagAndSize, len(rest)):]
	for {
		tag, n := binary.Uvarint(rest)
		if n <= 0 || tag == 32 { // compatibility, which follows all that we use
			return attributes
		}
		rest = rest[n:]
		if tag == 4 || tag == 5 || tag > 32 && tag%2 == 1 {
			_, rest, _ = bytes.Cut(rest, []byte{0})
		} else if value, n := binary.Uvarint(rest); n > 0 {
			if _, seen := attributes[tag]; !seen {
				attributes[tag] = value
			}
			rest = rest[n:]
		}
	}
}
