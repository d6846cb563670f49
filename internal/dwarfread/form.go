package dwarfread

// format is what decides how a unit's abbreviations are compiled.
type format struct {
	version     uint8
	addressSize uint8
	offsetSize  uint8
	bigEndian   bool
	withSymbols bool // functions and variables are wanted
	withStatics bool
	// constructorsReturnThis is a rule of ARM's C++ ABI, for destructors too. GCC then gives
	// them a result, as it does any other method.
	constructorsReturnThis bool
}

// storage is how a form's bytes are laid down.
type storage uint8

const (
	storedFixed storage = iota // in width bytes
	storedULEB
	storedSLEB
	storedString
	storedBlock    // after a length of width bytes, or a ULEB if width is zero
	storedImplicit // in the abbreviation
	storedIndirect // after the number of the real form
	storedUnknown
)

// class is what a form's value means.
type class uint8

const (
	classConstant class = iota
	classSigned
	classBlock        // its start and length in the unit, 32 bits each
	classInlineString // as classBlock
	classStr
	classLineStr
	classSupStr
	classStrIndex
	classUnitRef
	classSectionRef
	classSupRef
	classSignature
	classAddress
	classIndex // of an address or a list
)

// encoding describes a form.
type encoding struct {
	storage storage
	width   uint8
	class   class
}

func (e encoding) isFixed() bool { return e.storage == storedFixed || e.storage == storedImplicit }

const (
	formFlagPresent   = 0x19
	formImplicitConst = 0x21
)

// encoding returns the description of a form (DWARF 5, section 7.5.6).
func (f format) encoding(form uint64) encoding {
	if form < uint64(len(plainForms)) && plainForms[form] != (encoding{}) {
		return plainForms[form]
	}
	switch form {
	case 0x01: // addr
		return encoding{storedFixed, f.addressSize, classAddress}
	case 0x0e: // strp
		return encoding{storedFixed, f.offsetSize, classStr}
	case 0x10: // ref_addr
		if f.version == 2 {
			return encoding{storedFixed, f.addressSize, classSectionRef}
		}
		return encoding{storedFixed, f.offsetSize, classSectionRef}
	case 0x17: // sec_offset
		return encoding{storedFixed, f.offsetSize, classConstant}
	case 0x1d, 0x1f21: // strp_sup, GNU_strp_alt
		return encoding{storedFixed, f.offsetSize, classSupStr}
	case 0x1f: // line_strp
		return encoding{storedFixed, f.offsetSize, classLineStr}
	case 0x1f01: // GNU_addr_index
		return encoding{storedULEB, 0, classIndex}
	case 0x1f02: // GNU_str_index
		return encoding{storedULEB, 0, classStrIndex}
	case 0x1f20: // GNU_ref_alt
		return encoding{storedFixed, f.offsetSize, classSupRef}
	default:
		return encoding{storage: storedUnknown}
	}
}

// plainForms are those that are the same in every format.
var plainForms = [...]encoding{
	0x03: {storedBlock, 2, classBlock},         // block2
	0x04: {storedBlock, 4, classBlock},         // block4
	0x05: {storedFixed, 2, classConstant},      // data2
	0x06: {storedFixed, 4, classConstant},      // data4
	0x07: {storedFixed, 8, classConstant},      // data8
	0x08: {storedString, 0, classInlineString}, // string
	0x09: {storedBlock, 0, classBlock},         // block
	0x0a: {storedBlock, 1, classBlock},         // block1
	0x0b: {storedFixed, 1, classConstant},      // data1
	0x0c: {storedFixed, 1, classConstant},      // flag
	0x0d: {storedSLEB, 0, classSigned},         // sdata
	0x0f: {storedULEB, 0, classConstant},       // udata
	0x11: {storedFixed, 1, classUnitRef},       // ref1
	0x12: {storedFixed, 2, classUnitRef},       // ref2
	0x13: {storedFixed, 4, classUnitRef},       // ref4
	0x14: {storedFixed, 8, classUnitRef},       // ref8
	0x15: {storedULEB, 0, classUnitRef},        // ref_udata
	0x16: {storedIndirect, 0, classConstant},   // indirect
	0x18: {storedBlock, 0, classBlock},         // exprloc
	0x19: {storedImplicit, 0, classConstant},   // flag_present
	0x1a: {storedULEB, 0, classStrIndex},       // strx
	0x1b: {storedULEB, 0, classIndex},          // addrx
	0x1c: {storedFixed, 4, classSupRef},        // ref_sup4
	0x1e: {storedFixed, 16, classConstant},     // data16
	0x20: {storedFixed, 8, classSignature},     // ref_sig8
	0x21: {storedImplicit, 0, classConstant},   // implicit_const
	0x22: {storedULEB, 0, classConstant},       // loclistx
	0x23: {storedULEB, 0, classIndex},          // rnglistx
	0x24: {storedFixed, 8, classSupRef},        // ref_sup8
	0x25: {storedFixed, 1, classStrIndex},      // strx1
	0x26: {storedFixed, 2, classStrIndex},      // strx2
	0x27: {storedFixed, 3, classStrIndex},      // strx3
	0x28: {storedFixed, 4, classStrIndex},      // strx4
	0x29: {storedFixed, 1, classIndex},         // addrx1
	0x2a: {storedFixed, 2, classIndex},         // addrx2
	0x2b: {storedFixed, 3, classIndex},         // addrx3
	0x2c: {storedFixed, 4, classIndex},         // addrx4
}

// read decodes one value. An implicit one is the caller's to supply.
func (c *cursor) read(e encoding, f format) (uint64, class) {
	switch e.storage {
	case storedFixed:
		if e.width <= 8 {
			return c.uint(int(e.width)), e.class
		}
		c.skip(uint64(e.width))
	case storedULEB:
		return c.uleb(), e.class
	case storedSLEB:
		return uint64(c.sleb()), e.class
	case storedString:
		start := c.pos
		return uint64(start)<<32 | uint64(len(c.cstring())), e.class
	case storedBlock:
		var length uint64
		if e.width == 0 {
			length = c.uleb()
		} else {
			length = c.uint(int(e.width))
		}
		start := c.pos
		c.skip(length)
		if !c.bad {
			return uint64(start)<<32 | length, e.class
		}
	case storedImplicit:
		return 1, e.class
	case storedIndirect:
		for e.storage == storedIndirect {
			e = f.encoding(c.uleb())
		}
		return c.read(e, f)
	case storedUnknown:
		c.fail()
	}
	return 0, classConstant
}
