// What the emitter does with whole registers, where a lane at a time would also be right.

// The last lane of each read is the last element, so that a load which goes further meets the sanitizers.
func.func @strides(%a: memref<31xf32>, %b: memref<46xi16>, %c: memref<29xf64>, %h: memref<31xf16>, %n: index)
    -> (vector<16xf32>, vector<16xi16>, vector<8xf64>, vector<16xf16>, vector<16xf32>, vector<16xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 9.0 : f32
  %pad16 = arith.constant 0 : i16
  %pad64 = arith.constant 0.0 : f64
  %padh = arith.constant 0.0 : f16
  %a2 = memref.subview %a[0] [16] [2] : memref<31xf32> to memref<16xf32, strided<[2]>>
  %b3 = memref.subview %b[0] [16] [3] : memref<46xi16> to memref<16xi16, strided<[3]>>
  %c4 = memref.subview %c[0] [8] [4] : memref<29xf64> to memref<8xf64, strided<[4]>>
  %h2 = memref.subview %h[0] [16] [2] : memref<31xf16> to memref<16xf16, strided<[2]>>
  %0 = vector.transfer_read %a2[%c0], %pad : memref<16xf32, strided<[2]>>, vector<16xf32>
  %1 = vector.transfer_read %b3[%c0], %pad16 : memref<16xi16, strided<[3]>>, vector<16xi16>
  %2 = vector.transfer_read %c4[%c0], %pad64 : memref<8xf64, strided<[4]>>, vector<8xf64>
  %3 = vector.transfer_read %h2[%c0], %padh : memref<16xf16, strided<[2]>>, vector<16xf16>
  %4 = vector.transfer_read %a2[%n], %pad : memref<16xf32, strided<[2]>>, vector<16xf32>
  %mask = vector.create_mask %n : vector<16xi1>
  %5 = vector.transfer_read %a2[%c0], %pad, %mask : memref<16xf32, strided<[2]>>, vector<16xf32>
  return %0, %1, %2, %3, %4, %5 : vector<16xf32>, vector<16xi16>, vector<8xf64>, vector<16xf16>, vector<16xf32>, vector<16xf32>
}

func.func @transposes(%a: vector<16x10xf32>, %b: vector<8x6xf64>, %h: vector<8x8xbf16>, %n: index)
    -> (vector<10x16xf32>, vector<6x8xf64>, vector<8x8xbf16>, vector<10x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transpose %a, [1, 0] : vector<16x10xf32> to vector<10x16xf32>
  %1 = vector.transpose %b, [1, 0] : vector<8x6xf64> to vector<6x8xf64>
  %2 = vector.transpose %h, [1, 0] : vector<8x8xbf16> to vector<8x8xbf16>
  %held = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %a) -> vector<16x10xf32> {
    %next = arith.addf %sum, %a : vector<16x10xf32>
    scf.yield %next : vector<16x10xf32>
  }
  %3 = vector.transpose %held, [1, 0] : vector<16x10xf32> to vector<10x16xf32>
  return %0, %1, %2, %3 : vector<10x16xf32>, vector<6x8xf64>, vector<8x8xbf16>, vector<10x16xf32>
}

func.func @repeats(%bytes: vector<16xi8>, %pair: vector<2xi16>, %rows: vector<2x16xi8>)
    -> (vector<32xf32>, vector<8x2xi16>, vector<16x2xi8>, vector<32xi8>) {
  %twice = vector.interleave %bytes, %bytes : vector<16xi8> -> vector<32xi8>
  %wide = arith.extui %twice : vector<32xi8> to vector<32xi32>
  %0 = arith.uitofp %wide : vector<32xi32> to vector<32xf32>
  %1 = vector.broadcast %pair : vector<2xi16> to vector<8x2xi16>
  %2 = vector.transpose %rows, [1, 0] : vector<2x16xi8> to vector<16x2xi8>
  %square = arith.muli %wide, %wide : vector<32xi32>
  %3 = arith.trunci %square : vector<32xi32> to vector<32xi8>
  return %0, %1, %2, %3 : vector<32xf32>, vector<8x2xi16>, vector<16x2xi8>, vector<32xi8>
}

