package filecheck

type verdict int

const (
	pass verdict = iota
	mismatch
	faulty // The checks cannot be read or evaluated.
)

const kernel = `#map = affine_map<(d0) -> (-d0 + 10, 4)>
module {
  func.func @tiled(%arg0: tensor<10x8xf32>, %arg1: tensor<10x8xf32>) -> tensor<10x8xf32> {
    %c0 = arith.constant 0 : index
    %c10 = arith.constant 10 : index
    %c4 = arith.constant 4 : index
    %0 = scf.for %arg2 = %c0 to %c10 step %c4 iter_args(%arg3 = %arg1) -> (tensor<10x8xf32>) {
      %1 = affine.min #map(%arg2)
      %a = tensor.extract_slice %arg0[%arg2, 0] [%1, 8] [1, 1]
      %b = tensor.extract_slice %arg3[%arg2, 0] [%1, 8] [1, 1]
      %2 = linalg.exp ins(%a) outs(%b)
      %3 = tensor.insert_slice %2 into %arg3[%arg2, 0] [%1, 8] [1, 1]
      scf.yield %3 : tensor<10x8xf32>
    }
    return %0 : tensor<10x8xf32>
  }

  func.func @collapsed(%arg0: tensor<2x4xf32>) -> tensor<8xf32> {
    %0 = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
    return %0 : tensor<8xf32>
  }
}
`

