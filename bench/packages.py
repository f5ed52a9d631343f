#!/usr/bin/env python3
"""Builds Debian's upstream sources unmodified, with their own build systems and Debian's flags, and
runs their own tests."""
import argparse
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from debian import unpack_source
from machine import CACHE


@dataclass(frozen=True)
class Package:
    source: str
    build: str
    test: str


GIT_TESTS = ("t0000-basic t0001-init t0013-sha1dc t0015-hash t0040-parse-options t0061-run-command "
             "t1006-cat-file t3070-wildmatch t4018-diff-funcname t4033-diff-patience t5300-pack-object "
             "t6402-merge-rename t7810-grep")
GIT_OPTIONS = 'CC="$CC" CFLAGS="$CFLAGS" NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_OPENSSL=1 NO_TCLTK=1'
SQLITE_TESTS = "select1 where join expr func date index trigger1 window1 json101 printf vacuum wal"
LIBUV_TESTS = ("async barrier_1 condvar_1 fs_file_async fs_scandir_file idle_starvation ip6_pton pipe_ping_pong "
               "spawn_stdout tcp_ping_pong thread_local_storage threadpool_queue_work_simple timer_order")
REDIS_TESTS = ("type/string", "type/incr", "type/hash", "keyspace", "bitfield")
BUSYBOX_TESTS = "bzcat cut dc diff expr grep md5sum printf sed sha256sum sha3sum sort tr xxd"
TCL_TESTS = "binary.test dict.test expr.test format.test lsort.test regexp.test scan.test string.test"
GZIP_TESTS = "helin-segv hufts keep list memcpy-abuse mixed stdin trailing-nul unpack-valid zdiff"
PYTHON_TESTS = "test_math test_cmath test_float test_long test_struct test_dict test_re test_json test_unicode"
# It has no tests. A lossless round trip is exact, and the vector code must agree with the plain C.
LIBWEBP_TEST = ("cd build && ./cwebp -lossless ../examples/test_ref.ppm -o exact.webp && "
                "./dwebp exact.webp -ppm -o - | cmp - ../examples/test_ref.ppm && "
                "./cwebp ../examples/test_ref.ppm -o lossy.webp && ./dwebp lossy.webp -ppm -o lossy.ppm && "
                "./cwebp -noasm ../examples/test_ref.ppm -o - | cmp - lossy.webp && "
                "./dwebp -noasm lossy.webp -ppm -o - | cmp - lossy.ppm")
NETTLE_TESTS = "aes-test chacha-test gcm-test poly1305-test sha256-test sha3-512-test umac-test rsa-test ed25519-test"
BASH_TESTS = "arith arith-for braces case func more-exp posixpat strip"
RUBY_TESTS = "block,class,exception,flow,gc,literal,method,proc,struct,syntax"
GLIB_TESTS = "atomic checksum hash macros overflow refcount sequence strfuncs thread"
# It has no tests. A program that is linked with it must print what it does with the system's library.
MUSL_TEST = (f"$CC -O0 {Path(__file__).resolve().parent}/workloads/libc_main.c -c && $CC libc_main.o -lm -o system && "
             "$CC -static -nostdlib root/lib/crt1.o libc_main.o root/lib/libc.a -lgcc -o own && "
             "./own > own.txt && ./system | cmp - own.txt")
# Its own harness needs DejaGnu.
LIBFFI_TEST = ("for test in testsuite/libffi.call/*.c testsuite/libffi.closures/*.c; do "
               "$CC $CFLAGS -w -Iinclude -I$(echo *-gnu) -I$(echo *-gnu)/include $test -o one -lm -pthread "
               "-L$(echo *-gnu)/.libs -lffi && LD_LIBRARY_PATH=$(echo *-gnu)/.libs ./one || exit; done")

