package grammar

import "github.com/tinytile/tinytile/payload"

// Syntax is the part of an op's text form that its Format cannot express. Every field is optional.
type Syntax struct {
	// Parse and Print take the place of the Format. They start just after the op's name.
	// The hooks that print, and those that name values, may run for several ops at once.
	Parse func(p *Parser, d *Draft)
	Print func(p *Printer, op *payload.Op)
	// Directives are those that the Format names in custom<Name>(...).
	Directives []Directive
	// Infer supplies, after the custom form is read, the types that it left out and that the
	// definition does not imply. The op is not yet verified, so types may be of any kind.
	Infer func(p *Parser, d *Draft)
	// Finish runs last, after the custom or the generic form, to add what either may leave out.
	Finish func(p *Parser, d *Draft)
	// ResultName is the name that a result prints with, in place of its slot's Hint; or "".
	// With neither, the results of an op that has several result slots are named after them.
	ResultName func(result *payload.Value) string
	// ArgName is the name that an argument of one of the op's blocks prints with; or "".
	ArgName func(arg *payload.Value) string
	// GenericAttrs gives attributes that the op does not store, but shows in generic form.
	GenericAttrs func(op *payload.Op) []payload.NamedAttr
	// DefaultDialect is the dialect whose prefix ops directly inside this one leave out.
	DefaultDialect string
	// Older lists spellings of earlier MLIR releases, which are read and never printed.
	Older []Spelling
}

// Directive is a hand-written piece of a format. Its hooks get the slot name in each argument:
// "x" for $x, type($x) or ref($x), the text of a string, and "attr-dict" for that directive.
type Directive struct {
	Name string
	// Parse may consume nothing. If it opens an optional group, the group is then absent.
	Parse func(p *Parser, d *Draft, args []string)
	// Print follows a space, unless the format suppresses it.
	Print func(p *Printer, op *payload.Op, args []string)
}

// Spelling is another way to write an op. One under the op's own name is tried when today's
// syntax fails before it reaches a region.
type Spelling struct {
	// Name is the op's former name, if it had another.
	Name string
	// Format or Parse reads the text into the op's own slots. With neither, today's syntax does.
	Format string
	Parse  func(p *Parser, d *Draft)
	// Def, in place of the fields above, defines a former op that had other slots.
	Def *payload.OpDef
	// Upgrade, needed with Def, runs once the whole text is read, with the insertion point before
	// op. An op made from Def has been verified, and Upgrade must replace it.
	Upgrade func(rw *payload.Rewriter, op *payload.Op) error
}
