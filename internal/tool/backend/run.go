package backend

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tinytile/tinytile/internal/tool/array"
	"github.com/tinytile/tinytile/payload"
)

// Timing says how often to time a kernel, after one untimed run: at least Least times,
// and then until Budget is spent or Most is reached.
type Timing struct {
	Least, Most int
	Budget      time.Duration
	// samples receives the count for each site of a kernel that has sites.
	samples []int64
}

// Run returns the function's results or, if it has none, its memref arguments afterwards. It does not change args.
func (k *Kernel) Run(ctx context.Context, args []*array.Array, printed io.Writer) ([]*array.Array, error) {
	outputs, _, err := k.Time(ctx, args, printed, Timing{})
	return outputs, err
}

// Time is Run, and also returns the time of each further run, shortest first.
func (k *Kernel) Time(ctx context.Context, args []*array.Array, printed io.Writer, timing Timing) ([]*array.Array, []time.Duration, error) {
	if len(args) != len(k.signature.Inputs()) {
		return nil, nil, payload.Errorf(k.loc, "@%s takes %d arguments, but is given %d", k.name, len(k.signature.Inputs()), len(args))
	}
	for i, t := range k.signature.Inputs() {
		if err := args[i].Fits(t); err != nil {
			return nil, nil, payload.Errorf(k.loc, "argument %d of @%s does not fit: %v", i, k.name, err)
		}
	}
	answers, childEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = answers.Close() }()
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, k.program)
	command.Stdout = printed
	command.Stderr = &messages
	command.ExtraFiles = []*os.File{childEnd}
	requests, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err = errors.Join(err, childEnd.Close()); err != nil {
		return nil, nil, fmt.Errorf("cannot start the compiled kernel: %w", err)
	}
	outputs, times, talkErr := k.converse(requests, bufio.NewReader(answers), args, timing)
	_ = requests.Close() // The child has read all that it is going to.
	if talkErr != nil && !errors.Is(talkErr, io.EOF) && !errors.Is(talkErr, io.ErrUnexpectedEOF) && !errors.Is(talkErr, syscall.EPIPE) {
		_ = command.Process.Kill() // The error to report is the conversation's.
		_ = command.Wait()
		return nil, nil, talkErr
	}
	err = errors.Join(command.Wait(), talkErr)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if failure := deviceFailure(k.loc, messages.String()); err != nil && failure != nil {
		return nil, nil, failure
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		reason = strings.TrimSpace(strings.TrimPrefix(reason, "signal: ") + "\n" + messages.String())
		return nil, nil, payload.Errorf(k.loc, "@%s crashed: %s", k.name, reason).Helpf("`run --engine=eval` names the op that goes wrong")
	}
	return outputs, times, nil
}

const samplesFollow = -1

// converse follows the protocol in cgen/runtime/harness.h.
func (k *Kernel) converse(requests io.Writer, answers io.Reader, args []*array.Array, timing Timing) (outputs []*array.Array,
	times []time.Duration, err error) {
	send := func(data any) {
		if err == nil {
			err = binary.Write(requests, binary.LittleEndian, data)
		}
	}
	var sizes, resultSizes []int64
	for i, t := range k.signature.Inputs() {
		for dim, size := range t.Shape() {
			if size == payload.Dynamic {
				sizes = append(sizes, args[i].Shape[dim])
			}
		}
	}
	results := k.signature.Results()
	for _, t := range results {
		resultSizes = append(resultSizes, make([]int64, t.NumDynamic())...)
	}
	send([]int64{int64(timing.Least), int64(timing.Most), int64(timing.Budget)})
	send([]int64{int64(len(args)), int64(len(results)), int64(len(sizes)), int64(len(resultSizes))})
	send(sizes)
	for _, arg := range args {
		send(int64(len(arg.Data)))
		send(arg.Data)
	}
	if err == nil {
		err = binary.Read(answers, binary.LittleEndian, resultSizes)
	}
	if err != nil {
		return nil, nil, err
	}
	wanted := make([]int64, len(args)+len(results))
	for i, t := range slices.Concat(k.signature.Inputs(), results) {
		shape := slices.Clone(t.Shape())
		switch {
		case i < len(args) && (len(results) > 0 || !t.IsMemRef()):
			continue
		case i < len(args):
			shape = args[i].Shape
		}
		for dim := range shape {
			if shape[dim] == payload.Dynamic {
				shape[dim] = resultSizes[0]
				resultSizes = resultSizes[1:]
			}
		}
		if slices.ContainsFunc(shape, func(size int64) bool { return size < 0 }) {
			return nil, nil, payload.Errorf(k.loc, "@%s returns a result of the shape %v", k.name, shape)
		}
		outputs = append(outputs, array.New(t.Elem(), shape))
		wanted[i] = int64(len(outputs[len(outputs)-1].Data))
	}
	send(wanted)
	for i := 0; i < len(outputs) && err == nil; i++ {
		_, err = io.ReadFull(answers, outputs[i].Data)
	}
	for elapsed := time.Duration(0); err == nil && binary.Read(answers, binary.LittleEndian, &elapsed) == nil; {
		if elapsed == samplesFollow {
			err = binary.Read(answers, binary.LittleEndian, timing.samples)
		} else {
			times = append(times, elapsed)
		}
	}
	slices.Sort(times)
	return outputs, times, err
}
