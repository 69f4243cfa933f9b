;; The system that CPython sees: a clock that only sleeping moves, and nothing else.
(module
  (import "env" "memory" (memory 0))
  (import "limits" "now" (global $now (mut i64)))
  (import "libc.so" "__errno_location" (func $errno (result i32)))
  (import "env" "cabi_realloc" (func $reallocate (param i32 i32 i32 i32) (result i32)))
  (import "host" "print" (func $print (param i32 i32)))

  (func (export "allocate") (param $size i32) (result i32)
    (call $reallocate (i32.const 0) (i32.const 0) (i32.const 1) (local.get $size)))

  (func (export "$root#print") (param i32 i32)
    (call $print (local.get 0) (local.get 1)))

  ;; Clocks

  (func (export "wasi:clocks/wall-clock@0.2.0#now") (param $time i32)
    (i64.store (local.get $time) (i64.div_s (global.get $now) (i64.const 1000000000)))
    (i64.store32 offset=8 (local.get $time) (i64.rem_s (global.get $now) (i64.const 1000000000))))

  (func (export "wasi:clocks/wall-clock@0.2.0#resolution") (param $time i32)
    (i64.store (local.get $time) (i64.const 0))
    (i32.store offset=8 (local.get $time) (i32.const 1)))

  (func (export "wasi:clocks/monotonic-clock@0.2.0#now") (result i64)
    (global.get $now))

  (func (export "wasi:clocks/monotonic-clock@0.2.0#resolution") (result i64)
    (i64.const 1))

  (func (export "wasi:clocks/monotonic-clock@0.2.0#subscribe-instant") (param i64) (result i32)
    (global.set $now (local.get 0))
    (i32.const 1))

  (func (export "wasi:clocks/monotonic-clock@0.2.0#subscribe-duration") (param i64) (result i32)
    (global.set $now (i64.add (global.get $now) (local.get 0)))
    (i32.const 1))

  (func
    (export "wasi:io/poll@0.2.0#[method]pollable.block")
    (export "wasi:io/poll@0.2.0#[resource-drop]pollable")
    (param i32))

  ;; The processor's time would count from the moment of the build.
  (func (export "libwasi-emulated-process-clocks.so#clock") (result i64)
    (i64.const 0))

  (func (export "libwasi-emulated-process-clocks.so#times") (param $times i32) (result i64)
    (memory.fill (local.get $times) (i32.const 0) (i32.const 32))
    (i64.const 0))

  ;; With no folder to start from, libc finds no path. With no variable, it has an empty environment.
  (func
    (export "wasi:filesystem/preopens@0.2.0#get-directories")
    (export "wasi:cli/environment@0.2.0#get-environment")
    (param $list i32)
    (i64.store (local.get $list) (i64.const 0)))

  ;; Descriptors, sockets and the system's randomness: each call fails with EPERM.

  (func $refuse (result i32)
    (i32.store (call $errno) (i32.const 63))
    (i32.const -1))

  (func
    (export "libc.so#close") (export "libc.so#fdatasync") (export "libc.so#fsync")
    (param i32) (result i32)
    (call $refuse))

  (func
    (export "libc.so#fstat") (export "libc.so#futimens") (export "libc.so#getentropy")
    (export "libc.so#listen") (export "libc.so#shutdown")
    (param i32 i32) (result i32)
    (call $refuse))

  (func
    (export "libc.so#fcntl") (export "libc.so#ioctl") (export "libc.so#poll")
    (export "libc.so#read") (export "libc.so#readv") (export "libc.so#socket")
    (export "libc.so#write") (export "libc.so#writev")
    (param i32 i32 i32) (result i32)
    (call $refuse))

  (func (export "libc.so#getaddrinfo") (param i32 i32 i32 i32) (result i32)
    (call $refuse))

  (func (export "libc.so#select") (param i32 i32 i32 i32 i32) (result i32)
    (call $refuse))

  (func (export "libc.so#ftruncate") (param i32 i64) (result i32)
    (call $refuse))

  (func (export "libc.so#pread") (export "libc.so#pwrite") (param i32 i32 i32 i64) (result i32)
    (call $refuse))

  (func (export "libc.so#lseek") (param i32 i64 i32) (result i64)
    (i64.extend_i32_s (call $refuse)))

  (func (export "libc.so#isatty") (param i32) (result i32)
    (i32.const 0)))
