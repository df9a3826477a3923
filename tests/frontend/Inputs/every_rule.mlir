// Prints the results of the ops whose rules for LLVM do more than rename them. Values come in as arguments, so that nothing folds.
memref.global "private" @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" @bits : memref<4xi1> = dense<[true, false, false, true]>
memref.global "private" @scalar : memref<f64> = dense<2.5>

func.func private @integers(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %i: index, %j: index) {
  %0 = arith.ceildivsi %a, %b : vector<2x2xi32>
  vector.print %0 : vector<2x2xi32>
  %1 = arith.floordivsi %a, %b : vector<2x2xi32>
  vector.print %1 : vector<2x2xi32>
  %2 = arith.ceildivui %a, %b : vector<2x2xi32>
  vector.print %2 : vector<2x2xi32>
  %low, %high = arith.mului_extended %a, %b : vector<2x2xi32>
  vector.print %high : vector<2x2xi32>
  %same, %signed = arith.mulsi_extended %a, %b : vector<2x2xi32>
  vector.print %signed : vector<2x2xi32>
  %sum, %carry = arith.addui_extended %a, %b : vector<2x2xi32>, vector<2x2xi1>
  vector.print %carry : vector<2x2xi1>
  %3 = math.ipowi %a, %b : vector<2x2xi32>
  vector.print %3 : vector<2x2xi32>
  %4 = math.ctlz %a : vector<2x2xi32>
  vector.print %4 : vector<2x2xi32>
  %5 = index.ceildivs %j, %i
  vector.print %5 : index
  %6 = index.cmp ult(%i, %j)
  vector.print %6 : i1
  return
}

func.func private @floats(%x: vector<4xf32>, %n: vector<4xi32>, %half: f16) {
  %0 = math.expm1 %x : vector<4xf32>
  vector.print %0 : vector<4xf32>
  %1 = math.fpowi %x, %n : vector<4xf32>, vector<4xi32>
  vector.print %1 : vector<4xf32>
  %2 = math.cbrt %x : vector<4xf32>
  vector.print %2 : vector<4xf32>
  %sine, %cosine = math.sincos %x : vector<4xf32>
  vector.print %cosine : vector<4xf32>
  %floor = math.floor %x : vector<4xf32>
  %3 = math.clampf %sine to [%floor, %x] : vector<4xf32>
  vector.print %3 : vector<4xf32>
  %4 = math.isnormal %x : vector<4xf32>
  vector.print %4 : vector<4xi1>
  %tiny = vector.extract %x[0] : f32 from vector<4xf32>
  %5 = math.expm1 %tiny : f32
  vector.print %5 : f32
  %6 = math.log1p %tiny : f32
  vector.print %6 : f32
  %7 = math.erf %half : f16
  %8 = arith.extf %7 : f16 to f32
  vector.print %8 : f32
  return
}

