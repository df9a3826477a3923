package trace

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/payload"
)

//go:embed page
var pageFiles embed.FS

// joined is the embedded files that match a pattern, in the order of their names.
func joined(pattern string) string {
	var text strings.Builder
	names, _ := fs.Glob(pageFiles, "page/"+pattern)
	for _, name := range names {
		data, _ := pageFiles.ReadFile(name)
		text.Write(data)
	}
	return strings.ReplaceAll(text.String(), "\r\n", "\n") // A browser hashes the script with plain line ends.
}

// pageData is what the page's script reads; the typedefs in page/1_data.js describe the fields. Every string is an index into Texts.
type pageData struct {
	Title   string       `json:"title"`
	Texts   []string     `json:"texts"`
	Rows    [][4]int     `json:"rows"`
	States  [][]int      `json:"states"`
	Steps   []pageStep   `json:"steps"`
	Handles []pageHandle `json:"handles"`
}

type pageStep struct {
	Parent   int     `json:"parent"`
	Number   int     `json:"number"`
	Title    int     `json:"title"`
	Place    int     `json:"place"`
	Source   int     `json:"source"`
	Micros   int64   `json:"micros"`
	States   [2]int  `json:"states"`
	Ticks    [2]int  `json:"ticks"`
	Edits    []int   `json:"edits,omitempty"`
	Uses     []int   `json:"uses,omitempty"`
	Outcome  outcome `json:"outcome,omitempty"`
	Origin   bool    `json:"origin,omitempty"`
	Failure  int     `json:"failure,omitempty"`
	Messages []int   `json:"messages,omitempty"`
}

type pageHandle struct {
	Name     int           `json:"name"`
	Type     int           `json:"type"`
	Sequence int           `json:"sequence"`
	Died     int           `json:"died"`
	Versions []pageVersion `json:"versions"`
}

type pageVersion struct {
	Tick    int   `json:"tick"`
	Ops     []int `json:"ops,omitempty"`
	Moves   []int `json:"moves,omitempty"`
	Summary int   `json:"summary"`
	Stale   int   `json:"stale,omitempty"`
}

// WritePage writes the recording as one page that needs no other file. name is that of the input.
func (r *Recorder) WritePage(w io.Writer, name string) error {
	e := encoder{
		data: pageData{
			Title: printable(name), Texts: []string{""},
			Steps: make([]pageStep, 0, r.steps), Handles: make([]pageHandle, 0, len(r.handles.all)),
		},
		texts: map[string]int{"": 0}, ops: map[*payload.Op]int{nil: 0}, states: map[snapshot]int{},
		written:  map[*payload.Op]writtenStep{},
		document: &r.snapshotter.text, diffs: map[[2]snapshot][]int{}, rows: map[row]int{}, runs: map[*payload.Value][]int{},
	}
	for _, h := range r.handles.all {
		e.addHandle(h)
	}
	e.addStep(r.root, -1)
	script := joined("*.js")
	hash := sha256.Sum256([]byte(script))
	filler := strings.NewReplacer("{{style}}", joined("*.css"), "{{script}}", script, "{{hash}}", base64.StdEncoding.EncodeToString(hash[:]))
	opening, closing, _ := strings.Cut(joined("*.html"), "{{data}}")
	if _, err := filler.WriteString(w, opening); err != nil {
		return err
	}
	if err := json.NewEncoder(w).Encode(e.data); err != nil { // It escapes <, so no text can end the element that holds it.
		return err
	}
	_, err := filler.WriteString(w, closing)
	return err
}

type encoder struct {
	data     pageData
	texts    map[string]int
	ops      map[*payload.Op]int
	document *document
	states   map[snapshot]int
	written  map[*payload.Op]writtenStep
	diffs    map[[2]snapshot][]int
	rows     map[row]int
	runs     map[*payload.Value][]int // The handles that a value of the schedule has been, oldest first.
	last     snapshot                 // That of the last state.
	height   int                      // Its number of rows.
}

func (e *encoder) text(text string) int {
	id, ok := e.texts[text]
	if !ok {
		id = len(e.data.Texts)
		e.texts[text] = id
		e.data.Texts = append(e.data.Texts, text)
	}
	return id
}

func (e *encoder) op(op *payload.Op) int {
	if _, ok := e.ops[op]; !ok {
		e.ops[op] = len(e.ops)
	}
	return e.ops[op]
}

func (e *encoder) addHandle(h *handle) {
	sequence := h.value.Block().Parent()
	for sequence.SymbolName() == "" && sequence.Parent().Parent() != nil {
		sequence = sequence.Parent()
	}
	encoded := pageHandle{
		Name:     e.text(handleName(h.value)),
		Type:     e.text(h.value.Type().String()),
		Sequence: e.text(title(sequence)),
		Died:     h.died,
	}
	for _, v := range h.versions {
		version := pageVersion{Tick: v.tick, Summary: e.text(v.summary), Stale: e.text(v.stale)}
		for _, op := range v.ops {
			version.Ops = append(version.Ops, e.op(op))
		}
		for _, m := range v.moves {
			version.Moves = append(version.Moves, m.position, e.op(m.op))
		}
		encoded.Versions = append(encoded.Versions, version)
	}
	e.runs[h.value] = append(e.runs[h.value], len(e.data.Handles))
	e.data.Handles = append(e.data.Handles, encoded)
}

