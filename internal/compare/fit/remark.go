package fit

// Remark tells of something that the fit could not find out.
type Remark struct {
	Kind RemarkKind
	// Subject is the name of a base or the label of a member, as the kind says.
	Subject string
	// Detail is the name of a type or the engine's error, for the kinds that have one.
	Detail string
}

// RemarkKind is what a remark says.
type RemarkKind uint8

// The kinds of remark.
const (
	// BaseOnlyDeclared says that the input has no definition of the base Subject.
	BaseOnlyDeclared RemarkKind = iota
	// BaseIncomplete says that the base Subject has the verdict Incomplete.
	BaseIncomplete
	// MemberTypeOnlyDeclared says that the input has no definition of Detail, the
	// type of the member Subject.
	MemberTypeOnlyDeclared
	// MembersUndescribed says that the debug info does not list the record's members.
	MembersUndescribed
	// MemberSizeUnknown says that the debug info gives no size for the member Subject.
	MemberSizeUnknown
	// EngineRefused says that the rules cannot lay the record out. Detail is the error.
	EngineRefused
	// VirtualBaseDependsOnPack says that no table gives the offset of the virtual
	// base Subject, and that the possible pack values put it in different places.
	VirtualBaseDependsOnPack
	// VirtualBaseDependsOnAssumption says the same of equally likely assumptions.
	VirtualBaseDependsOnAssumption
	// PackedOrNoVtordisp says that #pragma vtordisp would explain the layout as well as packing.
	PackedOrNoVtordisp
)
