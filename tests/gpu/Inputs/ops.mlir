// What kernels spell in their own way: the C library, 16-bit floats, atomics, vectors, calls, globals, and a buffer that a loop carries.
// CHECK:      thread 3 of 4 has 1.50 and ff
// CHECK:      [1, 3, 5, 7]
// CHECK:      [10, 20, 30, 40]
// CHECK:      [6]
// CHECK:      [0, 1, 2, 3]
memref.global "private" constant @table : memref<4xf32> = dense<[0.0, 1.0, 2.0, 3.0]>
func.func private @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}
func.func @ops() -> (memref<4xf16>, memref<4xi64>, memref<1xf32>, memref<4xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %odd = memref.alloc() : memref<4xf16>
  %tens = memref.alloc() : memref<4xi64>
  %sum = memref.alloca() : memref<1xf32>
  %bytes = memref.alloc() : memref<4xi8>
  memref.store %zero, %sum[%c0] : memref<1xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %table = memref.get_global @table : memref<4xf32>
    %x = memref.load %table[%tx] : memref<4xf32>
    %two = arith.constant 2.0 : f32
    %square = math.powf %x, %two : f32
    %root = math.sqrt %square : f32
    %whole = math.round %root : f32
    %double = func.call @twice(%whole) : (f32) -> f32
    %one = math.exp %zero : f32
    %next = arith.addf %double, %one : f32
    %half = arith.truncf %next : f32 to f16
    memref.store %half, %odd[%tx] : memref<4xf16>
    %old = memref.atomic_rmw addf %x, %sum[%c0] : (f32, memref<1xf32>) -> f32
    %byte = arith.index_cast %tx : index to i8
    %front = memref.alloca() : memref<1xi8>
    %back = memref.alloca() : memref<1xi8>
    memref.store %byte, %front[%c0] : memref<1xi8>
    %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%from = %front, %to = %back) -> (memref<1xi8>, memref<1xi8>) {
      memref.copy %from, %to : memref<1xi8> to memref<1xi8>
      scf.yield %to, %from : memref<1xi8>, memref<1xi8>
    }
    %copied = memref.load %last#0[%c0] : memref<1xi8>
    memref.store %copied, %bytes[%tx] : memref<4xi8>
    %is_last = arith.cmpi eq, %tx, %c3 : index
    scf.if %is_last {
      %steps = arith.constant dense<[1, 2, 3, 4]> : vector<4xi64>
      %ten = arith.constant dense<10> : vector<4xi64>
      %all = arith.muli %steps, %ten : vector<4xi64>
      vector.store %all, %tens[%c0] : memref<4xi64>, vector<4xi64>
      %part = arith.divf %x, %two : f32
      %ones = arith.constant -1 : i8
      gpu.printf "thread %d of %lld has %.2f and %x\n", %tx, %sx, %part, %ones : index, index, f32, i8
    }
    gpu.terminator
  }
  %total = memref.alloc() : memref<1xf32>
  memref.copy %sum, %total : memref<1xf32> to memref<1xf32>
  return %odd, %tens, %total, %bytes : memref<4xf16>, memref<4xi64>, memref<1xf32>, memref<4xi8>
}
