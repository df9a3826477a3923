memref.global "private" constant @table : memref<4xi32> = dense<[3, 1, 4, 1]>

func.func private @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %done = arith.cmpi sle, %n, %one : i32
  cf.cond_br %done, ^exit(%one : i32), ^again
^again:
  %less = arith.subi %n, %one : i32
  %rest = call @factorial(%less) : (i32) -> i32
  %all = arith.muli %n, %rest : i32
  cf.br ^exit(%all : i32)
^exit(%result: i32):
  return %result : i32
}

func.func @branches(%i: index) -> (i32, i32, i32) {
  %table = memref.get_global @table : memref<4xi32>
  %c2 = arith.constant 2 : index
  %four = memref.load %table[%c2] : memref<4xi32>
  %entry = memref.load %table[%i] : memref<4xi32>
  %big = func.call @factorial(%four) : (i32) -> i32
  // The two carried values trade places.
  %a, %b = scf.while (%x = %entry, %y = %four) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %x, %big : i32
    scf.condition(%more) %x, %y : i32, i32
  } do {
  ^bb0(%x: i32, %y: i32):
    %sum = arith.addi %x, %y : i32
    scf.yield %sum, %x : i32, i32
  }
  %picked = scf.index_switch %i -> i32
  case 1 { scf.yield %a : i32 }
  default { scf.yield %b : i32 }
  return %a, %b, %picked : i32, i32, i32
}

func.func @threads(%in: tensor<?x?xf32>, %scale: f32) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %in, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %in, %c1 : tensor<?x?xf32>
  %out = scf.forall (%i) in (%rows) shared_outs(%shared = %in) -> tensor<?x?xf32> {
    %row = tensor.extract_slice %shared[%i, 0] [1, %columns] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
    %scaled = linalg.map ins(%row : tensor<?xf32>) outs(%row : tensor<?xf32>) (%x: f32, %unused: f32) {
      %y = arith.mulf %x, %scale : f32
      linalg.yield %y : f32
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %scaled into %shared[%i, 0] [1, %columns] [1, 1] : tensor<?xf32> into tensor<?x?xf32>
    }
  }
  return %out : tensor<?x?xf32>
}

func.func @growing(%start: tensor<2xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %any = tensor.cast %start : tensor<2xf32> to tensor<?xf32>
  %grown = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %any) -> tensor<?xf32> {
    %doubled = tensor.concat dim(0) %t, %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %doubled : tensor<?xf32>
  }
  return %grown : tensor<?xf32>
}

func.func @layouts(%strided: memref<3x4xf32, strided<[10, 2], offset: 5>>, %flat: memref<12xf32>) {
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [4, 3] : memref<12xf32> into memref<4x3xf32>
  %turned = memref.transpose %grid (i, j) -> (j, i) : memref<4x3xf32> to memref<3x4xf32, strided<[1, 3]>>
  linalg.add ins(%turned, %strided : memref<3x4xf32, strided<[1, 3]>>, memref<3x4xf32, strided<[10, 2], offset: 5>>)
      outs(%strided : memref<3x4xf32, strided<[10, 2], offset: 5>>)
  return
}

func.func @sine_and_cosine(%x: f32, %v: vector<11xf32>) -> (f32, f32, vector<11xf32>, vector<11xf32>) {
  %sin, %cos = math.sincos %x : f32
  %sines, %cosines = math.sincos %v : vector<11xf32>
  return %sin, %cos, %sines, %cosines : f32, f32, vector<11xf32>, vector<11xf32>
}

func.func private @name(%n: i8) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  cf.switch %n : i8, [default: ^exit(%one : i32), -3: ^exit(%two : i32), 9: ^never]
^never:
  ub.unreachable
^exit(%result: i32):
  return %result : i32
}

func.func @switches() -> (i32, i32) {
  %listed = arith.constant -3 : i8
  %other = arith.constant 3 : i8
  %a = call @name(%listed) : (i8) -> i32
  %b = call @name(%other) : (i8) -> i32
  return %a, %b : i32, i32
}

func.func @narrow_exp(%v: vector<3x7xf16>) -> vector<3x7xf16> {
  %e = math.exp %v : vector<3x7xf16>
  return %e : vector<3x7xf16>
}

func.func @affine_loop_on_tensors(%start: tensor<8xi32>) -> tensor<8xi32> {
  %sums = affine.for %i = 1 to 8 iter_args(%t = %start) -> (tensor<8xi32>) {
    %previous = affine.apply affine_map<(i) -> (i - 1)>(%i)
    %a = tensor.extract %t[%previous] : tensor<8xi32>
    %b = tensor.extract %t[%i] : tensor<8xi32>
    %sum = arith.addi %a, %b : i32
    %next = tensor.insert %sum into %t[%i] : tensor<8xi32>
    affine.yield %next : tensor<8xi32>
  }
  return %sums : tensor<8xi32>
}
