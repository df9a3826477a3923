// A small convolutional classifier in TOSA, taken to native code in two ways.
//
//   tinytile-interp run examples/convnet.mlir
//   tinytile-interp examples/convnet.mlir --entry=to_llvm -o convnet.llvm.mlir
//   mlir-runner-22 convnet.llvm.mlir --entry-point-result=void --shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so.22.1
!op = !transform.any_op
!images = tensor<2x16x16x3xf32>
!filters1 = tensor<16x3x3x3xf32>
!bias1 = tensor<16xf32>
!filters2 = tensor<32x3x3x16xf32>
!bias2 = tensor<32xf32>
!classes = tensor<1x32x10xf32>
!scores = tensor<2x10xf32>
!zero = tensor<1xf32>

module attributes {transform.with_named_sequence} {
  func.func @convnet(%images: !images, %w1: !filters1, %b1: !bias1, %w2: !filters2, %b2: !bias2, %w3: !classes) -> !scores {
    %zero = "tosa.const"() <{values = dense<0.0> : !zero}> : () -> !zero
    %conv1 = tosa.conv2d %images, %w1, %b1, %zero, %zero
        {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
        : (!images, !filters1, !bias1, !zero, !zero) -> tensor<2x16x16x16xf32>
    %relu1 = tosa.clamp %conv1 {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<2x16x16x16xf32>) -> tensor<2x16x16x16xf32>
    %pool1 = tosa.max_pool2d %relu1 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
        : (tensor<2x16x16x16xf32>) -> tensor<2x8x8x16xf32>

    %conv2 = tosa.conv2d %pool1, %w2, %b2, %zero, %zero
        {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
        : (tensor<2x8x8x16xf32>, !filters2, !bias2, !zero, !zero) -> tensor<2x6x6x32xf32>
    %relu2 = tosa.clamp %conv2 {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<2x6x6x32xf32>) -> tensor<2x6x6x32xf32>
    %pool2 = tosa.avg_pool2d %relu2, %zero, %zero
        {acc_type = f32, kernel = array<i64: 6, 6>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
        : (tensor<2x6x6x32xf32>, !zero, !zero) -> tensor<2x1x1x32xf32>

    %rows = tosa.const_shape {values = dense<[1, 2, 32]> : tensor<3xindex>} : () -> !tosa.shape<3>
    %features = tosa.reshape %pool2, %rows : (tensor<2x1x1x32xf32>, !tosa.shape<3>) -> tensor<1x2x32xf32>
    %dense = tosa.matmul %features, %w3, %zero, %zero : (tensor<1x2x32xf32>, !classes, !zero, !zero) -> tensor<1x2x10xf32>
    %flat = tosa.const_shape {values = dense<[2, 10]> : tensor<2xindex>} : () -> !tosa.shape<2>
    %scores = tosa.reshape %dense, %flat : (tensor<1x2x10xf32>, !tosa.shape<2>) -> !scores
    return %scores : !scores
  }

  // mlir-runner passes no arguments, so this function cuts some from the wave sin(i) / 4, and prints the scores.
  func.func private @main() {
    %wave = tensor.generate {
    ^bb0(%i: index):
      %n = arith.index_cast %i : index to i32
      %x = arith.sitofp %n : i32 to f32
      %sine = math.sin %x : f32
      %quarter = arith.constant 0.25 : f32
      %y = arith.mulf %sine, %quarter : f32
      tensor.yield %y : f32
    } : tensor<4608xf32>
    %images_flat = tensor.extract_slice %wave[0] [1536] [1] : tensor<4608xf32> to tensor<1536xf32>
    %images = tensor.expand_shape %images_flat [[0, 1, 2, 3]] output_shape [2, 16, 16, 3] : tensor<1536xf32> into !images
    %w1_flat = tensor.extract_slice %wave[0] [432] [1] : tensor<4608xf32> to tensor<432xf32>
    %w1 = tensor.expand_shape %w1_flat [[0, 1, 2, 3]] output_shape [16, 3, 3, 3] : tensor<432xf32> into !filters1
    %b1 = tensor.extract_slice %wave[0] [16] [1] : tensor<4608xf32> to !bias1
    %w2 = tensor.expand_shape %wave [[0, 1, 2, 3]] output_shape [32, 3, 3, 16] : tensor<4608xf32> into !filters2
    %b2 = tensor.extract_slice %wave[0] [32] [1] : tensor<4608xf32> to !bias2
    %w3_flat = tensor.extract_slice %wave[0] [320] [1] : tensor<4608xf32> to tensor<320xf32>
    %w3 = tensor.expand_shape %w3_flat [[0, 1, 2]] output_shape [1, 32, 10] : tensor<320xf32> into !classes
    %scores = func.call @convnet(%images, %w1, %b1, %w2, %b2, %w3) : (!images, !filters1, !bias1, !filters2, !bias2, !classes) -> !scores

    %start = arith.constant 0 : index
    %unused = arith.constant 0.0 : f32
    %all = vector.transfer_read %scores[%start, %start], %unused {in_bounds = [true, true]} : !scores, vector<2x10xf32>
    vector.print %all : vector<2x10xf32>
    return
  }

  // Lowers the network, cuts each convolution into bands of two rows that start from their bias, and vectorizes.
  transform.named_sequence @optimize(%module: !op {transform.readonly}) {
    transform.include @lower_to_linalg failures(propagate) (%module) : (!op) -> ()
    %convolutions = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %module : (!op) -> !op
    transform.foreach %convolutions : !op {
    ^bb0(%convolution: !op):
      %bias = transform.get_producer_of_operand %convolution[2] : (!op) -> !op
      %band, %bands = transform.structured.tile_using_forall %convolution tile_sizes [1, 2] : (!op) -> (!op, !op)
      %fused, %loop = transform.structured.fuse_into_containing_op %bias into %bands : (!op, !op) -> (!op, !op)
    }
    transform.include @vectorize failures(propagate) (%module) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence @__transform_main(%module: !op {transform.consumed}) {
    transform.include @optimize failures(propagate) (%module) : (!op) -> ()
    transform.include @bufferize failures(propagate) (%module) : (!op) -> ()
    transform.yield
  }

  transform.named_sequence @to_llvm(%module: !op {transform.consumed}) {
    transform.include @optimize failures(propagate) (%module) : (!op) -> ()
    %buffers = transform.include @bufferize_module failures(propagate) (%module) : (!op) -> !op
    transform.include @lower_to_llvm failures(propagate) (%buffers) : (!op) -> ()
    transform.yield
  }
}
