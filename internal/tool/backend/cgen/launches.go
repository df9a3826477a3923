package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tinytile/tinytile/internal/ir/dialect/gpu"
	"github.com/tinytile/tinytile/payload"
)

// The host's side of kernels: calls of the runtime that package gpugen puts before this code.

// Between returns the source with some text before it and some after.
func (s Source) Between(before, after string) Source {
	s.runtime = before + s.runtime
	s.ending += after
	return s
}

// Starts reports whether the source starts with some text.
func (s Source) Starts(text string) bool { return strings.HasPrefix(s.runtime, text) }

func (f *function) launchKernel(op *payload.Op) {
	if gpu.HasClusters(op) {
		f.failf("clusters of blocks are not supported")
	}
	kernel := f.symbols.Resolve(op, op.Attr("kernel"))
	var args []string
	byValue := func(ctype, expr string) {
		args = append(args, fmt.Sprintf("{&(%s){%s}, sizeof(%[1]s), TT_VALUE}", ctype, expr))
	}
	for i, v := range op.Group(gpu.KernelOperands) {
		if !v.Type().IsMemRef() {
			for _, l := range f.lanesOf(v) {
				byValue(f.ctype(v.Type().Elem(), 1), f.fetch([]lane{l}))
			}
			continue
		}
		use := "TT_READ"
		if f.mayBeWritten(kernel.Body().Arg(i)) {
			use = "TT_WRITTEN"
		}
		args = append(args, fmt.Sprintf("{%s, %s}", f.span(v), use))
		for _, part := range f.parts(v)[1:] {
			byValue("i64", part)
		}
	}
	sizes := f.scalars(slices.Concat(gpu.Blocks.Sizes(op), gpu.Threads.Sizes(op)))
	f.line("tt_launch(%d, %s, (i64[]){%s}, %d, (tt_argument[]){%s});", f.positionOf(kernel, op.SymbolTable()),
		quoted(op.Loc().String()), strings.Join(sizes, ", "), len(args), strings.Join(append(args, "{0}"), ", "))
}

func (u *unit) positionOf(kernel, module *payload.Op) int {
	if u.kernels == nil {
		u.kernels = map[*payload.Op]int{}
		for position, other := range KernelsOf(module) {
			u.kernels[other] = position
		}
	}
	return u.kernels[kernel]
}

// span spells the start of a memref's buffer, and the bytes from there to its last element.
func (f *function) span(v *payload.Value) string {
	b := f.get(v).buffer
	isEmpty := "0"
	for _, size := range b.sizes {
		if n, static := known(size); !static || n == 0 {
			isEmpty += fmt.Sprintf(" || %s <= 0", size)
		}
	}
	return fmt.Sprintf("(void*)%s, %s ? 0 : %s * sizeof *%[1]s", b.base, isEmpty, b.extent())
}

func (f *function) prefetchOrFetchBack(op *payload.Op) {
	if !op.HasAttr(gpu.HostAttr) {
		f.prefetch(op)
		return
	}
	f.line("tt_to_host(%s, %d);", f.span(op.Operand(0)), op.Int("isWrite"))
}

func (f *function) launchesKernels() bool {
	return !f.onDevice() && f.op.SymbolTable().HasAttr(gpu.ContainerAttr)
}

func (f *function) allocAndTell(op *payload.Op) {
	f.alloc(op)
	if f.launchesKernels() {
		f.line("tt_allocated(%s);", f.span(op.Result(0)))
	}
}

func (f *function) tellAndDealloc(op *payload.Op) {
	if f.launchesKernels() {
		f.line("tt_forget(%s);", f.span(op.Operand(0)))
	}
	f.dealloc(op)
}

func (f *function) awaitDevice(*payload.Op) { f.line("tt_return_all();") }
