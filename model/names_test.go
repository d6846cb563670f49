package model

import "testing"

func TestCompilersSpellingsOfOneNameAreEqual(t *testing.T) {
	for _, spellings := range [][]string{
		{"std::array<long unsigned int, 4>", "std::array<unsigned long, 4UL>", "std::array<unsigned long,4>", "std::array<unsigned long, 4ul>"},
		{"Box<char const*>", "Box<const char *>", "Box<char const * __ptr64>"},
		{"Box<const std::pair<const int, short int> >", "Box<std::pair<int const, short> const>"},
		{"Box<char* const>", "Box<char *const>"},
		{"Flag<true, 'a'>", "Flag<1,97>", "Flag<(bool)1, (char)97>"},
		{"Box<{anonymous}::A>", "Box<(anonymous namespace)::A>", "Box<`anonymous namespace'::A>"},
		{"Fn<void(int, const A&)>", "Fn<void (int, A const &)>", "Fn<void __cdecl(int,struct A const &)>"},
		{"Box<long long unsigned int>", "Box<unsigned __int64>"},
		{"failure[abi:cxx11]", "failure"},
	} {
		for _, other := range spellings[1:] {
			if a, b := CanonicalName(spellings[0]), CanonicalName(other); a != b {
				t.Errorf("%q gives %q, but %q gives %q", spellings[0], a, other, b)
			}
		}
	}
}

func TestDifferentTypesKeepDifferentNames(t *testing.T) {
	seen := map[string]string{}
	for _, name := range []string{
		"B<char>", "B<signed char>", "B<unsigned char>", "B<long>", "B<long long>", "B<long double>", "B<double>",
		"B<const char*>", "B<char* const>", "B<char*>", "B<1, 2>", "B<12>", "B<-1>", "B<1>", "B<void (*)(int)>", "B<void(int)>",
	} {
		if other, clash := seen[CanonicalName(name)]; clash {
			t.Errorf("%q and %q come out equal", name, other)
		}
		seen[CanonicalName(name)] = name
	}
}

func TestUnqualifiedIgnoresScopesInArguments(t *testing.T) {
	if got := Unqualified("a::B<c::D>::E<f::G>"); got != "E<f::G>" {
		t.Errorf("got %q", got)
	}
}

func TestDeclaratorsReadInsideOut(t *testing.T) {
	char := &Type{Kind: KindScalar, Name: "char"}
	wrap := func(kind Kind, elem *Type) *Type {
		return &Type{Kind: kind, Elem: elem, Count: 4, Class: &Type{Name: "W"}}
	}
	constant := func(elem *Type) *Type { return &Type{Kind: KindQualified, Name: "const", Elem: elem} }
	function := &Type{Kind: KindFunction, Elem: wrap(KindPointer, char), Params: []*Type{char}, Variadic: true}
	for want, declared := range map[string]*Type{
		"char *x[4]":               wrap(KindArray, wrap(KindPointer, char)),
		"char (*x)[4]":             wrap(KindPointer, wrap(KindArray, char)),
		"const char *const x":      constant(wrap(KindPointer, constant(char))),
		"char *(*x[4])(char, ...)": wrap(KindArray, wrap(KindPointer, function)),
		"char *(W::*x)(char, ...)": wrap(KindMemberPointer, function),
		"const char x[4]":          constant(wrap(KindArray, constant(char))),
		"char *_Atomic x":          wrap(KindAtomic, wrap(KindPointer, char)),
		"struct {...} x[4]":        wrap(KindArray, &Type{Kind: KindRecord, Keyword: "struct"}),
	} {
		if got := declared.Declare("x"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