// cases are model-labelled; TestAgreesWithLLVM holds every label to LLVM's FileCheck.
var cases = []struct {
	want                  verdict
	checks, output, flags string
}{
	{pass, `// CHECK: #[[$MAP:.+]] = affine_map<(d0) -> (-d0 + 10, 4)>
// CHECK-LABEL: func @tiled(
// CHECK-SAME:    %[[IN:[a-z0-9]+]]: tensor<[[#ROWS:]]x8xf32>, %[[OUT:[^:]*]]:
// CHECK-DAG:   %[[STEP:.*]] = arith.constant 4 :
// CHECK-DAG:   %[[LB:.*]] = arith.constant 0 :
// CHECK-DAG:   %[[UB:.*]] = arith.constant [[#ROWS]] :
// CHECK:       %[[LOOP:.*]] = scf.for %[[I:.*]] = %[[LB]] to %[[UB]] step %[[STEP]] iter_args(%[[ACC:.*]] = %[[OUT]])
// CHECK-NEXT:    %[[N:.*]] = affine.min #[[$MAP]](%[[I]])
// CHECK-COUNT-2: tensor.extract_slice %{{.*}}[%[[I]], 0] [%[[N]], 8]
// CHECK-NOT:     scf.for
// CHECK:         insert_slice %{{[0-9]+}} into %[[ACC]][%[[I]], 0]
// CHECK:       return %[[LOOP]]
// CHECK-NEXT:  }
// CHECK-EMPTY:
// CHECK-LABEL: func @collapsed
// CHECK{LITERAL}: [[0, 1]]
// CHECK-NOT: tensor.{{.*}}_slice`, kernel, "--enable-var-scope"},
	{
		pass,
		"CHECK: scf.for\nCHECK-DAG: extract_slice\nCHECK-DAG: extract_slice\nCHECK-NOT: slice\nCHECK-DAG: yield\nCHECK-DAG: linalg.exp",
		kernel,
		"--implicit-check-not=scf.for",
	},
	{pass, "CHECK: %c[[V:[0-9]+]] = arith.constant [[V]] :\nCHECK-NEXT: %c[[V:.*]] = {{.*}} [[V]] :\nCHECK: to %c[[V]]", kernel, ""},
	{
		pass,
		"A: @tiled\nB-NEXT: %c0\nA-NOT: collapse\nB-LABEL: @collapsed\nC: nothing\nA-SAME: -> tensor<8xf32>",
		kernel,
		"-check-prefixes=A,B",
	},
	{
		pass,
		"CHECK: module {\nCHECK: %1 = affine.min {{.*}}\nCHECK-COUNT-2: %{{a|b}} = {{.*}}\nCHECK-NEXT: %2 = linalg.exp ins(%a) outs(%b)",
		kernel,
		"--match-full-lines",
	},

	// Order, lines and counts.
	{mismatch, "CHECK: b\nCHECK: a", "a b", ""},
	{mismatch, "CHECK: a\nCHECK-NEXT: b", "a b\nb", ""},
	{mismatch, "CHECK: a\nCHECK-SAME: b", "a\nb", ""},
	{pass, "CHECK: a\nCHECK-EMPTY:\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\n\nb\n", ""},
	{pass, "CHECK: a\nCHECK-EMPTY:\n", "a\n", ""},
	{mismatch, "CHECK: a\nCHECK-EMPTY:\n", "a\n \nb\n", ""},
	{pass, "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na\n", ""},
	{mismatch, "CHECK-COUNT-3: a", "a a", ""},
	{mismatch, "CHECK-DAG: a\nCHECK-DAG: a", "a", ""},
	{pass, "CHECK-DAG: a\nCHECK-DAG: a", "a", "--allow-deprecated-dag-overlap"},
	{pass, "CHECK: x\nCHECK-DAG: b\nCHECK-DAG: a\nCHECK-NEXT: c", "x\na\nb\nc\n", ""},
	{mismatch, "CHECK-DAG: b\nCHECK-NOT: z\nCHECK-DAG: a", "a b", ""},
	{mismatch, "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g", "f g a", ""},
	{mismatch, "CHECK-NOT: a\nCHECK-LABEL: f", "a f", ""},
	{mismatch, "CHECK-LABEL: f\nCHECK: g\nCHECK-LABEL: g", "f g g", ""},
	{pass, "CHECK-LABEL: f\nCHECK-NEXT: a", "f\na\n", "--implicit-check-not z"},
	{mismatch, "CHECK-LABEL: f", "f z", "--implicit-check-not=z"},
	{pass, "no directive", "a", "--implicit-check-not=z"},

	// Which words are directives.
	{pass, "COM: CHECK: z\nRUN: CHECK: z\nMY-CHECK: z\nCHECK-OTHER: z\nCHECK : z\nCHECKS: z\n;CHECK:a", "a", ""},
	{pass, "NOTE: CHECK: z\nCOM: CHECK: a", "a", "--comment-prefixes=NOTE"},
	{pass, "A: a\nA-B: b\nA-B-NEXT: c", "a\nb\nc\n", "--check-prefix A --check-prefix=A-B"},
	{faulty, "A: a", "a", "--check-prefixes=A,B"},
	{pass, "A: a", "a", "--check-prefixes=A,B --allow-unused-prefixes"},
	{faulty, "A: a", "a", "--check-prefixes=A,A"},
	{faulty, "A: a", "a", ""},
	{faulty, "CHECK:", "a", ""},
	{faulty, "CHECK-NEXT: a", "a", ""},
	{faulty, "CHECK: a\nCHECK-EMPTY: b", "a\n", ""},
	{faulty, "CHECK: a\nCHECK_NEXT: b", "a\nb", ""},
	{faulty, "CHECK: a\nCHECK-NEXT-NOT: b", "a", ""},
	{faulty, "CHECK-COUNT-0: a", "a", ""},
	{faulty, "CHECK: a", "a", "--no-such-flag"},

	// Whitespace and case.
	{pass, "CHECK: a \t b\r\nCHECK-NEXT: c{{$}}\r\n", "a\tb\r\nc\r\n", ""},
	{mismatch, "CHECK: a b", "ab", ""},
	{mismatch, "CHECK: a b", "a  b", "--strict-whitespace"},
	{pass, "CHECK:  a  b\nCHECK-NEXT:c ", "  a  b\nc \n", "--strict-whitespace --match-full-lines"},
	{mismatch, "CHECK: a", "a b", "--match-full-lines"},
	{pass, "CHECK{LITERAL}: a", "a b", "--match-full-lines"},
	{pass, "CHECK: AB\nCHECK: {{C+}}", "ab cc", "--ignore-case"},
	{mismatch, "CHECK-NOT: a", "", ""},
	{pass, "CHECK-NOT: a", "", "--allow-empty"},

	// Regular expressions are POSIX's.
	{pass, "CHECK: {{a|ab}}\nCHECK-NOT: b", "ab", ""},
	{mismatch, `CHECK: {{\d}}`, "1", ""},
	{pass, `CHECK: {{[\d]+}}x`, `\dx`, ""},
	{mismatch, "CHECK: a{{[^x]*}}b", "a\nb", ""},
	{pass, "CHECK: a{{[[:space:]]+}}b", "a\n b", ""},
	{pass, "CHECK: a\nCHECK-SAME: {{^}}b{{$}}", "ab\n", ""},
	{pass, `CHECK: {{\[\[}}0{{[]]+}} {{[[][[]}} {{[^-a]}}{{(a{2})}} {{{.*}}}`, "[[0]] [[ baa {x}", ""},
	{pass, "CHECK: {{[[:<:]]b[[:>:]]}}\nCHECK-NOT: b", "ab b", ""},
	{faulty, "CHECK: {{.*?}}", "a", ""},
	{faulty, "CHECK: {{(a}}", "a", ""},
	{faulty, "CHECK: {{a|}}", "a", ""},
	{faulty, "CHECK: a{{}}", "a", ""},
	{faulty, "CHECK: {{a", "{{a", ""},

	// String variables.
	{pass, "CHECK: [[X:a.*]] =\nCHECK: [[[X]]]", "a+ =\n[a+]\n", ""},
	{pass, "CHECK: [[X:(a|b)+]] [[Y:c]]\nCHECK: [[Y]][[X]]", "ab c\ncab\n", ""},
	{pass, "CHECK: <[[X:.*]]x[[Y:.*]]x[[X]]>\nCHECK: =[[Y]]=", "<1x2x3>\n<1x2x3x1>\n=2x3=\n", ""},
	{mismatch, "CHECK: <[[X:[0-9]]]x[[X]]>", "<1x2>", ""},
	{pass, "CHECK: a[[X:]]\nCHECK: b[[X]]c", "a bc", ""},
	{pass, "CHECK: [[T]] [[#N+1]]", "f32 17", "-DT=f32 -D#N=0x10"},
	{mismatch, "CHECK-NOT: [[X]]\nCHECK: =[[X:.]]", "a =a", ""},
	{faulty, "CHECK: [[X]]", "a", ""},
	{faulty, "CHECK-NOT: [[X]]", "a", ""},
	{faulty, "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", "--enable-var-scope"},
	{faulty, "CHECK-LABEL: [[X:a]]", "a", ""},
	{faulty, "CHECK: [[0, 1]]", "[[0, 1]]", ""},
	{faulty, "CHECK: [[X", "[[X", ""},

	// Numbers.
	{pass, "\nCHECK: :[[@LINE]]:[[@LINE+2]]:[[#@LINE - 1]]:", ":2:4:1:", ""},
	{
		pass,
		"CHECK: [[#A:]] [[#%d,B:]] [[#]]\nCHECK: [[#mul(A, 2) - (1 + 1)]] [[#%d, div(A,B)]] [[#max(A,9)]] [[#min(A,9)]];",
		"7 -2 5\n12 -3 9 7;\n",
		"",
	},
	{pass, "CHECK: [[#%#.4x,P:]] [[#%X,Q:]]\nCHECK: [[#P+1]] [[#Q+1]] [[#%u,P]]", "0x00ff A9\n0x0100 AA 255\n", ""},
	{
		pass,
		"CHECK: [[#A:]]\nCHECK: [[#B: == A+1]]\nCHECK: [[#B+1]]",
		"99999999999999999999\n100000000000000000000\n100000000000000000001\n",
		"",
	},
	{mismatch, "CHECK: [[#A:]]\nCHECK: [[#A+1]]", "1 3", ""},
	{faulty, "CHECK: [[#A:]] [[#A]]", "1 1", ""},
	{faulty, "CHECK: [[#A:]]\nCHECK: [[#A-2]]", "1 -1", ""},
	{faulty, "CHECK: [[#div(1,0)]]", "1", ""},
	{faulty, "CHECK: [[#%x,A:]] [[#B:]]\nCHECK: [[#A+B]]", "1 1 2", ""},
	{faulty, "CHECK: [[A:1]] [[#A:]]", "1 1", ""},
	{faulty, "CHECK: [[#pow(1,1)]]", "1", ""},
	{faulty, "CHECK: [[#%q,A:]]", "1", ""},
}
