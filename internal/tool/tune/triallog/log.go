// Package triallog keeps the trials of a search in a file of JSON lines. Each line stands alone,
// so a log that is cut short loses one trial, and logs that are joined are a log.
package triallog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/tinytile/tinytile/payload"
)

// Version is that of the format. A change to it needs a new number, and every earlier one must still be read.
const Version = 1

// Identity says which trials can be compared.
type Identity struct {
	// Schedule and Payload are digests of their text.
	Schedule string `json:"schedule"`
	Payload  string `json:"payload"`
	// Method says how the scores were taken.
	Method string `json:"method"`
}

// Status is how a trial ended.
type Status string

// The statuses.
const (
	OK             Status = "ok"
	ScheduleFailed Status = "schedule-failed"
	CompileFailed  Status = "compile-failed"
	Crashed        Status = "crashed"
	WrongResult    Status = "wrong-result"
	TimedOut       Status = "timed-out"
	CommandFailed  Status = "command-failed"
)

// Trial is what became of one candidate.
type Trial struct {
	Choices Choices `json:"choices"`
	Status  Status  `json:"status"`
	// Score is in seconds, or what a command printed. Lower is better. It means nothing unless the status is OK.
	Score float64 `json:"score,omitempty"`
	Error string  `json:"error,omitempty"`
	// Code is a digest of what the schedule made, if it applied.
	Code string `json:"code,omitempty"`
	// Reused is set if the outcome is that of an earlier trial with the same code.
	Reused bool `json:"reused,omitempty"`
	// Elapsed is the seconds that the whole trial took.
	Elapsed float64 `json:"elapsed"`
}

// Choices has the option of each choice that was reached, as --set spells it. In the file, integers are numbers.
type Choices map[string]string

// MarshalJSON writes the integers that a float holds exactly as numbers.
func (c Choices) MarshalJSON() ([]byte, error) {
	values := map[string]any{}
	for name, label := range c {
		values[name] = label
		if n, err := strconv.ParseInt(label, 10, 54); err == nil && strconv.FormatInt(n, 10) == label {
			values[name] = n
		}
	}
	return json.Marshal(values)
}

// UnmarshalJSON reads numbers and strings.
func (c *Choices) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	*c = Choices{}
	for name, raw := range values {
		var label string
		if json.Unmarshal(raw, &label) != nil {
			label = string(raw)
		}
		(*c)[name] = label
	}
	return nil
}

// line has the version first, so that even a torn one can be recognized.
type line struct {
	Version int `json:"version"`
	Trial
	Identity
}

const lineStart = `{"version":`

// Log is a file that trials are added to. No other search can open it meanwhile.
type Log struct {
	// Trials is those that were there when it was opened, or were merged.
	Trials   []Trial
	file     *os.File
	identity Identity
}

// Open resumes or creates the first log, and adds to it the trials of the others that it lacks.
func Open(paths []string, identity Identity) (_ *Log, err error) {
	var merged []Trial
	for _, path := range paths[1:] {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the log %s: %w", path, errors.Unwrap(err))
		}
		trials, _, err := parse(path, data, identity)
		if err != nil {
			return nil, err
		}
		merged = append(merged, trials...)
	}
	l := &Log{identity: identity}
	if l.file, err = os.OpenFile(paths[0], os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, fmt.Errorf("cannot open the log %s: %w", paths[0], errors.Unwrap(err))
	}
	if err := l.resume(merged); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// ScheduleOf returns the digest of the schedule that the first trial in the logs is from, or "".
// It leaves a log that cannot be read for Open to explain, and one that is no plain file for Open to read.
func ScheduleOf(paths []string) string {
	for _, path := range paths {
		var first line
		if json.NewDecoder(bytes.NewReader(logText(path))).Decode(&first) == nil {
			return first.Schedule
		}
	}
	return ""
}

