// Kernels whose results can be worked out on paper.

// gives: -56; 2; -4; -1; 39
func.func @narrow_integers() -> (i8, i8, i8, i8, i8) {
  %a = arith.constant 100 : i8
  %b = arith.constant -7 : i8
  %two = arith.constant 2 : i8
  %sum = arith.addi %a, %a : i8
  %unsigned = arith.divui %b, %a : i8
  %floor = arith.floordivsi %b, %two : i8
  %rest = arith.remsi %b, %two : i8
  %low, %high = arith.mului_extended %a, %a : i8
  return %sum, %unsigned, %floor, %rest, %high : i8, i8, i8, i8, i8
}

// gives: 2048; 256; 15360
func.func @narrow_floats() -> (f16, bf16, i16) {
  %h = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %b = arith.constant 256.0 : bf16
  %c = arith.constant 1.0 : bf16
  %0 = arith.addf %h, %one : f16
  %1 = arith.addf %b, %c : bf16
  %2 = arith.bitcast %one : f16 to i16
  return %0, %1, %2 : f16, bf16, i16
}

func.func private @factorial(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%one : i32), ^recur
^recur:
  %m = arith.subi %n, %one : i32
  %rest = call @factorial(%m) : (i32) -> i32
  %product = arith.muli %n, %rest : i32
  cf.br ^done(%product : i32)
^done(%r: i32):
  return %r : i32
}

// gives: 120; 8; 15; 13
func.func @control_flow() -> (i32, i32, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %f = call @factorial(%five) : (i32) -> i32
  %power = scf.while (%x = %one) : (i32) -> i32 {
    %more = arith.cmpi slt, %x, %five : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = arith.addi %x, %x : i32
    scf.yield %next : i32
  }
  %sum = scf.parallel (%i) = (%c0) to (%c6) step (%c1) init (%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }
  }
  %fibonacci:2 = affine.for %i = 0 to 6 iter_args(%a = %c1, %b = %c0) -> (index, index) {
    %s = arith.addi %a, %b : index
    affine.yield %s, %a : index, index
  }
  return %f, %power, %sum, %fibonacci#0 : i32, i32, index, index
}

// gives: -3; 2; -2; 3; 2
func.func @affine_rounding() -> (index, index, index, index, index) {
  %n = arith.constant -7 : index
  %m = arith.constant 14 : index
  %0 = affine.apply affine_map<(i) -> (i floordiv 3)>(%n)
  %1 = affine.apply affine_map<(i) -> (i mod 3)>(%n)
  %2 = affine.apply affine_map<(i) -> (i ceildiv 3)>(%n)
  %3:2 = affine.delinearize_index %m into (5, 4) : index, index
  return %0, %1, %2, %3#0, %3#1 : index, index, index, index, index
}

// gives: [7, 7, 7]; [1, 7, 7]; [1, 2, 7]; [7, 2, 7]
func.func @old_versions_of_a_tensor_stay() -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = arith.constant dense<7> : tensor<64xi32>
  %b = tensor.insert %one into %a[%c0] : tensor<64xi32>
  %c = tensor.insert %two into %b[%c1] : tensor<64xi32>
  %d = tensor.insert %two into %a[%c1] : tensor<64xi32>
  %0 = tensor.extract_slice %a[0] [3] [1] : tensor<64xi32> to tensor<3xi32>
  %1 = tensor.extract_slice %b[0] [3] [1] : tensor<64xi32> to tensor<3xi32>
  %2 = tensor.extract_slice %c[0] [3] [1] : tensor<64xi32> to tensor<3xi32>
  %3 = tensor.extract_slice %d[0] [3] [1] : tensor<64xi32> to tensor<3xi32>
  return %0, %1, %2, %3 : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}

