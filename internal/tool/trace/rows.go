package trace

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/grammar"
	"github.com/tinytile/tinytile/payload"
)

const longestLine = 2000

// A row is one printed line of the payload.
type row struct {
	text    string
	op      *payload.Op // The op that starts here, or nil.
	height  int         // The lines of that op.
	outline string      // That op's entry in the outline, or "".
}

func textOf(rows []*row) string {
	size := len(rows)
	for _, r := range rows {
		size += len(r.text)
	}
	var text strings.Builder
	text.Grow(size)
	for _, r := range rows {
		text.WriteString(r.text)
		text.WriteByte('\n')
	}
	return text.String()
}

// print gives the rows of op. margin is the part of its indentation that does not count towards the length of a line.
func (c *snapshotter) print(op *payload.Op, margin, indent string) []*row {
	type span struct {
		op          *payload.Op
		first, last int
	}
	var spans []span
	text := printAnyhow(op, grammar.PrintOptions{
		LocalScope: true,
		Excerpt:    true,
		ValueName:  func(v *payload.Value) string { return c.names[v] },
		Lines:      func(op *payload.Op, first, last int) { spans = append(spans, span{op, first, last}) },
	})
	rows := make([]*row, 0, strings.Count(text, "\n")+1)
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, &row{text: indented(margin, indent, line)})
	}
	for _, s := range spans { // Inner ops come first, so a shared line goes to the outermost.
		rows[s.first-1].op = s.op
		rows[s.first-1].height = s.last - s.first + 1
	}
	for i := len(rows) - 1; i >= 0; i-- {
		r := rows[i]
		if r.op == nil {
			continue
		}
		c.printed[r.op] = true
		rows[i].outline = c.outline(r.op)
		if standIn := c.shown(r.op); standIn != r.op {
			inner := c.print(standIn, r.text[:indentOf(r.text)], "")
			rows = slices.Replace(rows, i, i+r.height, inner...)
			for j := range i {
				if j+rows[j].height > i {
					rows[j].height += len(inner) - r.height
				}
			}
		}
	}
	return rows
}

func indented(margin, indent, line string) string {
	if len(indent)+len(line) <= longestLine {
		return margin + indent + line
	}
	return margin + shorten(indent+line)
}

// printAnyhow falls back on the generic form, since a step may leave IR that custom syntax cannot express.
func printAnyhow(op *payload.Op, options grammar.PrintOptions) (text string) {
	defer ifInvalid(op, func() {
		options.Generic = true
		text = grammar.Text(op, options)
	})
	return grammar.Text(op, options)
}

// shorten cuts the middle from a huge constant. The checksum keeps a change in it visible.
func shorten(line string) string {
	const kept = 200
	if len(line) <= longestLine {
		return line
	}
	cut := line[kept : len(line)-kept]
	return fmt.Sprintf("%s<%d bytes, CRC %08x>%s", line[:kept], len(cut), crc32.ChecksumIEEE([]byte(cut)), line[len(line)-kept:])
}
