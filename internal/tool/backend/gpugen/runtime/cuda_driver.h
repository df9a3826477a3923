
static void tt_cuda(cudaError_t status, const char* doing) {
  if (status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
    tt_device_fail("there is no CUDA device, or no driver for one (%s)", cudaGetErrorString(status));
  if (status != cudaSuccess) tt_device_fail("%s failed: %s", doing, cudaGetErrorString(status));
}

static void* tt_cuda_allocate(int64_t bytes) {
  void* memory;
  tt_cuda(cudaMalloc(&memory, bytes), "allocating on the device");
  return memory;
}

static void tt_cuda_release(void* memory) { tt_cuda(cudaFree(memory), "freeing on the device"); }

static void tt_cuda_upload(void* memory, const void* from, int64_t bytes) {
  tt_cuda(cudaMemcpy(memory, from, bytes, cudaMemcpyHostToDevice), "copying to the device");
  tt_cuda(cudaDeviceSynchronize(), "copying to the device");
}

static void tt_cuda_download(void* to, void* memory, int64_t bytes) {
  tt_cuda(cudaMemcpy(to, memory, bytes, cudaMemcpyDeviceToHost), "copying from the device");
}

static void tt_cuda_finish(void) { tt_cuda(cudaDeviceSynchronize(), "a kernel"); }

static void tt_cuda_launch(int kernel, const char* where, const int64_t* sizes, int, void** values, const size_t*) {
#define TT_ADDRESS(name) (const void*)name,
  static const void* const kernels[] = {TT_KERNELS(TT_ADDRESS) 0};
  static const cudaDeviceAttr limits[] = {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ,
                                          cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ};
  static const char* const limited[] = {"blocks along x", "blocks along y", "blocks along z", "threads along x", "threads along y", "threads along z"};
  int device, most;
  tt_cuda(cudaGetDevice(&device), "choosing the device");
  for (int i = 0; i < 6; i++) {
    tt_cuda(cudaDeviceGetAttribute(&most, limits[i], device), "asking for the device's limits");
    tt_check_limit(where, limited[i], sizes[i], most, "the device");
  }
  cudaFuncAttributes compiled;
  tt_cuda(cudaFuncGetAttributes(&compiled, kernels[kernel]), "loading a kernel");
  tt_check_limit(where, "threads in a block", sizes[3] * sizes[4] * sizes[5], compiled.maxThreadsPerBlock, "the device");
  tt_cuda(cudaLaunchKernel(kernels[kernel], dim3(sizes[0], sizes[1], sizes[2]), dim3(sizes[3], sizes[4], sizes[5]), values, 0, 0), "a launch");
}

extern "C" __attribute__((weak, visibility("hidden"))) const tt_driver_functions tt_driver = {
    tt_cuda_allocate, tt_cuda_release, tt_cuda_upload, tt_cuda_download, tt_cuda_launch, tt_cuda_finish};
