package dwarfread

import "debug/dwarf"

// slot is where an entry keeps an attribute that we use. Attributes that never
// meet in one entry share a slot.
type slot uint8

const (
	slotName slot = iota
	slotType
	slotOrigin // the entry that this one completes or stands for
	slotClass  // of a member pointer
	slotFile
	slotLine
	slotByteSize
	slotLocation
	slotBitSize
	slotBitOffset
	slotDataBitOffset
	slotAlign
	slotAccess
	slotVirtual
	slotDeclaration
	slotArtificial
	slotVariety // encoding, vector, enum class, Objective-C class or "= default"
	slotExplicit
	slotManner // a scalar's byte order, a function's calling convention, or how a class is passed
	// These are read only if functions and variables are wanted.
	slotSymbol
	slotExternal
	slotCode // its addresses, of which it only matters that there are any
	slotCount

	slotNone = slotCount

	slotElements   = slotLocation // of a subrange
	slotUpperBound = slotBitSize
	slotLowerBound = slotBitOffset
	slotValue      = slotLocation // of an enumerator or a template parameter
	slotSibling    = slotOrigin   // of a barren entry

	slotProducer       = slotType // of a unit
	slotLanguage       = slotVariety
	slotCompDir        = slotClass
	slotStmtList       = slotLine
	slotStrOffsetsBase = slotLocation
	slotDwoName        = slotFile
	slotDwoID          = slotByteSize
	slotAddrBase       = slotBitSize
	slotLowPC          = slotBitOffset
	slotHighPC         = slotDataBitOffset
	slotRanges         = slotAlign
	slotRangeListsBase = slotAccess
)

// Vendor extensions that debug/dwarf does not name.
const (
	attrMIPSLinkageName   dwarf.Attr = 0x2007
	attrGNUVector         dwarf.Attr = 0x2107
	attrAppleRuntimeClass dwarf.Attr = 0x3fe6
	attrGNUTemplateName   dwarf.Attr = 0x2110
	attrGNUDwoName        dwarf.Attr = 0x2130
	attrGNUDwoID          dwarf.Attr = 0x2131
	attrGNUAddrBase       dwarf.Attr = 0x2133

	tagGNUTemplateTemplateParam dwarf.Tag = 0x4106
	tagGNUTemplateParamPack     dwarf.Tag = 0x4107
	tagGNUCallSite              dwarf.Tag = 0x4109
	tagLLVMPtrAuthType          dwarf.Tag = 0x4300
)

// role is what the scanner does with the entries of a tag.
type role uint8

const (
	roleNone     role = iota // stepped over
	roleBarren               // stepped over, with children that hold no types
	rolePart                 // decoded as a child of a type
	roleUnit                 // the root of a unit
	roleImport               // this and the roles below are indexed
	roleScope                // namespace or function
	roleVariable             // if variables are wanted
	roleRecord               // struct, class or union; this and the roles below are types
	roleTypedef              //
	roleNamed                // another type with a name of its own
	roleDerived              // a type made from another, with no name
)

func (f format) roleOf(tag dwarf.Tag) role {
	switch tag {
	case dwarf.TagVariable:
		if f.withSymbols || f.withStatics {
			return roleVariable
		}
		return roleNone
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		return roleRecord
	case dwarf.TagTypedef, dwarf.TagTemplateAlias:
		return roleTypedef
	case dwarf.TagBaseType, dwarf.TagEnumerationType, dwarf.TagUnspecifiedType,
		dwarf.TagStringType, dwarf.TagSetType, dwarf.TagFileType, dwarf.TagInterfaceType,
		dwarf.TagDynamicType, dwarf.TagCoarrayType:
		return roleNamed
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType, dwarf.TagPtrToMemberType,
		dwarf.TagConstType, dwarf.TagVolatileType, dwarf.TagRestrictType, dwarf.TagAtomicType,
		dwarf.TagImmutableType, dwarf.TagPackedType, dwarf.TagSharedType, tagLLVMPtrAuthType,
		dwarf.TagArrayType, dwarf.TagSubroutineType, dwarf.TagSubrangeType:
		return roleDerived
	case dwarf.TagNamespace, dwarf.TagSubprogram:
		return roleScope
	case dwarf.TagImportedUnit:
		return roleImport
	case dwarf.TagCompileUnit, dwarf.TagPartialUnit, dwarf.TagTypeUnit, dwarf.TagSkeletonUnit:
		return roleUnit
	case dwarf.TagMember, dwarf.TagInheritance, dwarf.TagFormalParameter, dwarf.TagUnspecifiedParameters, dwarf.TagEnumerator,
		dwarf.TagTemplateTypeParameter, dwarf.TagTemplateValueParameter, tagGNUTemplateTemplateParam:
		return rolePart
	case dwarf.TagInlinedSubroutine, dwarf.TagCallSite, tagGNUCallSite:
		return roleBarren
	default:
		return roleNone
	}
}

