package trace

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/support/textdiff"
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
	Summary int   `json:"summary"`
	Stale   int   `json:"stale,omitempty"`
}

// WritePage writes the recording as one page that needs no other file. name is that of the input.
func (r *Recorder) WritePage(w io.Writer, name string) error {
	e := encoder{
		data:  pageData{Title: printable(name), Texts: []string{""}, Handles: []pageHandle{}},
		texts: map[string]int{"": 0}, ops: map[*payload.Op]int{nil: 0}, states: map[*snapshot]int{},
		parts: map[*part][]int{}, rows: map[row]int{}, runs: map[*payload.Value][]int{},
	}
	for _, h := range r.handles.all {
		e.addHandle(h)
	}
	e.addStep(r.root, -1)
	data, err := json.Marshal(e.data) // It escapes <, so no text can end the element that holds it.
	if err != nil {
		return err
	}
	script := joined("*.js")
	hash := sha256.Sum256([]byte(script))
	_, err = strings.NewReplacer("{{style}}", joined("*.css"), "{{script}}", script, "{{data}}", string(data), "{{hash}}",
		base64.StdEncoding.EncodeToString(hash[:])).WriteString(w, joined("*.html"))
	return err
}

type encoder struct {
	data     pageData
	texts    map[string]int
	ops      map[*payload.Op]int
	states   map[*snapshot]int
	parts    map[*part][]int
	rows     map[row]int
	runs     map[*payload.Value][]int // The handles that a value of the schedule has been, oldest first.
	last     []int                    // The rows of the last state.
	position []int                    // For each of those rows, a place where it is.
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

func (e *encoder) addStep(n *node, parent int) {
	index := len(e.data.Steps)
	step := pageStep{
		Parent: parent, Number: n.number, Title: e.text(n.round), Place: e.text(place(n.op)), Micros: n.total().Microseconds(),
		Ticks: [2]int{n.start, n.end}, Outcome: n.outcome, Origin: n.isOrigin(), Edits: edits(n.before, n.after),
		Source: e.text(strings.Join(excerpt(n.op), "\n")),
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
func edits(before, after *snapshot) []int {
	if before == after {
		return nil
	}
	olds, news, skipped := changedParts(before, after, 0)
	runs := []int{skipped, 0, 0}
	for _, line := range textdiff.Lines(textOf(olds), textOf(news), ignoreIndent) {
		if last := runs[len(runs)-3:]; line.Mark == ' ' && last[1]+last[2] > 0 {
			runs = append(runs, 0, 0, 0)
		}
		runs[len(runs)-3+strings.IndexByte(" -+", line.Mark)]++
	}
	if last := runs[len(runs)-3:]; last[1]+last[2] == 0 {
		return runs[:len(runs)-3]
	}
	return runs
}

// state encodes a snapshot against the one before it: n >= 0 is that row, and -n, start copies n rows from there.
func (e *encoder) state(s *snapshot) int {
	if id, ok := e.states[s]; ok {
		return id
	}
	rows := make([]int, 0, len(e.last))
	for _, p := range s.parts {
		rows = append(rows, e.rowsOf(p)...)
	}
	e.position = append(e.position, make([]int, len(e.data.Rows)-len(e.position))...)
	for i, id := range e.last {
		e.position[id] = i
	}
	var encoded []int
	for i := 0; i < len(rows); {
		start := e.position[rows[i]]
		run := 0
		for i+run < len(rows) && start+run < len(e.last) && rows[i+run] == e.last[start+run] {
			run++
		}
		if run > 1 {
			encoded = append(encoded, -run, start)
		} else {
			encoded = append(encoded, rows[i])
		}
		i += max(run, 1)
	}
	e.states[s] = len(e.data.States)
	e.last = rows
	e.data.States = append(e.data.States, encoded)
	return e.states[s]
}

func (e *encoder) rowsOf(p *part) []int {
	if e.parts[p] == nil {
		for _, r := range p.rows {
			id, ok := e.rows[r]
			if !ok {
				id = len(e.data.Rows)
				e.rows[r], e.data.Rows = id, append(e.data.Rows, [4]int{e.text(r.text), e.op(r.op), r.height, e.text(r.outline)})
			}
			e.parts[p] = append(e.parts[p], id)
		}
	}
	return e.parts[p]
}
