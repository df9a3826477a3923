#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <pthread.h>
#include <string.h>

#define TT_NAME(name) #name,
static const char* const tt_cl_names[] = {TT_KERNELS(TT_NAME) 0};
static struct {
  cl_device_id device;
  char name[256];
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernels[sizeof tt_cl_names / sizeof *tt_cl_names];
} tt_cl;
static pthread_once_t tt_cl_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t tt_cl_arguments = PTHREAD_MUTEX_INITIALIZER; // A kernel holds those of one launch at a time.

static void tt_opencl(cl_int status, const char* doing) {
  if (status != CL_SUCCESS) tt_device_fail("%s failed on %s, with the OpenCL error %d", doing, tt_cl.name, status);
}

#define TT_DEVICE_INFO(name, to) clGetDeviceInfo(tt_cl.device, name, sizeof(to), &(to), 0)

// Takes the first GPU, or else the first device, among those whose name has $TINYTILE_OPENCL_DEVICE in it.
static void tt_cl_choose(void) {
  enum { MOST = 32 };
  const char* wanted = getenv("TINYTILE_OPENCL_DEVICE");
  const cl_device_type preferred[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
  cl_platform_id platforms[MOST];
  cl_uint num_platforms = 0;
  clGetPlatformIDs(MOST, platforms, &num_platforms);
  for (int kind = 0; kind < 2; kind++)
    for (cl_uint p = 0; p < num_platforms && p < MOST; p++) {
      cl_device_id devices[MOST];
      cl_uint num_devices = 0;
      clGetDeviceIDs(platforms[p], preferred[kind], MOST, devices, &num_devices);
      for (cl_uint d = 0; d < num_devices && d < MOST; d++) {
        tt_cl.device = devices[d];
        TT_DEVICE_INFO(CL_DEVICE_NAME, tt_cl.name);
        if (!wanted || strstr(tt_cl.name, wanted)) return;
      }
    }
  if (wanted && tt_cl.device) tt_device_fail("no OpenCL device has \"%s\" in its name, as TINYTILE_OPENCL_DEVICE asks; there is %s", wanted, tt_cl.name);
  tt_device_fail("there is no OpenCL device; install a GPU's driver, or PoCL to run kernels on the CPU");
}

static void tt_cl_start(void) {
  tt_cl_choose();
  cl_device_fp_config doubles = 0, singles = 0;
  TT_DEVICE_INFO(CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
  TT_DEVICE_INFO(CL_DEVICE_SINGLE_FP_CONFIG, singles);
#ifdef TT_NEEDS_F64
  if (!doubles) tt_device_fail("the kernels need f64, which %s does not have", tt_cl.name);
#endif
  cl_int status;
  tt_cl.context = clCreateContext(0, 1, &tt_cl.device, 0, 0, &status);
  tt_opencl(status, "making a context");
  tt_cl.queue = clCreateCommandQueue(tt_cl.context, tt_cl.device, 0, &status);
  tt_opencl(status, "making a queue");
  const char* source = tt_kernel_source;
  cl_program program = clCreateProgramWithSource(tt_cl.context, 1, &source, 0, &status);
  tt_opencl(status, "reading the kernels");
  const char* options = singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
  if (clBuildProgram(program, 1, &tt_cl.device, options, 0, 0) != CL_SUCCESS) {
    size_t length = 0;
    clGetProgramBuildInfo(program, tt_cl.device, CL_PROGRAM_BUILD_LOG, 0, 0, &length);
    char* log = calloc(length + 1, 1);
    if (log) clGetProgramBuildInfo(program, tt_cl.device, CL_PROGRAM_BUILD_LOG, length, log, 0);
    tt_device_fail("%s could not build the kernels:\n%.2000s", tt_cl.name, log ? log : "");
  }
  for (int i = 0; tt_cl_names[i]; i++) {
    tt_cl.kernels[i] = clCreateKernel(program, tt_cl_names[i], &status);
    tt_opencl(status, "loading a kernel");
  }
}

static void tt_cl_finish(void) {
  pthread_once(&tt_cl_once, tt_cl_start);
  tt_opencl(clFinish(tt_cl.queue), "a kernel");
}

static void* tt_cl_allocate(int64_t bytes) {
  cl_ulong most;
  TT_DEVICE_INFO(CL_DEVICE_MAX_MEM_ALLOC_SIZE, most);
  if ((cl_ulong)bytes > most) tt_device_fail("a buffer has %lld bytes, and %s allows %lld", (long long)bytes, tt_cl.name, (long long)most);
  cl_int status;
  cl_mem memory = clCreateBuffer(tt_cl.context, CL_MEM_READ_WRITE, bytes, 0, &status);
  tt_opencl(status, "allocating");
  // Drivers put off the allocation until the first use, which would then be timed.
  tt_opencl(clEnqueueFillBuffer(tt_cl.queue, memory, "", 1, 0, bytes, 0, 0, 0), "allocating");
  tt_opencl(clFinish(tt_cl.queue), "allocating");
  return memory;
}

static void tt_cl_release(void* memory) { clReleaseMemObject(memory); }

static void tt_cl_upload(void* memory, const void* from, int64_t bytes) {
  tt_opencl(clEnqueueWriteBuffer(tt_cl.queue, memory, CL_TRUE, 0, bytes, from, 0, 0, 0), "copying to the device");
  tt_opencl(clFinish(tt_cl.queue), "copying to the device");
}

static void tt_cl_download(void* to, void* memory, int64_t bytes) {
  tt_opencl(clEnqueueReadBuffer(tt_cl.queue, memory, CL_TRUE, 0, bytes, to, 0, 0, 0), "copying from the device");
}

static void tt_cl_check_limits(cl_kernel kernel, const char* where, const int64_t* threads) {
  static const char* const axes[] = {"threads along x", "threads along y", "threads along z"};
  size_t along[16], in_block;
  cl_ulong used, available;
  TT_DEVICE_INFO(CL_DEVICE_MAX_WORK_ITEM_SIZES, along);
  TT_DEVICE_INFO(CL_DEVICE_LOCAL_MEM_SIZE, available);
  TT_DEVICE_INFO(CL_DEVICE_MAX_WORK_GROUP_SIZE, in_block);
  tt_opencl(clGetKernelWorkGroupInfo(kernel, tt_cl.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, 0), "asking about a kernel");
  for (int axis = 0; axis < 3; axis++) tt_check_limit(where, axes[axis], threads[axis], along[axis], tt_cl.name);
  tt_check_limit(where, "threads in a block", threads[0] * threads[1] * threads[2], in_block < 1024 ? in_block : 1024, tt_cl.name);
  tt_check_limit(where, "bytes of workgroup memory", used, available, tt_cl.name);
}

static void tt_cl_launch(int position, const char* where, const int64_t* sizes, int count, void** values, const size_t* lengths) {
  cl_kernel kernel = tt_cl.kernels[position];
  tt_cl_check_limits(kernel, where, sizes + 3);
  size_t all[3], block[3];
  for (int axis = 0; axis < 3; axis++) all[axis] = sizes[axis] * (block[axis] = sizes[3 + axis]);
  pthread_mutex_lock(&tt_cl_arguments);
  for (int i = 0; i < count; i++) tt_opencl(clSetKernelArg(kernel, i, lengths[i], values[i]), "passing an argument");
  cl_int status = clEnqueueNDRangeKernel(tt_cl.queue, kernel, 3, 0, all, block, 0, 0, 0);
  pthread_mutex_unlock(&tt_cl_arguments);
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES)
    tt_device_fail("the launch at %s has more threads in a block than %s has registers for", where, tt_cl.name);
  tt_opencl(status, "a launch");
}

static const tt_driver_functions tt_driver = {tt_cl_allocate, tt_cl_release, tt_cl_upload, tt_cl_download, tt_cl_launch, tt_cl_finish};

