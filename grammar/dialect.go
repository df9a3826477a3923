package grammar

import (
	"slices"
	"strings"
	"sync"

	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// otherDialects are those of MLIR itself whose ops are carried along in generic form without being asked.
const otherDialects = " acc amdgpu amx arm_neon arm_sme arm_sve async complex dlti emitc gpu irdl llvm ml_program mpi nvgpu nvvm omp" +
	" pdl pdl_interp ptr quant rocdl shape shard sparse_tensor spirv test tosa wasmssa x86vector xegpu xevm "

// partialDialects are those of them that have some of their ops defined.
const partialDialects = " gpu llvm tosa "

// plainDialects are those whose attributes and types mean the same however they are spaced.
const plainDialects = " arith bufferization gpu linalg transform vector "

// foreignDef stands for an op of another dialect. The helper ops that MLIR's regression tests mix
// with real ones have their attributes declared, so that they print as properties, as they do there.
func foreignDef(ctx *payload.Context, name string) *payload.OpDef {
	if def, ok := helperDefs()[name]; ok {
		return def
	}
	return ctx.UnregisteredDef(name)
}

var helperDefs = sync.OnceValue(func() map[string]*payload.OpDef {
	equal := payload.StringAttr("EQ")
	defs := map[string]*payload.OpDef{}
	for name, attrs := range map[string][]payload.AttrSlot{
		"test.constant": {{Name: "value"}},
		"test.compare":  {{Name: "cmp", Default: equal}, {Name: "lhs_map"}, {Name: "rhs_map"}, {Name: "compose"}},
		"test.reify_bound": {
			{Name: "type", Default: equal}, {Name: "dim"}, {Name: "constant"}, {Name: "scalable"}, {Name: "vscale_min"}, {Name: "vscale_max"},
		},
	} {
		def := *payload.NewContext().UnregisteredDef(name)
		def.Attrs = attrs
		defs[name] = &def
	}
	defs["test.constant"].Effects = payload.SlotEffects
	return defs
})

func listed(list, dialect string) bool { return strings.Contains(list, " "+dialect+" ") }

// dialectParts splits #name<body> or !name<body>, giving equal attributes and types one spelling.
func (p *Parser) dialectParts(spelling string) (name, body string) {
	name, body, hasBody := strings.Cut(spelling[1:], "<")
	if !hasBody {
		return name, ""
	}
	body = body[:len(body)-1]
	// #dialect<name<body>> is #dialect.name<body>.
	if end := text(body).wordEnd(0); !strings.Contains(name, ".") && end > 0 && isLetter(body[0]) &&
		(end == len(body) || body[end] == '<' && text(body).bracketsEnd(end) == len(body)) {
		return p.dialectParts(spelling[:1] + name + "." + body)
	}
	if body == "" {
		return name + "<>", ""
	}
	if dialect, _, _ := strings.Cut(name, "."); listed(plainDialects, dialect) {
		body = strings.TrimSpace(body)
	}
	switch name {
	case "transform.any_op", "transform.any_value", "transform.any_param": // MLIR reads past what follows these, and schedules rely on it.
		return name, ""
	case "arith.fastmath":
		body = sortFastMath(body, []string{"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"}, ",")
	case "llvm.fastmath":
		body = sortFastMath(body, []string{"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"}, ", ")
	case "arith.overflow":
		body = sortFlags(body, []string{"nsw", "nuw"}, ", ")
	}
	return name, p.expandAliases(text(body))
}

// sortFastMath is sortFlags, where "fast" stands for all the flags.
func sortFastMath(body string, all []string, separator string) string {
	body = sortFlags(strings.ReplaceAll(body, "fast", strings.Join(all, ",")), all, separator)
	if body == strings.Join(all, separator) {
		return "fast"
	}
	return body
}

// sortFlags puts flags in order, each once. It leaves a list with unknown flags for the verifier.
func sortFlags(body string, order []string, separator string) string {
	given := lists.Map(strings.Split(body, ","), strings.TrimSpace)
	if slices.ContainsFunc(given, func(flag string) bool { return flag != "none" && !slices.Contains(order, flag) }) {
		return body
	}
	order = slices.DeleteFunc(slices.Clone(order), func(flag string) bool { return !slices.Contains(given, flag) })
	if len(order) == 0 {
		return "none"
	}
	return strings.Join(order, separator)
}

// expandAliases spells out the aliases in a body, since their definitions are not printed again.
func (p *Parser) expandAliases(body text) string {
	if !strings.ContainsAny(string(body), "#!") {
		return string(body)
	}
	var out strings.Builder
	for i := 0; i < len(body); {
		end := i + 1
		switch body[i] {
		case '"':
			end = max(body.stringEnd(i), end)
		case '#', '!':
			end = body.suffixEnd(end)
		}
		if attr := p.aliases[string(body[i:end])]; attr != nil && body.at(end) != '<' {
			out.WriteString(attr.String())
		} else {
			out.WriteString(string(body[i:end]))
		}
		i = end
	}
	return out.String()
}