func.func private @lanes(%m: vector<3x4xi32>, %i: index, %j: index) {
  %0 = vector.transpose %m, [1, 0] : vector<3x4xi32> to vector<4x3xi32>
  vector.print %0 : vector<4x3xi32>
  %1 = vector.shape_cast %0 : vector<4x3xi32> to vector<2x2x3xi32>
  %2 = vector.transpose %1, [2, 0, 1] : vector<2x2x3xi32> to vector<3x2x2xi32>
  vector.print %2 : vector<3x2x2xi32>
  %part = vector.extract_strided_slice %m {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<3x4xi32> to vector<2x2xi32>
  %3 = vector.insert_strided_slice %part, %1 {offsets = [1, 0, 1], strides = [1, 1]} : vector<2x2xi32> into vector<2x2x3xi32>
  vector.print %3 : vector<2x2x3xi32>
  %row = vector.extract %m[%i] : vector<4xi32> from vector<3x4xi32>
  %pair = vector.extract %part[1] : vector<2xi32> from vector<2x2xi32>
  %4 = vector.shuffle %row, %pair [5, 0, 4, 3, 3] : vector<4xi32>, vector<2xi32>
  vector.print %4 : vector<5xi32>
  %lane = vector.extract %m[%i, %j] : i32 from vector<3x4xi32>
  %5 = vector.insert %lane, %2[%i, 1, 0] : i32 into vector<3x2x2xi32>
  vector.print %5 : vector<3x2x2xi32>
  %column = vector.shape_cast %pair : vector<2xi32> to vector<2x1xi32>
  %6 = vector.broadcast %column : vector<2x1xi32> to vector<2x2x3xi32>
  vector.print %6 : vector<2x2x3xi32>
  %even, %odd = vector.deinterleave %m : vector<3x4xi32> -> vector<3x2xi32>
  %7 = vector.interleave %odd, %even : vector<3x2xi32> -> vector<3x4xi32>
  vector.print %7 : vector<3x4xi32>
  %8 = vector.bitcast %part : vector<2x2xi32> to vector<2x4xi16>
  vector.print %8 : vector<2x4xi16>
  %each:4 = vector.to_elements %part : vector<2x2xi32>
  %9 = vector.from_elements %each#3, %each#0 : vector<2x1xi32>
  vector.print %9 : vector<2x1xi32>
  %mask = vector.create_mask %i, %j : vector<3x4xi1>
  vector.print %mask : vector<3x4xi1>
  %some = vector.create_mask %i : vector<4xi1>
  %10 = vector.mask %some { vector.reduction <maxsi>, %row : vector<4xi32> into i32 } : vector<4xi1> -> i32
  vector.print %10 : i32
  %11 = vector.multi_reduction <add>, %m, %row [0] : vector<3x4xi32> to vector<4xi32>
  vector.print %11 : vector<4xi32>
  %12 = vector.mask %mask { vector.multi_reduction <add>, %m, %lane [0, 1] : vector<3x4xi32> to i32 } : vector<3x4xi1> -> i32
  vector.print %12 : i32
  %13:2 = vector.scan <add>, %m, %row {inclusive = true, reduction_dim = 0} : vector<3x4xi32>, vector<4xi32>
  vector.print %13#0 : vector<3x4xi32>
  %14 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %even, %part, %odd : vector<3x2xi32>, vector<2x2xi32> into vector<3x2xi32>
  vector.print %14 : vector<3x2xi32>
  %point = vector.broadcast %lane : i32 to vector<i32>
  %15 = arith.addi %point, %point : vector<i32>
  %16 = vector.extract %15[] : i32 from vector<i32>
  vector.print %16 : i32
  return
}

func.func private @forget(%m: memref<?x?xi32>) -> memref<*xi32> {
  %any = memref.cast %m : memref<?x?xi32> to memref<*xi32>
  return %any : memref<*xi32>
}

func.func private @buffers(%m: memref<?x?xi32>, %one: index, %two: index) {
  %zero = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %view = memref.subview %m[%one, %one] [%two, %two] [1, %two] : memref<?x?xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %turned = memref.transpose %view (i, j) -> (j, i) : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %copy = memref.alloc(%two, %two) {alignment = 32} : memref<?x?xi32>
  memref.copy %turned, %copy : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %0 = vector.transfer_read %flat[%one], %pad : memref<?xi32>, vector<5xi32>
  vector.print %0 : vector<5xi32>
  %rows = memref.dim %m, %zero : memref<?x?xi32>
  %deep = memref.expand_shape %m [[0], [1, 2]] output_shape [%rows, %two, 2] : memref<?x?xi32> into memref<?x?x2xi32>
  %1 = vector.load %deep[%one, %zero, %zero] : memref<?x?x2xi32>, vector<2x2xi32>
  vector.print %1 : vector<2x2xi32>
  %2 = vector.transfer_read %m[%one, %one], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xi32>, vector<4x3xi32>
  vector.print %2 : vector<4x3xi32>

  %any = call @forget(%m) : (memref<?x?xi32>) -> memref<*xi32>
  %3 = memref.dim %any, %one : memref<*xi32>
  vector.print %3 : index
  %4 = memref.dim %m, %one : memref<?x?xi32>
  vector.print %4 : index
  %six = arith.constant 6 : index
  %sizes = memref.alloca(%two) : memref<?xindex>
  memref.store %two, %sizes[%zero] : memref<?xindex>
  memref.store %six, %sizes[%one] : memref<?xindex>
  %unranked = memref.reshape %m(%sizes) : (memref<?x?xi32>, memref<?xindex>) -> memref<*xi32>
  %reshaped = memref.cast %unranked : memref<*xi32> to memref<?x?xi32>
  %5 = memref.load %reshaped[%one, %two] : memref<?x?xi32>
  vector.print %5 : i32

  %offsets = arith.constant dense<[3, 0, 2]> : vector<3xi32>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %6 = vector.gather %flat[%zero][%offsets], %mask, %offsets : memref<?xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.compressstore %flat[%zero], %mask, %6 : memref<?xi32>, vector<3xi1>, vector<3xi32>
  %7 = vector.expandload %flat[%zero], %mask, %offsets : memref<?xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %7 : vector<3xi32>
  %8 = memref.atomic_rmw muli %pad, %flat[%one] : (i32, memref<?xi32>) -> i32
  %9 = memref.atomic_rmw maxs %pad, %flat[%one] : (i32, memref<?xi32>) -> i32
  vector.print %9 : i32
  %bits = memref.get_global @bits : memref<4xi1>
  %10 = vector.load %bits[%zero] : memref<4xi1>, vector<4xi1>
  vector.print %10 : vector<4xi1>
  memref.dealloc %copy : memref<?x?xi32>
  return
}

func.func private @control(%one: index, %two: index) {
  %zero = arith.constant 0 : index
  %cell = memref.get_global @scalar : memref<f64>
  %last = scf.while (%i = %zero) : (index) -> index {
    %more = arith.cmpi ule, %i, %two : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    %chosen = scf.index_switch %i -> index
    case 1 { scf.yield %two : index }
    default { scf.yield %one : index }
    %before = memref.generic_atomic_rmw %cell[] : memref<f64> {
    ^bb0(%current: f64):
      %square = arith.mulf %current, %current : f64
      memref.atomic_yield %square : f64
    }
    vector.print %before : f64
    %isSmall = arith.cmpi ule, %chosen, %two : index
    cf.assert %isSmall, "a step is at most 2"
    %next = arith.addi %i, %chosen : index
    scf.yield %next : index
  }
  %total = memref.alloca_scope -> index {
    %sum = scf.parallel (%i, %j) = (%zero, %one) to (%last, %last) step (%one, %one) init (%zero) -> index {
      %product = arith.muli %i, %j : index
      scf.reduce(%product : index) {
      ^bb0(%a: index, %b: index):
        %both = arith.addi %a, %b : index
        scf.reduce.return %both : index
      }
    }
    memref.alloca_scope.return %sum : index
  }
  vector.print %total : index
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %a = arith.constant dense<[[7, -7], [-1, 3]]> : vector<2x2xi32>
  %b = arith.constant dense<[[2, 2], [-3, -2]]> : vector<2x2xi32>
  call @integers(%a, %b, %two, %three) : (vector<2x2xi32>, vector<2x2xi32>, index, index) -> ()
  %x = arith.constant dense<[1.0e-6, -0.5, 0.0, 3.0]> : vector<4xf32>
  %n = arith.constant dense<[-1, 3, 0, 2]> : vector<4xi32>
  %half = arith.constant 0.5 : f16
  call @floats(%x, %n, %half) : (vector<4xf32>, vector<4xi32>, f16) -> ()
  %table = memref.get_global @table : memref<3x4xi32>
  %m = vector.load %table[%zero, %zero] : memref<3x4xi32>, vector<3x4xi32>
  call @lanes(%m, %two, %three) : (vector<3x4xi32>, index, index) -> ()
  %dynamic = memref.cast %table : memref<3x4xi32> to memref<?x?xi32>
  call @buffers(%dynamic, %one, %two) : (memref<?x?xi32>, index, index) -> ()
  call @control(%one, %two) : (index, index) -> ()
  return
}
