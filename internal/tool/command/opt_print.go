package command

import (
	"io"
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

// printFlags say how opt writes IR.
type printFlags struct {
	options                      grammar.PrintOptions
	mostElements, mostBlobDigits *int
	forwarded                    []string // These flags as given, with upstream's own.
}

func (f *printFlags) table() []optFlag {
	table := []optFlag{
		{name: "mlir-print-op-generic", on: &f.options.Generic, doc: "print the generic form"},
		{name: "mlir-print-local-scope", on: &f.options.LocalScope, doc: "print without aliases"},
		{name: "mlir-print-debuginfo", on: &f.options.DebugInfo, doc: "print locations"},
		{name: "mlir-print-skip-regions", on: &f.options.SkipRegions, doc: "print {...} for each region"},
		{name: "mlir-elide-elementsattrs-if-larger", count: &f.mostElements, doc: "leave out constants with more elements than this"},
		{name: "mlir-elide-resource-strings-if-larger", count: &f.mostBlobDigits,
			doc: "leave out resources that take more characters than this"},
	}
	for i := range table {
		table[i].role = rolePrinting
	}
	return table
}

// write prints an op and ends the line. Stand-ins take the place of large constants for that long.
func (f *printFlags) write(ctx *payload.Context, w io.Writer, op *payload.Op, options grammar.PrintOptions) error {
	if f.mostElements != nil || f.mostBlobDigits != nil {
		rw := payload.NewRewriter(ctx)
		var restore []func()
		op.Walk(func(holder *payload.Op) {
			for _, attr := range slices.Clone(holder.Attrs()) {
				standIn := f.elided(attr.Value)
				slot := holder.Def().AttrSlot(attr.Name)
				if standIn != nil && (slot == nil || slot.Kind == nil || slot.Kind.Allows(standIn)) {
					rw.SetAttr(holder, attr.Name, standIn)
					restore = append(restore, func() { rw.SetAttr(holder, attr.Name, attr.Value) })
				}
			}
		})
		defer func() {
			for _, undo := range restore {
				undo()
			}
		}()
	}
	if err := grammar.Print(w, op, options); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// elided is what to print in place of an attribute that is too large, or nil.
func (f *printFlags) elided(attr payload.Attr) payload.Attr {
	const blobFrame = len(`"0x04000000"`) // The quotes and the alignment.
	switch attr := attr.(type) {
	case payload.DenseAttr:
		if f.mostElements != nil && attr.Len() > *f.mostElements && !attr.IsSplat() {
			return payload.ResourceAttr{Resource: &payload.Resource{Name: "__elided__"}, Type: attr.Type()}
		}
	case payload.ResourceAttr:
		if f.mostBlobDigits != nil && blobFrame+2*len(attr.Resource.Data) > *f.mostBlobDigits {
			return payload.ResourceAttr{Resource: &payload.Resource{Name: attr.Resource.Name}, Type: attr.Type}
		}
	}
	return nil
}

// checkRoundTrip fails unless a module, printed in either form, reads back as itself.
func checkRoundTrip(ctx *payload.Context, module *payload.Op) error {
	generic := grammar.PrintOptions{Generic: true}
	want := grammar.Text(module, generic)
	for _, text := range []string{grammar.Text(module, grammar.PrintOptions{}), want} {
		again, err := grammar.Parse(ctx, payload.NewSource("<printed>", text), grammar.ParseOptions{AllowUnregistered: true})
		if err != nil {
			d := payload.AsDiagnostic(err, payload.Loc{})
			return payload.Errorf(module.Loc(), "the module cannot be read back once it is printed").Note(d.Loc, "%s", d.Message)
		}
		if grammar.Text(again, generic) != want {
			return payload.Errorf(module.Loc(), "the module reads back as another once it is printed")
		}
	}
	return nil
}
