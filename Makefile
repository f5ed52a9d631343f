# A thin layer over CMake.
#
#   make          builds build/bin/
#   make install  copies it to PREFIX, which is /usr/local unless given
#   make deb      packs it as build/mdcc_VERSION_ARCH.deb
#   make demo     compiles a ray tracer for the TSU, and simulates it: build/raytracer.bmp
#   make demo-targets  compiles a small example for each target, and runs it
#   make test     runs the linters and all tests, in a build with ASan and UBSan
#   make test-pages  uses the pages of --explain and `mdcc-md doc` in headless Chromium
#   make test-package  installs and packs a fresh clone, deletes it, and uses the results
#   make bench    measures real programs beside GCC; also `make torture` and `make csmith`
#   make bench-compilers  plots compile time against run time for mdcc, GCC, Clang and tcc
#   make bench-waits  times -E, -O0, -g, assembling, linking and more, beside GCC and binutils
#   make check-objects  compares mdcc's objects with GNU as's, over the programs of `make bench`
#   make bench-sim  times mdcc-sim beside qemu-riscv32
#   make bench-tsu  gives the ray tracer's cycles and size, and checks the TSU's float routines
#   make bench-avr  gives sizes and cycles on the ATmega328P, beside avr-gcc's
#   make scheduling  measures the cycles that scheduling saves on riscv32
#   make gcc-ports  reads GCC's ports, and checks the figures against those of its generators
#   make bootstrap  builds mdcc with itself twice, and checks that the two results are identical
#   make scaling    checks that ten times the input costs at most fifteen times the time and memory
#   make packages   builds zlib, SQLite, git and more from Debian's sources, and runs their tests
#   make soft-float  checks the runtime's arithmetic on a million cases an operation
#   make deletions   deletes 200 random sets of instructions from Wren, and runs programs
#   make fuzz     runs each fuzzer for FUZZ_SECONDS, and then Csmith: see fuzz/README.md
#
# All but the first two install the Debian packages that they need and that are missing.

PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
TARGETS ?= $(basename $(notdir $(wildcard targets/*.md)))
# More options for bench/yardstick, as in: make bench TARGETS=riscv64 ARGS='-O0 lua'
ARGS ?=
FUZZERS ?= preprocessor parser description assembler object
FUZZ_SECONDS ?= 60
CSMITH_COUNT ?= 20

BUILD_PACKAGES = cmake gcc libc6-dev libdw-dev libelf-dev libgmp-dev libmpfr-dev libxxhash-dev zlib1g-dev
CROSS_PACKAGES = binutils-riscv64-linux-gnu libc6-dev-riscv64-cross libgcc-12-dev-riscv64-cross \
                 binutils-i686-linux-gnu libc6-dev-i386-cross libgcc-12-dev-i386-cross \
                 binutils-mipsel-linux-gnu libc6-dev-mipsel-cross libgcc-12-dev-mipsel-cross \
                 qemu-user
TEST_PACKAGES = clang-format-14 clang-tidy-14 flake8 gcc-riscv64-linux-gnu libcmocka-dev \
                gcc-i686-linux-gnu gcc-mipsel-linux-gnu gcc-riscv64-unknown-elf llvm-14-tools mypy \
                gdb-multiarch iverilog llvm-14 picolibc-riscv64-unknown-elf python3 \
                autoconf ccache distcc dpkg-dev meson ninja-build
BENCH_PACKAGES = bzip2 csmith dpkg-dev duktape-dev gcc-12-source gcc-riscv64-linux-gnu \
                 gcc-i686-linux-gnu gcc-mipsel-linux-gnu libcsmith-dev libstb-dev python3 tcl xz-utils
AVR_PACKAGES = avr-libc binutils-avr gcc-avr libsimavr-dev simavr
FUZZ_PACKAGES = clang-14 cvise libclang-rt-14-dev
INSTALL = @scripts/install-packages $(BUILD_PACKAGES) $(CROSS_PACKAGES)

MAKEFLAGS += --no-print-directory
.PHONY: all demo demo-targets test bootstrap bench bench-sim bench-tsu torture csmith soft-float \
        deletions scheduling gcc-ports scaling packages clean
.PHONY: bench-compilers bench-waits check-objects
.PHONY: bench-avr fuzz install deb test-package test-pages

all: build/CMakeCache.txt
	@cmake --build build --parallel $(JOBS)

build/CMakeCache.txt:
	cmake -S . -B build

build-test/CMakeCache.txt:
	cmake -S . -B build-test -DCMAKE_BUILD_TYPE=Debug -DMDCC_SANITIZE=ON

build-fuzz/CMakeCache.txt:
	cmake -S . -B build-fuzz -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=clang-14 \
	      -DMDCC_SANITIZE=ON -DMDCC_FUZZ=ON

install: all
	cmake --install build --prefix "$(PREFIX)"

deb:
	@scripts/install-packages $(BUILD_PACKAGES) dpkg-dev file
	cmake -S . -B build/package -DMDCC_PACKAGE=ON $(ARGS)
	@cmake --build build/package --parallel $(JOBS)
	cd build/package && cpack && mv mdcc_*.deb ..

test-pages:
	@scripts/install-packages $(BUILD_PACKAGES) chromium fonts-dejavu-core python3
	@$(MAKE) all
	python3 tests/pages/Inputs/in_chromium.py build

test-package:
	@scripts/install-packages $(BUILD_PACKAGES) git
	tests/package/Inputs/from_clone.sh $(ARGS)

demo:
	@scripts/install-packages $(BUILD_PACKAGES)
	@$(MAKE) all
	build/bin/mdcc --target=tsu -O2 examples/raytracer.c -o build/raytracer
	build/bin/mdcc-sim build/raytracer > build/raytracer.bmp
	@echo "The picture is build/raytracer.bmp"

bench-tsu:
	@scripts/install-packages $(BUILD_PACKAGES)
	@$(MAKE) all
	@bench/raytracer.sh $(ARGS)
	cc -O1 -ffp-contract=off tests/tsu/Inputs/arithmetic.c -o build/arithmetic-host
	build/bin/mdcc --target=tsu -O2 tests/tsu/Inputs/arithmetic.c -o build/arithmetic
	build/arithmetic-host 1000 > build/arithmetic.expected
	build/bin/mdcc-sim build/arithmetic 1000 | diff build/arithmetic.expected -

demo-targets:
	$(INSTALL)
	@$(MAKE) all
	@for target in $(TARGETS); do \
	    (set -x; build/bin/mdcc --target=$$target -O2 examples/mandelbrot.c --run) || exit; \
	done

test:
	$(INSTALL) $(TEST_PACKAGES) $(AVR_PACKAGES)
	@$(MAKE) build-test/CMakeCache.txt
	@cmake --build build-test --parallel $(JOBS) --target all unit_tests
	@tests/check --build build-test

fuzz:
	$(INSTALL) $(BENCH_PACKAGES) $(FUZZ_PACKAGES)
	@$(MAKE) all build-fuzz/CMakeCache.txt
	@cmake --build build-fuzz --parallel $(JOBS) --target fuzzers
	@status=0; fuzz/run.py build-fuzz $(FUZZ_SECONDS) $(FUZZERS) || status=1; \
	for target in $(filter x86_64 i386 riscv64 mipsel,$(TARGETS)); do \
	    echo "Csmith on $$target:"; \
	    bench/yardstick csmith --target $$target --cc "build/bin/mdcc --target=$$target" \
	        --count $(CSMITH_COUNT) --reduce build-fuzz/findings $(ARGS) || status=1; \
	done; exit $$status

soft-float:
	$(INSTALL) libcmocka-dev
	@$(MAKE) build/CMakeCache.txt
	@cmake --build build --parallel $(JOBS) --target soft_float_test small_runtime_test math_test
	build/unit/soft_float_test 1000000
	build/unit/small_runtime_test 1000000
	build/unit/math_test 1000000

deletions:
	$(INSTALL) python3
	@$(MAKE) all
	python3 tests/md/Inputs/delete_at_random.py build 1-200

bench torture csmith:
	$(INSTALL) $(BENCH_PACKAGES) $(AVR_PACKAGES)
	@$(MAKE) all
	@status=0; for target in $(TARGETS); do \
	    echo "$$target:"; \
	    bench/yardstick $(@:bench=programs) --target $$target \
	        --cc "build/bin/mdcc --target=$$target" $(ARGS) || status=1; \
	done; exit $$status

# $(call stage,DIRECTORY,DIRECTORY OF ITS COMPILER)
stage = rm -rf $(1) && \
        cmake -S . -B $(1) -DCMAKE_C_COMPILER=$(CURDIR)/$(2)/bin/mdcc -DCMAKE_BUILD_TYPE=Stage \
              -DCMAKE_C_FLAGS_STAGE=-O2 --log-level=WARNING && \
        cmake --build $(1) --parallel $(JOBS) -- --quiet

bootstrap:
	$(INSTALL)
	@$(MAKE) all
	$(call stage,build/stage2,build)
	$(call stage,build/stage3,build/stage2)
	diff -r build/stage2/bin build/stage3/bin
	diff -r build/stage2/lib build/stage3/lib
	@echo "Stages 2 and 3 are identical."

scaling:
	$(INSTALL) python3 time
	@$(MAKE) all
	@bench/scaling.py $(ARGS)

packages:
	$(INSTALL) automake dpkg-dev libffi-dev libonig-dev libpcre2-dev libtool meson ninja-build perl \
	           pkg-config python3 tcl-dev
	@$(MAKE) all
	@bench/packages.py $(ARGS)

bench-avr:
	@scripts/install-packages $(BUILD_PACKAGES) $(AVR_PACKAGES) python3
	@$(MAKE) all
	@bench/avr_programs.py $(ARGS)

bench-compilers:
	$(INSTALL) $(BENCH_PACKAGES) clang python3-matplotlib tcc
	@$(MAKE) all
	@bench/compilers.py $(ARGS)

bench-waits:
	$(INSTALL) $(BENCH_PACKAGES) gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
	@$(MAKE) all
	@bench/waits.py $(ARGS)

check-objects:
	$(INSTALL) $(BENCH_PACKAGES)
	@$(MAKE) all
	@bench/objects.py $(ARGS)

bench-sim:
	$(INSTALL) $(BENCH_PACKAGES) gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf
	@$(MAKE) all
	@bench/simulator.py $(ARGS)

scheduling:
	$(INSTALL) $(BENCH_PACKAGES) llvm-14
	@$(MAKE) all
	@bench/scheduling.py build/bin/mdcc $(ARGS)

gcc-ports:
	$(INSTALL) gcc-12-source python3 xz-utils
	@$(MAKE) all
	@bench/gcc_ports.py build/bin/mdcc-md

clean:
	rm -rf build build-test build-fuzz