PACKAGES = {
    "zlib": Package("zlib", "./configure && make", "make test"),
    "libpng": Package("libpng1.6", "cmake -B build -DPNG_STATIC=OFF && make -C build",
                      "cd build && ctest -R 'pngtest|pngunknown|pngimage-quick|pngvalid-(standard|gamma-sbit)'"),
    "jq": Package("jq", "autoreconf -i && ./configure --disable-docs --disable-valgrind "
                        "--disable-maintainer-mode && make", "make check"),
    "sqlite": Package("sqlite3", "./configure && make sqlite3 libsqlite3.la testfixture",
                      f"for name in {SQLITE_TESTS}; do ./testfixture test/$name.test || exit; done"),
    "git": Package("git", f"make {GIT_OPTIONS}",
                   f"cd t && for name in {GIT_TESTS}; do sh $name.sh || exit; done"),
    "pcre2": Package("pcre2", "./configure --enable-jit && make", "make check"),
    "xz": Package("xz-utils", "./configure --disable-nls && make", "make check"),
    "libyaml": Package("libyaml", "cmake -B build && make -C build", "cd build && ctest"),
    "zstd": Package("libzstd", "meson setup out build/meson -Dbin_tests=true && ninja -C out tests/fuzzer",
                    "out/tests/fuzzer -i20 -s1 --no-big-tests"),
    "expat": Package("expat", "cmake -S expat -B build -DEXPAT_BUILD_DOCS=OFF && make -C build runtests xmlwf",
                     "build/tests/runtests"),
    "libffi": Package("libffi", "./configure --disable-docs --disable-static && make", LIBFFI_TEST),
    "brotli": Package("brotli", "cmake -B build && make -C build brotli", "cd build && ctest"),
    "libuv": Package("libuv1", "cmake -B build && make -C build uv_run_tests_a",
                     f"for name in {LIBUV_TESTS}; do UV_RUN_AS_ROOT=1 build/uv_run_tests_a $name || exit; done"),
    "xxhash": Package("xxhash", "make", "make check"),
    "libdeflate": Package("libdeflate", "make", "make check"),
    "libsodium": Package("libsodium", "autoreconf -i && ./configure --disable-static && make", "make check"),
    "redis": Package("redis", "make", "./runtest --clients 2 " + " ".join(f"--single unit/{n}" for n in REDIS_TESTS)),
    "busybox": Package("busybox", 'make defconfig CC="$CC" HOSTCC="$CC" && make CC="$CC" HOSTCC="$CC"',
                       f"cd testsuite && SKIP_KNOWN_BUGS=1 ./runtest {BUSYBOX_TESTS}"),
    "tcl": Package("tcl8.6", "cd unix && ./configure && make binaries tcltest",
                   f"make -C unix test-tcl TESTFLAGS='-file \"{TCL_TESTS}\"' | tee log && "
                   "grep '^all.tcl.*Failed.0$' log"),
    "gawk": Package("gawk", "./configure --disable-nls && make -C support && make gawk",
                    "make -C test basic && ! ls test/_*"),
    "libwebp": Package("libwebp", "cmake -B build && make -C build cwebp dwebp", LIBWEBP_TEST),
    "flac": Package("flac", "./configure --disable-cpplibs --disable-ogg --disable-examples && make",
                    "make -C src/test_streams check && cd test && ../src/test_streams/test_streams && "
                    "./test_compression.sh && ./test_replaygain.sh"),
    "libgc": Package("libgc", "cmake -B build -Dbuild_tests=ON -Dbuild_cord=OFF && make -C build", "cd build && ctest"),
    "pixman": Package("pixman", "meson setup out -Dgtk=disabled && ninja -C out test/scaling-test test/a1-trap-test",
                      "out/test/a1-trap-test && out/test/scaling-test 1 2000 > vector && "
                      "PIXMAN_DISABLE='mmx sse2 ssse3' out/test/scaling-test 1 2000 | grep -v Disabled | cmp - vector"),
    "python": Package("python3.11", "./configure --without-ensurepip && make", f"./python -m test {PYTHON_TESTS}"),
    "jansson": Package("jansson", "cmake -B build -DJANSSON_BUILD_DOCS=OFF && make -C build", "cd build && ctest"),
    "gzip": Package("gzip", "./configure && make", f"make -C tests check TESTS='{GZIP_TESTS}'"),
    "libjpeg-turbo": Package("libjpeg-turbo", "cmake -B build -DENABLE_STATIC=OFF && make -C build",
                             "cd build && ctest -R '^(cjpeg|djpeg|jpegtran)'"),
    "file": Package("file", "autoreconf -i && ./configure && make", "make check"),
    "libevent": Package("libevent", "./configure --disable-openssl --disable-static --disable-samples && make",
                        "test/regress evbuffer/.. heap/.. thread/basic signal/.. main/simpleread main/loopexit"),
    "musl": Package("musl", "./configure --disable-shared --prefix=$PWD/root && make install", MUSL_TEST),
    "libxml2": Package("libxml2", "cmake -B build -DLIBXML2_WITH_PYTHON=OFF -DLIBXML2_WITH_LZMA=OFF && make -C build",
                       "build/testapi && build/testchar && build/testdict"),
    "gmp": Package("gmp", "mkdir doc && echo all: > doc/Makefile.in && ./configure --disable-static && make",
                   "make -C tests libtests.la && make -C tests/mpq check && make -C tests/mpf check"),
    "glib": Package("glib2.0", "meson setup out --wrap-mode=nodownload -Dlibmount=disabled -Dselinux=disabled "
                               "&& cd out && "
                               f"for name in {GLIB_TESTS}; do ninja glib/tests/$name || exit; done",
                    f"cd out && meson test --no-rebuild {GLIB_TESTS}"),
    "perl": Package("perl", 'sh Configure -des -Dcc="$CC" -Doptimize="$CFLAGS" && make perl lib/Config.pm',
                    "cd t && for name in base/*.t cmd/*.t opbasic/*.t; do ../perl -I../lib $name || exit; done "
                    "> log && ! grep '^not ok' log"),
    "nettle": Package("nettle", "./configure --disable-documentation --disable-assembler --disable-static && make",
                      f"make -C testsuite {NETTLE_TESTS} && make -C testsuite check TS_ALL='{NETTLE_TESTS}'"),
    "bash": Package("bash", "./configure --disable-nls && make bash recho zecho printenv xcase",
                    f"cp recho zecho printenv xcase tests && cd tests && for name in {BASH_TESTS}; do "
                    "PATH=.:$PATH THIS_SH=../bash BASH_TSTOUT=out sh run-$name || exit; done"),
    "ruby": Package("ruby3.1", "./configure --disable-install-doc && make miniruby",
                    f"./miniruby -Ilib bootstraptest/runner.rb --ruby=./miniruby -q --sets={RUBY_TESTS}"),
    "php": Package("php8.2", "./configure --disable-all --disable-cgi --disable-phpdbg && make",
                   "sapi/cli/php run-tests.php -q -p sapi/cli/php tests/lang tests/classes ext/standard/tests/math"),
    "openssl": Package("openssl", "./Configure no-shared no-legacy && make build_generated && "
                                  "make test/evp_test test/bntest",
                       "cd test && ./bntest && for name in md_sha kdf_hkdf pkey_ecdsa ciph_chacha; do "
                       "./evp_test recipes/30-test_evp_data/evp$name.txt || exit; done"),
}