// A load that is spelled late must still come before the store.
func.func @load_before_store(%m: memref<8xf32>) -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant dense<0.0> : vector<8xf32>
  %old = vector.load %m[%c0] : memref<8xf32>, vector<8xf32>
  vector.store %zero, %m[%c0] : memref<8xf32>, vector<8xf32>
  %root = math.sqrt %old : vector<8xf32>
  %fused = math.fma %old, %old, %root : vector<8xf32>
  return %fused : vector<8xf32>
}

func.func @gathers(%table: memref<4xf32>, %at: vector<16xindex>, %else: vector<16xf32>) -> (vector<16xf32>, vector<16xf32>) {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<16xi1>
  %three = arith.constant dense<3> : vector<16xindex>
  %0 = vector.gather %table[%c0] [%at], %all, %else : memref<4xf32>, vector<16xindex>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  %far = arith.muli %at, %three : vector<16xindex>
  %inside = arith.cmpi ule, %far, %three : vector<16xindex>
  %1 = vector.gather %table[%c0] [%far], %inside, %else : memref<4xf32>, vector<16xindex>, vector<16xi1>, vector<16xf32> into vector<16xf32>
  return %0, %1 : vector<16xf32>, vector<16xf32>
}

func.func @narrow_edges(%h: memref<11xf16>, %q: memref<11xf8E4M3FN>, %x: f8E5M2) -> (memref<11xf16>, memref<11xf8E4M3FN>, f8E5M2) {
  %c0 = arith.constant 0 : index
  %padh = arith.constant 1.0 : f16
  %padq = arith.constant 2.0 : f8E4M3FN
  %a = vector.transfer_read %h[%c0], %padh : memref<11xf16>, vector<16xf16>
  %b = vector.transfer_read %q[%c0], %padq : memref<11xf8E4M3FN>, vector<16xf8E4M3FN>
  %wide = arith.extf %b : vector<16xf8E4M3FN> to vector<16xf16>
  %sum = arith.addf %a, %wide : vector<16xf16>
  %square = arith.mulf %b, %b : vector<16xf8E4M3FN>
  vector.transfer_write %sum, %h[%c0] : vector<16xf16>, memref<11xf16>
  vector.transfer_write %square, %q[%c0] : vector<16xf8E4M3FN>, memref<11xf8E4M3FN>
  %y = arith.mulf %x, %x : f8E5M2
  return %h, %q, %y : memref<11xf16>, memref<11xf8E4M3FN>, f8E5M2
}

// The shorts are multiplied until their sums wrap.
func.func @dots(%a: vector<3x5xi8>, %b: vector<5x19xi8>, %x: vector<70xi8>, %s: vector<8x2xi16>, %acc: vector<3x19xi32>, %sums: vector<8xi32>)
    -> (vector<3x19xi32>, i32, vector<8xi32>) {
  %0 = vector.contract {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]}
      %a, %b, %acc : vector<3x5xi8>, vector<5x19xi8> into vector<3x19xi32>
  %signed = arith.extsi %x : vector<70xi8> to vector<70xi32>
  %unsigned = arith.extui %x : vector<70xi8> to vector<70xi32>
  %products = arith.muli %signed, %unsigned : vector<70xi32>
  %1 = vector.reduction <add>, %products : vector<70xi32> into i32
  %least = arith.constant dense<-32768> : vector<8x2xi16>
  %large = arith.muli %s, %least : vector<8x2xi16>
  %2 = vector.contract {iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (n)>]}
      %large, %least, %sums : vector<8x2xi16>, vector<8x2xi16> into vector<8xi32>
  return %0, %1, %2 : vector<3x19xi32>, i32, vector<8xi32>
}
