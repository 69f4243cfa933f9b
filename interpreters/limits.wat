;; The clock and the limits of a call, for both interpreters.
(module
  ;; The linker finds the stack pointer here, as the first global.
  (import "env" "__stack_pointer" (global $stack_pointer (mut i32)))
  (import "env" "memory" (memory 0))

  (global $most_pages (mut i32) (i32.const 65536))
  (global $spare_pages (mut i32) (i32.const 0))
  (global $is_out_of_memory (mut i32) (i32.const 0))
  ;; Nanoseconds since 1970.
  (global $now (export "now") (mut i64) (i64.const 0))

  ;; The host calls this first, with the seconds since 1970 and the memory's limit in MiB.
  (func (export "begin") (param $seconds f64) (param $mebibytes i32)
    (global.set $now (i64.mul (i64.trunc_sat_f64_s (local.get $seconds)) (i64.const 1000000000)))
    (global.set $most_pages (i32.mul (local.get $mebibytes) (i32.const 16))))

  ;; Stands in for `memory.size`.
  (func $size (export "size") (result i32)
    (i32.sub (memory.size) (global.get $spare_pages)))

  ;; Stands in for `memory.grow`. It traps, since an interpreter without memory cannot report that.
  ;; It takes pages ahead, because V8 needs milliseconds for each growth, however small.
  (func (export "grow") (param $pages i32) (result i32)
    (local $before i32) (local $more i32)
    (local.set $before (call $size))
    (if (i32.gt_u (i32.add (local.get $before) (local.get $pages)) (global.get $most_pages))
      (then (call $run_out)))
    (if (i32.gt_u (local.get $pages) (global.get $spare_pages))
      (then
        (local.set $more (i32.add (local.get $pages) (i32.div_u (local.get $before) (i32.const 4))))
        (if (i32.eq (memory.grow (local.get $more)) (i32.const -1)) (then (call $run_out)))
        (global.set $spare_pages (i32.add (global.get $spare_pages) (local.get $more)))))
    (global.set $spare_pages (i32.sub (global.get $spare_pages) (local.get $pages)))
    (local.get $before))

  (func $run_out
    (global.set $is_out_of_memory (i32.const 1))
    unreachable)

  ;; The reason for a trap: 1 is the memory, 2 is the stack, and 0 is anything else.
  ;; The stack lies at the start of the memory, and grows down.
  (func (export "trap_cause") (result i32)
    (if (global.get $is_out_of_memory) (then (return (i32.const 1))))
    (select (i32.const 2) (i32.const 0) (i32.lt_s (global.get $stack_pointer) (i32.const 4096)))))