def environment(compiler: str) -> dict[str, str]:
    flags = {name: subprocess.check_output(["dpkg-buildflags", "--get", name], text=True).strip()
             for name in ("CPPFLAGS", "CFLAGS", "LDFLAGS")}
    return os.environ | flags | {"CC": compiler, "MAKEFLAGS": f"-j{os.cpu_count()}"}


def passes(name: str, compiler: str) -> bool:
    package, tree = PACKAGES[name], CACHE / "packages" / name
    shutil.rmtree(tree, ignore_errors=True)
    unpack_source(package.source, tree)
    for stage, command in (("build", package.build), ("test", package.test)):
        log, start = tree / f"{stage}.log", time.monotonic()
        with log.open("w") as output:
            status = subprocess.call(command, shell=True, cwd=tree, env=environment(compiler),
                                     stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        verdict = f"failed; see {log}" if status else "passed"
        print(f"{name:13} {stage:6} {time.monotonic() - start:5.0f} s  {verdict}", flush=True)
        if status:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", help=", ".join(PACKAGES))
    parser.add_argument("--cc", default=str(Path("build/bin/mdcc").resolve()))
    options = parser.parse_args()
    return not all([passes(name, options.cc) for name in options.names or PACKAGES])


if __name__ == "__main__":
    sys.exit(main())