var unitSlots = map[dwarf.Attr]slot{
	dwarf.AttrName: slotName, dwarf.AttrProducer: slotProducer, dwarf.AttrLanguage: slotLanguage,
	dwarf.AttrCompDir: slotCompDir, dwarf.AttrStmtList: slotStmtList, dwarf.AttrStrOffsetsBase: slotStrOffsetsBase,
	dwarf.AttrDwoName: slotDwoName, attrGNUDwoName: slotDwoName, attrGNUDwoID: slotDwoID,
	dwarf.AttrAddrBase: slotAddrBase, attrGNUAddrBase: slotAddrBase,
	dwarf.AttrLowpc: slotLowPC, dwarf.AttrHighpc: slotHighPC, dwarf.AttrRanges: slotRanges, dwarf.AttrRnglistsBase: slotRangeListsBase,
}

// slotOf tells where an entry keeps an attribute, if it does.
func (f format) slotOf(tag dwarf.Tag, r role, attr dwarf.Attr) slot {
	switch r {
	case roleNone:
		return slotNone
	case roleBarren:
		return slotIf(attr == dwarf.AttrSibling, slotSibling)
	case roleUnit:
		if s, ok := unitSlots[attr]; ok {
			return s
		}
		return slotNone
	default:
	}
	isSymbol := f.withSymbols && (r == roleVariable || tag == dwarf.TagSubprogram)
	hasSite := r == roleRecord || r == roleTypedef || tag == dwarf.TagEnumerationType || isSymbol
	switch attr {
	case dwarf.AttrLinkageName, attrMIPSLinkageName:
		return slotIf(isSymbol, slotSymbol)
	case dwarf.AttrLowpc, dwarf.AttrRanges:
		return slotIf(isSymbol, slotCode)
	case dwarf.AttrLocation:
		return slotIf(r == roleVariable, slotLocation)
	case dwarf.AttrEndianity:
		return slotIf(r == roleNamed, slotManner)
	case dwarf.AttrCalling:
		return slotIf(tag == dwarf.TagSubroutineType || tag == dwarf.TagSubprogram || r == roleRecord, slotManner)
	case dwarf.AttrName:
		return slotName
	case dwarf.AttrType, dwarf.AttrImport:
		return slotType
	case dwarf.AttrSpecification, dwarf.AttrAbstractOrigin, dwarf.AttrSignature, dwarf.AttrExtension:
		return slotOrigin
	case dwarf.AttrContainingType:
		return slotIf(tag == dwarf.TagPtrToMemberType, slotClass)
	case attrGNUTemplateName:
		return slotClass
	case dwarf.AttrDeclFile:
		return slotIf(hasSite, slotFile)
	case dwarf.AttrDeclLine:
		return slotIf(hasSite, slotLine)
	case dwarf.AttrByteSize:
		return slotByteSize
	case dwarf.AttrDataMemberLoc, dwarf.AttrVtableElemLoc, dwarf.AttrCount:
		return slotLocation
	case dwarf.AttrConstValue:
		return slotIf(tag != dwarf.TagMember && r != roleVariable, slotValue)
	case dwarf.AttrBitSize, dwarf.AttrUpperBound:
		return slotBitSize
	case dwarf.AttrBitOffset, dwarf.AttrLowerBound:
		return slotBitOffset
	case dwarf.AttrDataBitOffset:
		return slotDataBitOffset
	case dwarf.AttrAlignment:
		return slotAlign
	case dwarf.AttrAccessibility:
		return slotAccess
	case dwarf.AttrVirtuality:
		return slotVirtual
	case dwarf.AttrDeclaration:
		return slotDeclaration
	case dwarf.AttrExternal:
		if isSymbol || r == roleVariable {
			return slotExternal
		}
		return slotIf(tag == dwarf.TagMember, slotDeclaration) // both mark a static member
	case dwarf.AttrArtificial:
		return slotArtificial
	case dwarf.AttrEncoding:
		return slotIf(tag == dwarf.TagBaseType, slotVariety)
	case attrAppleRuntimeClass:
		return slotIf(r == roleRecord, slotVariety)
	case attrGNUVector, dwarf.AttrEnumClass, dwarf.AttrDefaulted, dwarf.AttrDeleted:
		return slotVariety
	case dwarf.AttrExplicit:
		return slotExplicit
	default:
		return slotNone
	}
}

func slotIf(wanted bool, s slot) slot {
	if wanted {
		return s
	}
	return slotNone
}