// ChoicesOf names the choices that the logs have trials for. It skips what it cannot read, which Open then reports.
func ChoicesOf(paths []string) []string {
	names := map[string]string{}
	for _, path := range paths {
		for text := range bytes.Lines(logText(path)) {
			var entry line
			if json.Unmarshal(text, &entry) == nil {
				maps.Copy(names, entry.Choices)
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// logText is empty unless the path is a plain file that can be read.
func logText(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

func (l *Log) resume(merged []Trial) error {
	if info, err := l.file.Stat(); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("the log %s must be a plain file, so that it can be resumed", l.file.Name())
	}
	// Other errors come from file systems without locks, which are no reason to stop.
	if err := syscall.Flock(int(l.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return payload.Errorf(payload.Loc{}, "another search is writing to %s", l.file.Name()).
			Helpf("give each shard a log of its own, and merge them afterwards")
	}
	data, err := io.ReadAll(l.file)
	if err != nil {
		return err
	}
	var whole int
	if l.Trials, whole, err = parse(l.file.Name(), data, l.identity); err != nil {
		return err
	}
	if whole < len(data) {
		err = l.file.Truncate(int64(whole))
	} else if whole > 0 && data[whole-1] != '\n' {
		_, err = l.file.WriteString("\n")
	}
	if err != nil {
		return err
	}
	before := len(l.Trials)
	present := map[string]bool{}
	for _, trial := range l.Trials {
		present[fmt.Sprintf("%#v", trial)] = true
	}
	for _, trial := range merged {
		if key := fmt.Sprintf("%#v", trial); !present[key] {
			present[key] = true
			l.Trials = append(l.Trials, trial)
		}
	}
	return l.Append(l.Trials[before:]...)
}

// parse returns the trials, and the length of the text without a last line that was torn.
func parse(path string, data []byte, identity Identity) (trials []Trial, whole int, err error) {
	source := payload.NewSource(path, string(data))
	for text := range bytes.Lines(data) {
		var entry line
		at := source.At(whole)
		switch err := json.Unmarshal(text, &entry); {
		case len(bytes.TrimSpace(text)) == 0:
		case isTorn(text):
			return trials, whole, nil
		case entry.Version > Version:
			return nil, 0, payload.Errorf(at, "this log has format version %d, and this release reads up to %d", entry.Version, Version).
				Helpf("use a later release")
		case err != nil || entry.Version < 1 || entry.Status == "" || entry.Choices == nil:
			return nil, 0, payload.Errorf(at, "this is not a line of a tuning log").Helpf("if the rest of the file is one, delete this line")
		case entry.Identity != identity:
			return nil, 0, payload.Errorf(at, "this log %s", entry.differs(identity)).
				Helpf("name another file with --log; this one is left as it is")
		default:
			trials = append(trials, entry.Trial)
		}
		whole += len(text)
	}
	return trials, whole, nil
}

// isTorn reports whether text is the start of one line and nothing more, as a search that was killed leaves it.
// After a power cut, zeros may follow.
func isTorn(text []byte) bool {
	text = bytes.TrimRight(text, "\x00")
	if len(text) == 0 || bytes.ContainsAny(text, "\r\n") || !bytes.HasPrefix([]byte(lineStart), text[:min(len(text), len(lineStart))]) {
		return false
	}
	return errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

func (logged Identity) differs(current Identity) string {
	switch {
	case logged.Schedule != current.Schedule:
		return "is from another schedule, or from this one with other choices open"
	case logged.Payload != current.Payload:
		return "is from another payload"
	}
	return fmt.Sprintf("was measured by %q, and this search by %q", logged.Method, current.Method)
}

// Append returns once the trials are on the disk.
func (l *Log) Append(trials ...Trial) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, trial := range trials {
		if err := encoder.Encode(line{Version, trial, l.identity}); err != nil {
			return err
		}
	}
	if _, err := l.file.Write(text.Bytes()); err != nil {
		return err
	}
	return l.file.Sync()
}

// Close lets other searches open the log.
func (l *Log) Close() error { return l.file.Close() }
