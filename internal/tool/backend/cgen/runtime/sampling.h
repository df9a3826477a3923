
// Each thread notes which site it is in. The harness looks at the calling thread's note at short intervals.
TT_HIDDEN __attribute__((weak, tls_model("initial-exec"))) __thread volatile i32 tt_site;