// gives: [9, 4, 6, 9, 4, 6]; [[[1, 2], [4, 5]], [[3, 9], [6, 9]]]; [[1, 2, 3], [4, 5, 6]]; [[3, 6], [1, 4]]
func.func @layouts() -> (tensor<6xi32>, tensor<2x2x2xi32>, tensor<2x3xi32>, tensor<2x2xi32>) {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %nine = arith.constant 9 : i32
  %ends = tensor.extract_slice %t[1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
  %padded = tensor.pad %ends low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<2xi32> to tensor<3xi32>
  %twice = tensor.concat dim(0) %padded, %padded : (tensor<3xi32>, tensor<3xi32>) -> tensor<6xi32>
  %e = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %t padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %back = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %columns = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %gathered = tensor.gather %t[%columns] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  return %twice, %packed, %back, %gathered : tensor<6xi32>, tensor<2x2x2xi32>, tensor<2x3xi32>, tensor<2x2xi32>
}

memref.global "private" constant @six : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>

// gives: [[1, 12, 3], [4, 5, 6]]; [2, 5]
func.func @views_share_memory() -> (memref<2x3xi32>, memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %ten = arith.constant 10 : i32
  %six = memref.get_global @six : memref<6xi32>
  %flat = bufferization.clone %six : memref<6xi32> to memref<6xi32>
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [2, 3] : memref<6xi32> into memref<2x3xi32>
  %column = memref.subview %rows[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %bytes = memref.alloc() : memref<12xi8>
  %copy = memref.view %bytes[%c4][] : memref<12xi8> to memref<2xi32>
  memref.copy %column, %copy : memref<2xi32, strided<[3], offset: 1>> to memref<2xi32>
  scf.forall (%i) in (5) {
    %n = arith.index_cast %i : index to i32
    %old = memref.atomic_rmw addi %n, %flat[%c1] : (i32, memref<6xi32>) -> i32
  }
  return %rows, %copy : memref<2x3xi32>, memref<2xi32>
}

// gives: [[2, 5], [3, 9], [9, 9]]; [[1, 2, 3], [4, 2, 3]]; [4, 0, 2]
func.func @transfers() -> (vector<3x2xi32>, tensor<2x3xi32>, vector<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %mask = arith.constant dense<[[true, true, true], [true, false, true]]> : vector<2x3xi1>
  %read = vector.transfer_read %t[%c0, %c1], %nine, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x3xi32>, vector<3x2xi32>
  %turned = vector.transpose %read, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %row = vector.extract %turned[0] : vector<3xi32> from vector<2x3xi32>
  %written = vector.transfer_write %row, %t[%c1, %c1] : vector<3xi32>, tensor<2x3xi32>
  %steps = arith.constant dense<[3, 99, 1]> : vector<3xindex>
  %some = arith.constant dense<[true, false, true]> : vector<3xi1>
  %zeros = arith.constant dense<0> : vector<3xi32>
  %gathered = vector.gather %t[%c0, %c0] [%steps], %some, %zeros : tensor<2x3xi32>, vector<3xindex>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  return %read, %written, %gathered : vector<3x2xi32>, tensor<2x3xi32>, vector<3xi32>
}

// gives: [15, 31]; [11, 23]; [[10, 11], [20, 23]]; [11, 23]; [[100, 200], [200, 400]]; 20
func.func @reductions() -> (vector<2xi32>, vector<2xi32>, vector<2x2xi32>, vector<2xi32>, vector<2x2xi32>, i32) {
  %m = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %acc = arith.constant dense<[10, 20]> : vector<2xi32>
  %v = vector.extract %m[0] : vector<2xi32> from vector<2x2xi32>
  %product = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]} %m, %v, %acc : vector<2x2xi32>, vector<2xi32> into vector<2xi32>
  %first = vector.constant_mask [2, 1] : vector<2x2xi1>
  %masked = vector.mask %first { vector.multi_reduction <add>, %m, %acc [1] : vector<2x2xi32> to vector<2xi32> } : vector<2x2xi1> -> vector<2xi32>
  %scan, %last = vector.scan <add>, %m, %acc {inclusive = false, reduction_dim = 1 : i64} : vector<2x2xi32>, vector<2xi32>
  %outer = vector.outerproduct %acc, %acc : vector<2xi32>, vector<2xi32>
  %largest = vector.reduction <maxsi>, %acc : vector<2xi32> into i32
  return %product, %masked, %scan, %last, %outer, %largest : vector<2xi32>, vector<2xi32>, vector<2x2xi32>, vector<2xi32>, vector<2x2xi32>, i32
}

// gives: [4, 1, 2]; [1, 3, 2, 4]; [513]; [[1, 2], [1, 2]]
func.func @rearrangements() -> (vector<3xi8>, vector<4xi8>, vector<1xi16>, vector<2x2xi8>) {
  %a = arith.constant dense<[1, 2]> : vector<2xi8>
  %b = arith.constant dense<[3, 4]> : vector<2xi8>
  %0 = vector.shuffle %a, %b [3, 0, 1] : vector<2xi8>, vector<2xi8>
  %1 = vector.interleave %a, %b : vector<2xi8> -> vector<4xi8>
  %2 = vector.bitcast %a : vector<2xi8> to vector<1xi16>
  %3 = vector.broadcast %a : vector<2xi8> to vector<2x2xi8>
  return %0, %1, %2, %3 : vector<3xi8>, vector<4xi8>, vector<1xi16>, vector<2x2xi8>
}

// gives: 1
func.func @poison_that_is_not_chosen() -> i32 {
  %poison = ub.poison : i32
  %one = arith.constant 1 : i32
  %true = arith.constant true
  %sum = arith.addi %poison, %one : i32
  %r = arith.select %true, %one, %sum : i32
  return %r : i32
}