// handleAt finds the handle that a value was at a tick.
func (e *encoder) handleAt(v *payload.Value, tick int) (id int, ok bool) {
	runs := e.runs[v]
	later, _ := slices.BinarySearchFunc(runs, tick+1, func(id, tick int) int { return e.data.Handles[id].Versions[0].Tick - tick })
	if later == 0 {
		return 0, false
	}
	return runs[later-1], true
}

// A writtenStep is the texts that all runs of a step share.
type writtenStep struct{ place, source int }

func (e *encoder) writtenAs(op *payload.Op) writtenStep {
	written, ok := e.written[op]
	if !ok {
		written = writtenStep{e.text(place(op)), e.text(strings.Join(excerpt(op), "\n"))}
		e.written[op] = written
	}
	return written
}

func (e *encoder) addStep(n *node, parent int) {
	index := len(e.data.Steps)
	written := e.writtenAs(n.op)
	step := pageStep{
		Parent: parent, Number: n.number, Title: e.text(n.round), Place: written.place, Micros: n.total().Microseconds(),
		Ticks: [2]int{n.start, n.end}, Outcome: n.outcome, Origin: n.isOrigin(), Edits: e.edits(n.before, n.after),
		Source: written.source,
	}
	if n.round == "" {
		step.Title = e.text(title(n.op))
		for _, operand := range n.op.Operands() {
			if id, ok := e.handleAt(operand, n.start); ok {
				step.Uses = append(step.Uses, id)
			}
		}
	}
	if n.failure != nil {
		failure := *n.failure
		if n.outcome != failed && strings.Contains(failure.Help, "failures(suppress)") {
			failure.Help = ""
		}
		step.Failure = e.text(failure.Render(false))
	}
	for _, message := range n.messages {
		step.Messages = append(step.Messages, e.text(message.Render(false)))
	}
	if n.reasons != nil {
		step.Messages = append(step.Messages, e.text(strings.Join(n.reasons, "\n")))
	} else if n.emptyTarget != "" && len(n.children) == 0 && declaresWrites(n.op) && step.Edits == nil {
		step.Messages = append(step.Messages, e.text(n.noChange()))
	}
	step.States[0] = e.state(n.before)
	e.data.Steps = append(e.data.Steps, step)
	for _, child := range n.children {
		e.addStep(child, index)
	}
	e.data.Steps[index].States[1] = e.state(n.after)
}

// edits is a diff as triples: so many rows kept, then so many removed, then so many added.
func (e *encoder) edits(before, after snapshot) []int {
	if before == after {
		return nil
	}
	span := [2]snapshot{before, after}
	if runs, ok := e.diffs[span]; ok { // A step and those that run it often span the same changes.
		return runs
	}
	runs := []int{0, 0, 0}
	count := func(mark byte, rows int) {
		if last := runs[len(runs)-3:]; mark == ' ' && rows > 0 && last[1]+last[2] > 0 {
			runs = append(runs, 0, 0, 0)
		}
		runs[len(runs)-3+strings.IndexByte(" -+", mark)] += rows
	}
	done := 0
	for _, s := range e.document.changes(before, after) {
		count(' ', s.at-done)
		for _, line := range s.compare() {
			count(line.Mark, 1)
		}
		done = s.end()
	}
	if last := runs[len(runs)-3:]; last[1]+last[2] == 0 {
		runs = runs[:len(runs)-3]
	}
	e.diffs[span] = runs
	return runs
}

// state encodes a snapshot against the one before it: n >= 0 is that row, and -n, start copies n rows from there.
func (e *encoder) state(s snapshot) int {
	if id, ok := e.states[s]; ok {
		return id
	}
	encoded := []int{}
	copying := false
	copyRows := func(start, count int) {
		if last := len(encoded) - 1; copying && encoded[last]-encoded[last-1] == start {
			encoded[last-1] -= count
		} else if count > 0 {
			encoded = append(encoded, -count, start)
			copying = true
		}
	}
	done := 0
	height := e.height
	for _, change := range e.document.changes(e.last, s) {
		copyRows(done, change.at-done)
		positions := make(map[row]int, len(change.olds)) // From 1.
		for i, r := range change.olds {
			positions[*r] = i + 1
		}
		next := len(change.olds) // The old row after the one that was last copied.
		for _, r := range change.news {
			if next >= len(change.olds) || *change.olds[next] != *r {
				next = cmp.Or(positions[*r], len(change.olds)+1) - 1
			}
			if next < len(change.olds) {
				copyRows(change.at+next, 1)
				next++
			} else {
				encoded = append(encoded, e.row(r))
				copying = false
			}
		}
		done = change.end()
		e.height += change.growth()
	}
	copyRows(done, height-done)
	e.states[s] = len(e.data.States)
	e.last = s
	e.data.States = append(e.data.States, encoded)
	return e.states[s]
}

func (e *encoder) row(r *row) int {
	id, ok := e.rows[*r]
	if !ok {
		id = len(e.data.Rows)
		e.rows[*r] = id
		e.data.Rows = append(e.data.Rows, [4]int{e.text(r.text), e.op(r.op), r.height, e.text(r.outline)})
	}
	return id
}
