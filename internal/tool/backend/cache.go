package backend

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tinytile/tinytile/internal/ir/target"
	"github.com/tinytile/tinytile/internal/support/atomicfile"
	"github.com/tinytile/tinytile/internal/tool/backend/cgen"
)

// compileCached returns the path of a program, compiling it unless the same one was compiled before.
func compileCached(ctx context.Context, source cgen.Source, machine target.Target, libraries []string) (string, error) {
	if err := checkRuns(machine); err != nil {
		return "", err
	}
	compiler, err := Compiler()
	if err != nil {
		return "", err
	}
	folder, err := cacheFolder()
	if err != nil {
		return "", err
	}
	flags := linkFlags(libraries)
	key := sha256.New()
	fmt.Fprintln(key, compiler, cgen.Flags(machine), flags, target.Fingerprint(), source.Digest())
	for _, file := range append(compiler[:1:1], libraries...) {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(key, info.Size(), info.ModTime().UnixNano())
		}
	}
	path := filepath.Join(folder, fmt.Sprintf("kernel-%x", key.Sum(nil)[:16]))
	now := time.Now()
	if isWhole(path) && errors.Join(os.Chtimes(path, now, now), os.Chtimes(path+sumSuffix, now, now)) == nil {
		return path, nil
	}
	program, err := compile(ctx, source, machine, flags)
	if err != nil {
		return "", err
	}
	evict(folder, now)
	_ = os.Chmod(path, 0o755) // A damaged entry, if there is one, hands its mode on.
	// A child that is forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	sum := sha256.Sum256(program)
	return path, errors.Join(atomicfile.WriteMode(path, program, 0o755), atomicfile.Write(path+sumSuffix, sum[:]))
}

// sumSuffix names the file that holds an entry's checksum.
const sumSuffix = ".sum"

// isWhole reports whether an entry is as it was written. A power cut or a full disk can leave one that is not.
func isWhole(path string) bool {
	program, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	written, _ := os.ReadFile(path + sumSuffix) // None equals no checksum.
	sum := sha256.Sum256(program)
	_, notRunnable := exec.LookPath(path)
	return bytes.Equal(written, sum[:]) && notRunnable == nil
}

// cacheFolder is $TINYTILE_CACHE, else in the user's cache, else a private folder among the temporary ones.
func cacheFolder() (string, error) {
	if folder := os.Getenv("TINYTILE_CACHE"); folder != "" {
		folder, _ = filepath.Abs(folder)
		return folder, os.MkdirAll(folder, 0o700)
	}
	if base, err := os.UserCacheDir(); err == nil {
		folder := filepath.Join(base, "tinytile")
		if err := os.MkdirAll(folder, 0o700); err == nil {
			return folder, nil
		}
	}
	folder := filepath.Join(os.TempDir(), fmt.Sprint("tinytile-cache-", os.Getuid()))
	_ = os.Mkdir(folder, 0o700) // The test below decides.
	if !isPrivateFolder(folder) {
		return "", fmt.Errorf("%s is not a private folder, so kernels cannot be cached in it; set TINYTILE_CACHE", folder)
	}
	return folder, nil
}

func isPrivateFolder(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	owner := info.Sys().(*syscall.Stat_t).Uid
	return info.Mode().Perm() == 0o700 && owner == uint32(os.Getuid())
}

// evict removes, at most once a day, the kernels that were not used for a week.
func evict(folder string, now time.Time) {
	const day = 24 * time.Hour
	stamp := filepath.Join(folder, "last-eviction")
	if info, err := os.Stat(stamp); err == nil && now.Sub(info.ModTime()) < day {
		return
	}
	if err := os.WriteFile(stamp, nil, 0o600); err != nil {
		return
	}
	kernels, _ := filepath.Glob(filepath.Join(folder, "kernel-*"))
	for _, path := range kernels {
		if info, err := os.Stat(path); err == nil && now.Sub(info.ModTime()) > 7*day {
			_ = os.Remove(path) // Another process may have been first.
		}
	}
}
