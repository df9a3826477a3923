package interp

import (
	"slices"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/internal/sequences"
	"github.com/tinytile/tinytile/internal/support/spell"
	"github.com/tinytile/tinytile/library"
	"github.com/tinytile/tinytile/payload"
)

// link gathers the schedule of a payload's module. If options.Stock names a library's sequence, it returns that too.
func link(ctx *payload.Context, module *payload.Op, options LoadOptions) (schedule, named *payload.Op, err error) {
	linking, err := gather(ctx, module, options)
	if err != nil {
		return nil, nil, err
	}
	offered := publicSequences(linking.Libraries...)
	if options.Stock != "" {
		named = findSequence(offered, options.Stock)
	}
	if named != nil && !isReleasedStock(ctx, options.Stock) {
		linking.Modules = []*payload.Op{nil, module} // The payload's own sequences must not change what the library's mean.
	} else if options.Stock != "" {
		named = nil
		linking.Stock = []string{options.Stock}
	}
	schedule, err = library.Link(ctx, linking)
	if err != nil && linking.Stock != nil {
		if unknown := checkStockName(ctx, options.Stock, offered); unknown != nil {
			return nil, nil, unknown
		}
	}
	return schedule, named, err
}

// gather reads the schedule's file, the libraries, and what any of them imports.
func gather(ctx *payload.Context, module *payload.Op, options LoadOptions) (library.LinkOptions, error) {
	linking := library.LinkOptions{Modules: []*payload.Op{module}, StockVersion: options.StockVersion}
	if options.Schedule != nil {
		schedule, err := grammar.Parse(ctx, options.Schedule, grammar.ParseOptions{AllowUnregistered: options.AllowUnregistered})
		if err != nil {
			return linking, err
		}
		linking.Modules = []*payload.Op{schedule, module}
	}
	loader := library.Loader{Context: ctx}
	if options.Read != nil {
		loader.Read = func(path string) (*payload.Op, error) {
			source, err := options.Read(path)
			if err != nil {
				return nil, err
			}
			return grammar.Parse(ctx, source, grammar.ParseOptions{})
		}
	}
	imported, err := loader.Imports(linking.Modules[0])
	if err != nil {
		return linking, err
	}
	given, err := loader.Load(options.Libraries...)
	if err != nil {
		return linking, err
	}
	linking.Libraries = slices.Concat(imported, given)
	if options.Schedule != nil { // The payload's imports then rank with its own sequences: last.
		imported, err = loader.Imports(module)
		linking.Modules = append(linking.Modules, imported...)
	}
	return linking, err
}

func publicSequences(modules ...*payload.Op) (found []*payload.Op) {
	for _, module := range modules {
		module.WalkDown(func(op *payload.Op) bool {
			if op.Is(sequences.Name) && op.Body() != nil && !sequences.IsPrivate(op) {
				found = append(found, op)
			}
			return op.Has(payload.SymbolTable)
		})
	}
	return found
}

func findSequence(sequences []*payload.Op, name string) *payload.Op {
	if i := slices.IndexFunc(sequences, func(op *payload.Op) bool { return op.SymbolName() == name }); i >= 0 {
		return sequences[i]
	}
	return nil
}

// isReleasedStock reports whether --schedule=name meant a stock sequence in the first release, as it then always does.
// A library hides any newer one, so that adding to the stock library changes no command.
func isReleasedStock(ctx *payload.Context, name string) bool {
	_, err := library.Link(ctx, library.LinkOptions{Stock: []string{name}, StockVersion: 1})
	return err == nil
}

func checkStockName(ctx *payload.Context, name string, offered []*payload.Op) error {
	stock, err := library.Stock(ctx)
	if err != nil {
		return err
	}
	known := append(publicSequences(stock), offered...)
	if findSequence(known, name) != nil {
		return nil
	}
	var names []string
	for _, sequence := range known {
		names = append(names, sequence.SymbolName())
	}
	unknown := payload.Errorf(payload.Loc{}, "--schedule=%s is neither a file nor a stock schedule", name)
	if offered != nil {
		unknown.Message += ", nor a public sequence of the libraries"
	}
	if nearest := spell.Nearest(name, names); nearest != "" {
		return unknown.Helpf("did you mean %s?", nearest)
	}
	return unknown.Helpf("`tinytile-interp schedules` lists the stock ones, and with -L those of a library")
}
