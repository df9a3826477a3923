func.func @transfers(%m: memref<7x13xf32>, %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 9.0 : f32
  %past = vector.transfer_read %m[%c2, %c3], %pad : memref<7x13xf32>, vector<6x16xf32>
  vector.transfer_write %past, %out[%c0, %c0] : vector<6x16xf32>, memref<?x?xf32>
  %mask = vector.create_mask %c3, %c2 : vector<4x5xi1>
  %turned = vector.transfer_read %m[%c0, %c2], %pad, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<7x13xf32>, vector<5x4xf32>
  %c6 = arith.constant 6 : index
  vector.transfer_write %turned, %out[%c6, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<5x4xf32>, memref<?x?xf32>
  %odd = memref.subview %m[0, 1] [7, 6] [1, 2] : memref<7x13xf32> to memref<7x6xf32, strided<[13, 2], offset: 1>>
  %row = vector.transfer_read %odd[%c2, %c0], %pad : memref<7x6xf32, strided<[13, 2], offset: 1>>, vector<8xf32>
  %zero = arith.constant dense<0.0> : vector<8xf32>
  %positive = arith.cmpf ogt, %row, %zero : vector<8xf32>
  vector.maskedstore %m[%c6, %c0], %positive, %row : memref<7x13xf32>, vector<8xi1>, vector<8xf32>
  %at = arith.constant dense<[5, 0, 12, 3, 3, 1, 7, 2]> : vector<8xi32>
  %picked = vector.gather %m[%c3, %c0] [%at], %positive, %zero : memref<7x13xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  vector.compressstore %m[%c0, %c2], %positive, %picked : memref<7x13xf32>, vector<8xi1>, vector<8xf32>
  return
}

func.func @shuffles(%a: vector<4x6xi32>, %b: vector<24xi32>, %i: index) -> (vector<6x4xi32>, vector<5xi32>, vector<4x6xi32>, vector<12xi64>, vector<4x12xi32>) {
  %t = vector.transpose %a, [1, 0] : vector<4x6xi32> to vector<6x4xi32>
  %cast = vector.shape_cast %b : vector<24xi32> to vector<6x4xi32>
  %sum = arith.addi %t, %cast : vector<6x4xi32>
  %row = vector.extract %a[%i] : vector<6xi32> from vector<4x6xi32>
  %mixed = vector.shuffle %row, %b [29, 0, 7, 5, 5] : vector<6xi32>, vector<24xi32>
  %part = vector.extract_strided_slice %sum {offsets = [1, 1], sizes = [2, 3], strides = [1, 1]} : vector<6x4xi32> to vector<2x3xi32>
  %patched = vector.insert_strided_slice %part, %a {offsets = [2, 3], strides = [1, 1]} : vector<2x3xi32> into vector<4x6xi32>
  %moved = vector.insert %row, %patched[0] : vector<6xi32> into vector<4x6xi32>
  %wide = vector.bitcast %b : vector<24xi32> to vector<12xi64>
  %running, %last = vector.scan <add>, %a, %row {inclusive = true, reduction_dim = 0} : vector<4x6xi32>, vector<6xi32>
  %woven = vector.interleave %running, %moved : vector<4x6xi32> -> vector<4x12xi32>
  return %sum, %mixed, %moved, %wide, %woven : vector<6x4xi32>, vector<5xi32>, vector<4x6xi32>, vector<12xi64>, vector<4x12xi32>
}

func.func @reductions(%a: vector<3x21xf32>, %b: vector<21x19xf32>, %c: vector<3x19xf32>, %x: vector<21xf32>, %y: vector<3xf32>, %n: index)
    -> (vector<3x19xf32>, vector<3xf32>, vector<21xf32>, f32, vector<3x21xf32>) {
  %product = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %c : vector<3x21xf32>, vector<21x19xf32> into vector<3x19xf32>
  %c21 = arith.constant 21 : index
  %c3 = arith.constant 3 : index
  %columns = vector.create_mask %c3, %n : vector<3x21xi1>
  %rows = vector.mask %columns { vector.multi_reduction <maximumf>, %a, %y [1] : vector<3x21xf32> to vector<3xf32> } : vector<3x21xi1> -> vector<3xf32>
  %first = vector.create_mask %n, %c21 : vector<3x21xi1>
  %down = vector.mask %first { vector.multi_reduction <add>, %a, %x [0] : vector<3x21xf32> to vector<21xf32> } : vector<3x21xi1> -> vector<21xf32>
  %least = vector.reduction <minnumf>, %x : vector<21xf32> into f32
  %outer = vector.outerproduct %y, %x, %a : vector<3xf32>, vector<21xf32>
  return %product, %rows, %down, %least, %outer : vector<3x19xf32>, vector<3xf32>, vector<21xf32>, f32, vector<3x21xf32>
}

func.func @integers(%a: vector<19xi8>, %b: vector<19xi8>) -> (vector<19xi8>, vector<19xi64>, vector<19xi1>, vector<19xi16>, vector<19xf64>) {
  %one = arith.constant dense<1> : vector<19xi8>
  %big = arith.constant dense<37> : vector<19xi8>
  %odd = arith.ori %b, %one : vector<19xi8>
  %wrapped = arith.muli %a, %big : vector<19xi8>
  %quotient = arith.divui %wrapped, %odd : vector<19xi8>
  %floor = arith.floordivsi %a, %odd : vector<19xi8>
  %most = arith.maxui %quotient, %floor : vector<19xi8>
  %low, %high = arith.mulsi_extended %most, %wrapped : vector<19xi8>
  %nibble = arith.trunci %wrapped : vector<19xi8> to vector<19xi3>
  %twice = arith.addi %nibble, %nibble : vector<19xi3>
  %wide = arith.extui %twice : vector<19xi3> to vector<19xi64>
  %below = arith.cmpi ult, %a, %b : vector<19xi8>
  %size = math.absi %a : vector<19xi8>
  %zeros = math.ctlz %size : vector<19xi8>
  %chosen = arith.select %below, %zeros, %high : vector<19xi1>, vector<19xi8>
  %short = arith.extsi %chosen : vector<19xi8> to vector<19xi16>
  %float = arith.uitofp %low : vector<19xi8> to vector<19xf64>
  return %most, %wide, %below, %short, %float : vector<19xi8>, vector<19xi64>, vector<19xi1>, vector<19xi16>, vector<19xf64>
}

func.func @floats(%h: vector<9xf16>, %b: vector<9xbf16>, %d: vector<9xf64>) -> (vector<9xf16>, vector<9xbf16>, vector<9xf64>, vector<4xf32>, vector<4xf32>, vector<9xi1>) {
  %tiny = arith.constant dense<1.0e-5> : vector<9xf16>
  %subnormal = arith.mulf %h, %tiny : vector<9xf16>
  %square = arith.mulf %b, %b : vector<9xbf16>
  %sum = arith.addf %square, %b : vector<9xbf16>
  %root = math.sqrt %d : vector<9xf64>
  %either = arith.maxnumf %root, %d : vector<9xf64>
  %left = arith.constant dense<[0.0, -0.0, 0x7FC00000, 1.0]> : vector<4xf32>
  %right = arith.constant dense<[-0.0, 0.0, 1.0, 0x7FC00000]> : vector<4xf32>
  %most = arith.maximumf %left, %right : vector<4xf32>
  %least = arith.minimumf %left, %right : vector<4xf32>
  %unordered = arith.cmpf ult, %root, %d : vector<9xf64>
  return %subnormal, %sum, %either, %most, %least, %unordered : vector<9xf16>, vector<9xbf16>, vector<9xf64>, vector<4xf32>, vector<4xf32>, vector<9xi1>
}

// A maximum or minimum with a constant takes a shorter form, which must still order zeros and keep NaNs.
func.func @clamps() -> (vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xf32>, vector<4xf32>) {
  %x = arith.constant dense<[-0.0, 0.0, -2.0, 2.0]> : vector<4xf32>
  %odd = arith.constant dense<[0x7FC00000, 0xFF800000, 0x7F800000, 0.5]> : vector<4xf32>
  %c0 = arith.constant 0 : index
  %room = memref.alloca() : memref<2x4xf32>
  %c1 = arith.constant 1 : index
  vector.store %x, %room[%c0, %c0] : memref<2x4xf32>, vector<4xf32>
  vector.store %odd, %room[%c1, %c0] : memref<2x4xf32>, vector<4xf32>
  %a = vector.load %room[%c0, %c0] : memref<2x4xf32>, vector<4xf32>
  %b = vector.load %room[%c1, %c0] : memref<2x4xf32>, vector<4xf32>
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %minus_zero = arith.constant dense<-0.0> : vector<4xf32>
  %one = arith.constant dense<1.0> : vector<4xf32>
  %relu = arith.maximumf %a, %zero : vector<4xf32>
  %below = arith.minimumf %a, %zero : vector<4xf32>
  %negative = arith.minimumf %a, %minus_zero : vector<4xf32>
  %0 = arith.bitcast %relu : vector<4xf32> to vector<4xi32>
  %1 = arith.bitcast %below : vector<4xf32> to vector<4xi32>
  %2 = arith.bitcast %negative : vector<4xf32> to vector<4xi32>
  %positive = arith.maximumf %b, %zero : vector<4xf32>
  %unit = arith.minimumf %positive, %one : vector<4xf32>
  %large = arith.maximumf %b, %one : vector<4xf32>
  return %0, %1, %2, %unit, %large : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xf32>, vector<4xf32>
}
