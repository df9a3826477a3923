// Package grammar turns MLIR text into IR and back.
//
// # Formats
//
// An op's custom syntax is its definition's Format, in MLIR's declarative assembly format:
//
//	`keyword` `,` `->`          a literal; `` suppresses the next space, ` ` forces one, `\n` breaks the line
//	$name                       the operand, attribute, region or successor of that name
//	operands regions successors all of them
//	type($name)                 the types of an operand or result slot, or of `operands` or `results`
//	functional-type(a, b)       (types of a) -> types of b
//	attr-dict                   {the attributes that are not spelled elsewhere}
//	attr-dict-with-keyword      the same, after the word `attributes`
//	qualified($name)            an attribute with its dialect's prefix
//	(`by` $step^)?              a group that is printed when its anchor, marked ^, is present
//	(`by` $step^):(`alone`)?    the same, with an alternative
//	oilist(`a` $a | `b` $b)     optional clauses in any order
//	custom<Name>($a, ref($b))   a Directive
//
// A type that the format leaves out follows from Slot.SameAs, from Constraint.Only, or from
// Syntax.Infer. The spelling of an attribute follows from its AttrKind.
//
// One directive is built in. DynamicIndexList($values, $static) is a list such as [%n, 4]. It may be
// followed by an array<i1> attribute that marks scalable entries, by type($values), and by
// "Paren" or "Square" (the default). The argument "{}" is skipped.
//
// What a format cannot express goes in a [Syntax], among the definition's Impls.
package grammar
