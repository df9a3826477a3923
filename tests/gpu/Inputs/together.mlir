// Threads that work together, in a block of 40: one full subgroup and one of 8 lanes. Each row has what threads 0, 5, 31 and 38 got.
!table = memref<8x40xi32>
func.func @together() -> memref<8x4xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c20 = arith.constant 20 : index
  %table = gpu.alloc () : !table
  %bytes = arith.constant 160 : i32
  %zero = arith.constant 0 : i32
  gpu.memset %table, %zero : !table, i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c20, %sy = %c2, %sz = %c1)
      dynamic_shared_memory_size %bytes {
    %lane = gpu.lane_id
    %subgroup = gpu.subgroup_id : index
    %size = gpu.subgroup_size : index
    %first = arith.muli %subgroup, %size : index
    %thread = arith.addi %first, %lane : index
    %x = arith.index_cast %thread : index to i32
    %three = arith.constant 3 : i32
    %width = arith.constant 32 : i32
    %xor, %xor_valid = gpu.shuffle xor %x, %three, %width : i32
    %up, %up_valid = gpu.shuffle up %x, %three, %width : i32
    %down, %down_valid = gpu.shuffle down %x, %three, %width : i32
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    %most = gpu.all_reduce %x {
    ^bb0(%a: i32, %b: i32):
      %larger = arith.maxsi %a, %b : i32
      gpu.yield %larger : i32
    } : (i32) -> i32
    %lanes = gpu.subgroup_reduce add %x : (i32) -> i32
    %cluster = gpu.subgroup_reduce add %x cluster(size = 2, stride = 4) : (i32) -> i32
    %c0 = arith.constant 0 : index
    %raw = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %words = memref.view %raw[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<40xi32, #gpu.address_space<workgroup>>
    %mirror = affine.apply affine_map<()[t] -> (39 - t)>()[%thread]
    memref.store %x, %words[%mirror] : memref<40xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %mirrored = memref.load %words[%thread] : memref<40xi32, #gpu.address_space<workgroup>>
    %all = vector.from_elements %xor, %up, %down, %sum, %most, %lanes, %cluster, %mirrored : vector<8xi32>
    vector.transfer_write %all, %table[%c0, %thread] {permutation_map = affine_map<(i, j) -> (i)>} : vector<8xi32>, !table
    gpu.terminator
  }
  %host = memref.alloc() : !table
  gpu.memcpy %host, %table : !table, !table
  gpu.dealloc %table : !table
  %threads = arith.constant dense<[0, 5, 31, 38]> : vector<4xindex>
  %picked = memref.alloc() : memref<8x4xi32>
  affine.for %row = 0 to 8 {
    affine.for %column = 0 to 4 {
      %thread = vector.extract %threads[%column] : index from vector<4xindex>
      %x = memref.load %host[%row, %thread] : !table
      memref.store %x, %picked[%row, %column] : memref<8x4xi32>
    }
  }
  return %picked : memref<8x4xi32>
}
// CHECK:      {{\[}}[3, 6, 28, 37],
// CHECK-NEXT: [0, 2, 28, 35],
// CHECK-NEXT: [3, 8, 31, 38],
// CHECK-NEXT: [780, 780, 780, 780],
// CHECK-NEXT: [39, 39, 39, 39],
// CHECK-NEXT: [496, 496, 496, 284],
// CHECK-NEXT: [4, 6, 58, 72],
// CHECK-NEXT: [39, 34, 8, 1]]
