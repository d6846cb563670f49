package check

import (
	"strings"

	"github.com/structlens/structlens/model"
)

// otherTools are the macros of compilers and tools that headers make special arrangements for.
var otherTools = strings.Fields(`__BORLANDC__ __WATCOMC__ __MWERKS__ __ICCARM__ __IAR_SYSTEMS_ICC__ __CC_ARM __CCRX__ __TASKING__
	__SUNPRO_C __SUNPRO_CC __IBMC__ __IBMCPP__ __HP_cc __HP_aCC __DMC__ __ghs__ __ASSEMBLER__ RC_INVOKED __midl`)

// compilerMacros returns, as lines of source, what a unit's compiler is known to define or not.
func compilerMacros(u *model.Unit, target *model.Target) (lines []string) {
	if u.Producer.Compiler == model.OtherCompiler {
		return nil
	}
	for _, name := range otherTools {
		lines = append(lines, "#undef "+name)
	}
	// A version is defined as itself, which leaves its value unknown.
	for name, defined := range map[string]bool{
		"__cplusplus": u.Language == model.CPlusPlus, "_MSC_VER": target.Microsoft(), "__GNUC__": !target.Microsoft(),
	} {
		lines = append(lines, macroLine(name, name, defined))
	}
	for name, defined := range map[string]bool{
		"__clang__": u.Producer.Compiler == model.Clang, "__MINGW32__": target.System == "mingw", "__APPLE__": target.System == "apple",
		"_WIN32": target.Windows(), "_WIN64": target.Windows() && target.Pointer == 8,
	} {
		lines = append(lines, macroLine(name, "1", defined))
	}
	return lines
}

func macroLine(name, value string, defined bool) string {
	if defined {
		return "#define " + name + " " + value
	}
	return "#undef " + name
}
