package grammar

import (
	"slices"
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/internal/types/llvmtype"
	"github.com/tinytile/tinytile/payload"
)

// The LLVM dialect's types have members, which ops take apart. So they are read, where other dialects' bodies stay text.

var (
	structuredLLVMTypes = []string{"ptr", "array", "struct", "func"}
	plainLLVMTypes      = []string{"void", "token", "label", "metadata", "ppc_fp128", "x86_amx"}
)

// buildLLVMType reads a token such as !llvm.array<4 x f32> again, piece by piece. It returns nil for any other token.
func (p *Parser) buildLLVMType(token antlr.Token) *payload.Type {
	const prefix = "!" + llvmtype.Prefix
	rest, isLLVM := strings.CutPrefix(token.GetText(), prefix)
	keyword, _, _ := strings.Cut(rest, "<")
	if !isLLVM || !slices.Contains(structuredLLVMTypes, keyword) {
		return nil
	}
	resume := p.pos
	end := p.end
	p.pos = token.GetStart() + len(prefix)
	t := p.llvmType(0)
	p.pos = resume
	p.end = end
	return t
}

// llvmType reads a type in which the dialect's prefix may be left out.
func (p *Parser) llvmType(depth int) *payload.Type {
	if depth > mostNesting {
		p.failAt(p.pos, "brackets nest more than %d deep", mostNesting)
	}
	if strings.HasPrefix(string(p.text[p.pos:]), "!"+llvmtype.Prefix) {
		p.pos += len("!" + llvmtype.Prefix)
	}
	switch word := p.peekWord(); {
	case p.Accept("ptr"):
		return p.llvmPointer()
	case p.Accept("array"):
		return p.llvmArray(depth)
	case p.Accept("struct"):
		return p.llvmStruct(depth)
	case p.Accept("func"):
		return p.llvmFunction(depth)
	case slices.Contains(plainLLVMTypes, word):
		return payload.DialectType(llvmtype.Prefix+p.Keyword(), "")
	case word == "target":
		return payload.DialectType(p.dialectParts("!" + llvmtype.Prefix + p.take(max(p.text.dialectEnd(p.pos), p.pos))))
	}
	return p.Type()
}

func (p *Parser) llvmMember(depth int) *payload.Type {
	start := p.pos
	t := p.llvmType(depth + 1)
	if !llvmtype.IsSized(t) {
		p.failAt(start, "%v has no size, so it cannot be a member", t)
	}
	return t
}

func (p *Parser) llvmNatural(what string) int64 {
	start := p.pos
	if !isDigit(p.peek()) {
		p.expected(what)
	}
	// Not Int, which would read 0x in array<0xi8> as the start of a hexadecimal number.
	return p.integer(literal{digits: p.take(p.text.digitsEnd(start)), offset: start}, payload.Index).Value
}

func (p *Parser) llvmPointer() *payload.Type {
	if !p.Accept("<") {
		return llvmtype.Pointer(0)
	}
	space := p.llvmNatural("an address space; pointers have no element type")
	p.Expect(">")
	return llvmtype.Pointer(space)
}

func (p *Parser) llvmArray(depth int) *payload.Type {
	p.Expect("<")
	length := p.llvmNatural("the length of the array")
	if p.peek() != 'x' {
		p.expected("'x'")
	}
	p.take(p.pos + 1)
	elem := p.llvmMember(depth)
	p.Expect(">")
	return llvmtype.ArrayOf(length, elem)
}

func (p *Parser) llvmStruct(depth int) *payload.Type {
	var s llvmtype.Struct
	p.Expect("<")
	if p.At(`"`) {
		s.Name = payload.StringAttr(p.quoted()).String()
		p.Expect(",")
		s.Opaque = p.Accept("opaque")
	}
	if !s.Opaque {
		s.Packed = p.Accept("packed")
		p.List("(", func() { s.Fields = append(s.Fields, p.llvmMember(depth)) })
	}
	p.Expect(">")
	return s.Type()
}

func (p *Parser) llvmFunction(depth int) *payload.Type {
	p.Expect("<")
	f := llvmtype.Function{Result: p.llvmType(depth + 1)}
	p.List("(", func() {
		if f.Variadic {
			p.failAt(p.pos, "'...' must be the last parameter")
		}
		f.Variadic = p.Accept("...")
		if !f.Variadic {
			f.Params = append(f.Params, p.llvmType(depth+1))
		}
	})
	p.Expect(">")
	return f.Type()
}
