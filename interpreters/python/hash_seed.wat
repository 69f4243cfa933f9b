;; Fixes the hashes of strings, so that a set has the same order in every build of the interpreter.
;; componentize-py passes no variable on to CPython, but it starts a native extension beforehand.
(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $texts i32))
  (import "env" "setenv" (func $setenv (param i32 i32 i32) (result i32)))

  (data (global.get $texts) "0\00PYTHONHASHSEED\00")

  (func (export "__wasm_call_ctors")
    (drop
      (call $setenv (i32.add (global.get $texts) (i32.const 2)) (global.get $texts) (i32.const 1)))))
