;; Gives QuickJS the exports that the engines call, and gives guest.js its two ways out.
;; A value is a pointer to a box. None is freed, since the whole memory is dropped after a call.
(module
  (import "env" "memory" (memory 0))
  (import "limits" "now" (global $now (mut i64)))
  (import "host" "print" (func $print (param i32 i32)))
  (import "quickjs" "_initialize" (func $initialize))
  (import "quickjs" "qjs_init" (func $new_context (result i32)))
  (import "quickjs" "qjs_set_max_stack_size" (func $limit_stack (param i32)))
  (import "quickjs" "wasm_malloc" (func $allocate (param i32) (result i32)))
  (import "quickjs" "qjs_eval" (func $evaluate (param i32 i32 i32 i32) (result i32)))
  (import "quickjs" "qjs_call" (func $call (param i32 i32 i32 i32) (result i32)))
  (import "quickjs" "qjs_new_host_function" (func $new_function (param i32 i32 i32) (result i32)))
  (import "quickjs" "qjs_new_string" (func $new_string (param i32 i32) (result i32)))
  (import "quickjs" "qjs_get_string" (func $text_of (param i32) (result i32)))
  (import "quickjs" "qjs_get_string_len" (func $sized_text_of (param i32 i32) (result i32)))
  (import "quickjs" "qjs_get_float64" (func $number_of (param i32) (result f64)))
  (import "quickjs" "qjs_get_undefined" (func $undefined (result i32)))
  (import "quickjs" "qjs_is_job_pending" (func $has_job (result i32)))
  (import "quickjs" "qjs_execute_pending_job" (func $run_job (result i32)))

  ;; Where the guest's function is kept: the far end of the stack, which QuickJS stays clear of.
  (global $guest i32 (i32.const 8))

  (export "allocate" (func $allocate))

  ;; Runs once, when the interpreter is built. Both texts end in a zero byte.
  (func (export "prepare") (param $source i32) (param $size i32) (param $file i32)
    (call $initialize)
    (drop (call $new_context))
    (call $limit_stack (i32.const 786432))
    (i32.store (global.get $guest)
      (call $apply
        (call $evaluate (local.get $source) (local.get $size) (local.get $file) (i32.const 0))
        (call $new_function (local.get $file) (i32.const 1) (i32.const 0)))))

  ;; The guest takes a request, and gives a function that has the reply once all jobs are done.
  (func (export "call") (param $request i32) (param $size i32) (result i32)
    (local $finish i32)
    (local.set $finish
      (call $apply
        (i32.load (global.get $guest))
        (call $new_string (local.get $request) (local.get $size))))
    (loop $jobs
      (if (call $has_job) (then (drop (call $run_job)) (br $jobs))))
    (call $span_of (call $apply (local.get $finish) (call $undefined))))

  ;; The guest's `native(line)` prints, and its `native(source, file, flags)` evaluates.
  (func (export "env#host_call")
    (param i32 i32 i32) (param $count i32) (param $arguments i32) (result i32)
    (local $text i32)
    (local.set $text (call $span_of (i32.load (local.get $arguments))))
    (if (i32.eq (local.get $count) (i32.const 1))
      (then
        (call $print (i32.load (local.get $text)) (i32.load offset=4 (local.get $text)))
        (return (call $undefined))))
    (call $evaluate
      (i32.load (local.get $text))
      (i32.load offset=4 (local.get $text))
      (call $text_of (i32.load offset=4 (local.get $arguments)))
      (i32.trunc_f64_s (call $number_of (i32.load offset=8 (local.get $arguments))))))

  (func (export "env#host_get_timezone_offset") (param i32 i32) (result i32)
    (i32.const 0))

  (func (export "wasi_snapshot_preview1#clock_time_get") (param i32 i64) (param $time i32) (result i32)
    (i64.store (local.get $time) (global.get $now))
    (i32.const 0))

  ;; Only the stack protector asks for random bytes. It keeps the zeros that are there.
  (func (export "wasi_snapshot_preview1#random_get") (param i32 i32) (result i32)
    (i32.const 0))

  (func $apply (param $function i32) (param $argument i32) (result i32)
    (local $arguments i32)
    (local.set $arguments (call $allocate (i32.const 4)))
    (i32.store (local.get $arguments) (local.get $argument))
    (call $call (local.get $function) (call $undefined) (i32.const 1) (local.get $arguments)))

  ;; The address of a string's address and size.
  (func $span_of (param $string i32) (result i32)
    (local $span i32)
    (local.set $span (call $allocate (i32.const 8)))
    (i32.store (local.get $span)
      (call $sized_text_of (local.get $string) (i32.add (local.get $span) (i32.const 4))))
    (local.get $span)))
