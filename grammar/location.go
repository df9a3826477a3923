package grammar

import (
	"slices"

	"github.com/antlr4-go/antlr/v4"

	"github.com/tinytile/tinytile/grammar/internal/closed"
	"github.com/tinytile/tinytile/internal/support/lists"
	"github.com/tinytile/tinytile/payload"
)

// writtenLoc is the loc(...) after an op or argument: an attribute, an alias that is defined later, or nothing.
type writtenLoc struct {
	attr  payload.Attr
	alias antlr.Token
}

func (p *Parser) trailingLoc() writtenLoc {
	if !p.At("loc") {
		return writtenLoc{}
	}
	p.Expect("loc", "(")
	var written writtenLoc
	if kind, end := p.text.closedToken(p.pos); kind == closed.ClosedATTR_ALIAS {
		start := p.pos
		written.alias = &token{kind: kind, start: start, text: p.take(end)}
	} else {
		written.attr = p.buildLocation(p.rules().Location())
	}
	p.Expect(")")
	return written
}

// locate calls set with a place that carries what was written, once the aliases are all known.
func (p *Parser) locate(place payload.Loc, written writtenLoc, set func(payload.Loc)) {
	p.deferred = append(p.deferred, func() {
		if written.alias != nil {
			written.attr = p.locationAlias(written.alias)
		}
		set(place.WithAttr(written.attr))
	})
}

func (p *Parser) locationAlias(name antlr.Token) payload.LocationAttr {
	location, ok := p.alias(name).(payload.LocationAttr)
	if !ok {
		p.failAt(name.GetStart(), "%s is not a location", name.GetText())
	}
	return location
}

func (p *Parser) buildLocation(node closed.ILocationContext) payload.LocationAttr {
	parts := lists.Map(node.GetParts(), p.buildLocation)
	switch head := node.GetHead(); head.GetTokenType() {
	case closed.ClosedATTR_ALIAS:
		return p.locationAlias(head)
	case closed.ClosedCALLSITE:
		if at := node.GetAt(); at.GetText() != "at" {
			p.failAt(at.GetStart(), "expected 'at', but found '%s'", at.GetText())
		}
		return payload.LocationAttr{Kind: payload.LocationCallSite, Parts: payload.ArrayOf(parts)}
	case closed.ClosedFUSED:
		if node.GetMetadata() != nil {
			return fuse(parts, p.buildAttr(node.GetMetadata()))
		}
		return fuse(parts, nil)
	case closed.ClosedSTRING:
		location := payload.LocationAttr{Kind: payload.LocationName, Name: p.unquote(head.GetText(), head.GetStart())}
		if node.GetSpan() != nil {
			return p.buildSpan(location.Name, node.GetSpan())
		}
		if len(parts) > 0 && parts[0].Kind != payload.LocationUnknown {
			location.Parts = payload.ArrayOf(parts)
		}
		return location
	default:
		if head.GetText() != "unknown" {
			p.failAt(head.GetStart(), "expected a location, but found '%s'", head.GetText())
		}
	}
	return payload.LocationAttr{}
}

func (p *Parser) buildSpan(file string, span closed.ILineSpanContext) payload.LocationAttr {
	number := func(digits antlr.Token, absent int) int {
		if digits == nil {
			return absent
		}
		return int(p.natural(digits))
	}
	line := number(span.GetLine(), 0)
	column := number(span.GetColumn(), 0)
	return payload.LocationAttr{
		Kind: payload.LocationFile, Name: file, Line: line, Column: column,
		EndLine: number(span.GetEndLine(), line), EndColumn: number(span.GetEndColumn(), column),
	}
}

// fuse merges nested fusions with the same metadata, and drops unknown and repeated parts.
func fuse(parts []payload.LocationAttr, metadata payload.Attr) payload.LocationAttr {
	var kept []payload.Attr
	seen := map[payload.Attr]bool{payload.LocationAttr{}: true}
	for _, part := range parts {
		members := []payload.Attr{part}
		if part.Kind == payload.LocationFused && part.Metadata == metadata {
			members = slices.Clone(part.Parts.Elems())
		}
		for _, member := range members {
			if !seen[member] {
				seen[member] = true
				kept = append(kept, member)
			}
		}
	}
	if len(kept) == 0 {
		kept = []payload.Attr{payload.LocationAttr{}}
	}
	if len(kept) == 1 && metadata == nil {
		return kept[0].(payload.LocationAttr)
	}
	return payload.LocationAttr{Kind: payload.LocationFused, Parts: payload.Array(kept...), Metadata: metadata}
}

// locationOf is what a place prints as.
func locationOf(loc payload.Loc) payload.Attr {
	if loc.Source() == nil {
		return payload.LocationAttr{}
	}
	if written := loc.Attr(); written != nil {
		return written
	}
	line, column := loc.Position()
	return payload.LocationAttr{
		Kind:      payload.LocationFile,
		Name:      loc.Source().Name(),
		Line:      line,
		Column:    column,
		EndLine:   line,
		EndColumn: column,
	}
}
