;; The clock and the limits of a call, for both interpreters.
(module
  ;; The linker finds the stack pointer here, as the first global.
  (import "env" "__stack_pointer" (global $stack_pointer (mut i32)))
  (import "env" "memory" (memory 0))

  (global $most_pages (mut i32) (i32.const 65536))
  (global $is_out_of_memory (mut i32) (i32.const 0))
  ;; Nanoseconds since 1970.
  (global $now (export "now") (mut i64) (i64.const 0))

  ;; The host calls this first, with the seconds since 1970 and the memory's limit in MiB.
  (func (export "begin") (param $seconds f64) (param $mebibytes i32)
    (global.set $now (i64.mul (i64.trunc_sat_f64_s (local.get $seconds)) (i64.const 1000000000)))
    (global.set $most_pages (i32.mul (local.get $mebibytes) (i32.const 16))))

  ;; Stands in for `memory.grow`. It traps, since an interpreter without memory cannot report that.
  (func (export "grow") (param $pages i32) (result i32)
    (local $before i32)
    (if (i32.le_u (i32.add (memory.size) (local.get $pages)) (global.get $most_pages))
      (then
        (local.set $before (memory.grow (local.get $pages)))
        (if (i32.ne (local.get $before) (i32.const -1))
          (then (return (local.get $before))))))
    (global.set $is_out_of_memory (i32.const 1))
    unreachable)

  ;; The reason for a trap: 1 is the memory, 2 is the stack, and 0 is anything else.
  ;; The stack lies at the start of the memory, and grows down.
  (func (export "trap_cause") (result i32)
    (if (global.get $is_out_of_memory) (then (return (i32.const 1))))
    (select (i32.const 2) (i32.const 0) (i32.lt_s (global.get $stack_pointer) (i32.const 4096)))))
