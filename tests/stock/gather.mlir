// vectorize_loops shares its vectorizer of bodies with structured.vectorize, so look-ups in a table run on vectors.
// No extent is a multiple of a vector, and the lanes past the end hold indices that are outside the table.
// RUN: tinytile-interp --schedule=cpu --check %s | FileCheck %s --implicit-check-not=linalg.generic
// RUN: tinytile-interp run --schedule=cpu --function=main %s | FileCheck %s --check-prefix=VALUES

#each = affine_map<(i) -> (i)>
#row = affine_map<(i, j) -> (i)>
#all = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func.func @look_up
// CHECK: vector.gather
func.func @look_up(%keys: tensor<11xi32>, %table: tensor<4xi32>) -> tensor<11xi32> {
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : index
  %c11 = arith.constant 11 : index
  %empty = tensor.empty() : tensor<11xi32>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%keys : tensor<11xi32>) outs(%empty : tensor<11xi32>) {
  ^bb0(%key: i32, %out: i32):
    %low = arith.andi %key, %c3 : i32
    %slot = arith.index_cast %low : i32 to index
    %i = linalg.index 0 : index
    %inside = arith.cmpi ult, %i, %c11 : index
    %at = arith.select %inside, %slot, %c100 : index
    %found = tensor.extract %table[%at] : tensor<4xi32>
    linalg.yield %found : i32
  } -> tensor<11xi32>
  return %r : tensor<11xi32>
}

// Each row is contiguous, so it is a plain read.
// CHECK-LABEL: func.func @embed
// CHECK-NOT: vector.gather
// CHECK: vector.transfer_read %arg1
// CHECK-NOT: vector.gather
func.func @embed(%keys: tensor<3xi32>, %table: tensor<4x5xi32>) -> tensor<3x5xi32> {
  %c3 = arith.constant 3 : i32
  %empty = tensor.empty() : tensor<3x5xi32>
  %r = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%keys : tensor<3xi32>) outs(%empty : tensor<3x5xi32>) {
  ^bb0(%key: i32, %out: i32):
    %low = arith.andi %key, %c3 : i32
    %slot = arith.index_cast %low : i32 to index
    %j = linalg.index 1 : index
    %found = tensor.extract %table[%slot, %j] : tensor<4x5xi32>
    linalg.yield %found : i32
  } -> tensor<3x5xi32>
  return %r : tensor<3x5xi32>
}

// CHECK-LABEL: func.func @sum_backwards
// CHECK: vector.gather
func.func @sum_backwards(%table: tensor<4x5xi32>, %weights: tensor<4x5xi32>) -> tensor<4xi32> {
  %zeros = arith.constant dense<0> : tensor<4xi32>
  %r = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%weights : tensor<4x5xi32>) outs(%zeros : tensor<4xi32>) {
  ^bb0(%weight: i32, %sum: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mirrored = affine.apply affine_map<(j) -> (4 - j)>(%j)
    %found = tensor.extract %table[%i, %mirrored] : tensor<4x5xi32>
    %term = arith.muli %found, %weight : i32
    %new = arith.addi %sum, %term : i32
    linalg.yield %new : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// The first spare lane must not divide by 0.
// CHECK-LABEL: func.func @divide
// CHECK: arith.divsi {{.*}} : vector<
func.func @divide(%x: tensor<11xi32>) -> tensor<11xi32> {
  %c60 = arith.constant 60 : i32
  %c11 = arith.constant 11 : index
  %r = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%x : tensor<11xi32>) {
  ^bb0(%out: i32):
    %i = linalg.index 0 : index
    %left = arith.subi %c11, %i : index
    %divisor = arith.index_cast %left : index to i32
    %quotient = arith.divsi %c60, %divisor : i32
    linalg.yield %quotient : i32
  } -> tensor<11xi32>
  return %r : tensor<11xi32>
}

// The table is a slice, so its rows are not adjacent in memory. One read stays in a row, and the other runs down a column.
// CHECK-LABEL: func.func @strided_table
// CHECK: vector.gather
func.func @strided_table(%whole: tensor<19x23xi32>, %init: tensor<?x9xi32>) -> tensor<?x9xi32> {
  %table = tensor.extract_slice %whole[1, 2] [9, 9] [2, 2] : tensor<19x23xi32> to tensor<9x9xi32>
  %r = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%init : tensor<?x9xi32>) {
  ^bb0(%out: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %row = affine.apply affine_map<(i) -> (i mod 9)>(%i)
    %half = affine.apply affine_map<(j) -> (j floordiv 2)>(%j)
    %along = tensor.extract %table[%row, %half] : tensor<9x9xi32>
    %down = tensor.extract %table[%j, %row] : tensor<9x9xi32>
    %next = tensor.extract %table[%row, %j] : tensor<9x9xi32>
    %difference = arith.subi %along, %down : i32
    %sum = arith.addi %difference, %next : i32
    linalg.yield %sum : i32
  } -> tensor<?x9xi32>
  return %r : tensor<?x9xi32>
}

// VALUES: 40{{,? +}}10{{,? +}}20{{,? +}}30{{,? +}}30{{,? +}}20{{,? +}}10{{,? +}}40{{,? +}}10{{,? +}}30{{,? +}}20
// VALUES: 11{{,? +}}12{{,? +}}13{{,? +}}14{{,? +}}15
// VALUES: 1{{,? +}}2{{,? +}}3{{,? +}}4{{,? +}}5
// VALUES: 16{{,? +}}17{{,? +}}18{{,? +}}19{{,? +}}20
// VALUES: 35{{,? +}}310{{,? +}}835{{,? +}}1610
// VALUES: 5{{,? +}}6{{,? +}}6{{,? +}}7{{,? +}}8{{,? +}}10{{,? +}}12{{,? +}}15{{,? +}}20{{,? +}}30{{,? +}}60
func.func @main() -> (tensor<11xi32>, tensor<3x5xi32>, tensor<4xi32>, tensor<11xi32>) {
  %keys = arith.constant dense<[3, 0, 1, 2, 6, 5, 4, 7, 8, 2, 1]> : tensor<11xi32>
  %tens = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
  %rows = arith.constant dense<[2, 0, 3]> : tensor<3xi32>
  %table = arith.constant dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [11, 12, 13, 14, 15], [16, 17, 18, 19, 20]]> : tensor<4x5xi32>
  %found = call @look_up(%keys, %tens) : (tensor<11xi32>, tensor<4xi32>) -> tensor<11xi32>
  %embedded = call @embed(%rows, %table) : (tensor<3xi32>, tensor<4x5xi32>) -> tensor<3x5xi32>
  %sums = call @sum_backwards(%table, %table) : (tensor<4x5xi32>, tensor<4x5xi32>) -> tensor<4xi32>
  %quotients = call @divide(%keys) : (tensor<11xi32>) -> tensor<11xi32>
  return %found, %embedded, %sums, %quotients : tensor<11xi32>, tensor<3x5xi32>, tensor<4xi32>, tensor<11xi32>
}
