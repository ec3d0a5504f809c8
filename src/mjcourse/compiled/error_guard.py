"""Call a function of MuJoCo's C library so that an error in it does not end the process.

MuJoCo's error handler must not return, and by default it exits. Its manual's way to recover is
`longjmp`, which neither Python nor numba offers. So the guard is written in LLVM's assembly.
"""

import ctypes
import functools
import sys
from typing import Any

MESSAGE_BYTES = 512

# `guarded` keeps a jmp_buf, followed by the message's address, in Python's thread-local storage.
# `on_error` jumps back to it. On a thread that is in no guarded call, the former handler runs.
_ASSEMBLY = """
@format = constant [3 x i8] c"%s\\00"

define i32 @guarded(void (i64, i64)* %function, i64 %model, i64 %data, i64 %message) {{
  %frame = alloca [129 x i64], align 16
  %slot = getelementptr [129 x i64], [129 x i64]* %frame, i32 0, i32 128
  store i64 %message, i64* %slot
  %here = ptrtoint [129 x i64]* %frame to i64
  %outer = call i64 inttoptr (i64 {get} to i64 (i64)*)(i64 {key})
  call i32 inttoptr (i64 {set} to i32 (i64, i64)*)(i64 {key}, i64 %here)
  store void (i64)* @on_error, void (i64)** inttoptr (i64 {handler} to void (i64)**)
  %failed = call i32 inttoptr (i64 {setjmp} to i32 (i64, i64)*)(i64 %here, i64 0) returns_twice
  %first = icmp eq i32 %failed, 0
  br i1 %first, label %run, label %done
run:
  call void %function(i64 %model, i64 %data)
  br label %done
done:
  call i32 inttoptr (i64 {set} to i32 (i64, i64)*)(i64 {key}, i64 %outer)
  ret i32 %failed
}}

define void @on_error(i64 %text) {{
  %here = call i64 inttoptr (i64 {get} to i64 (i64)*)(i64 {key})
  %unguarded = icmp eq i64 %here, 0
  br i1 %unguarded, label %pass_on, label %jump
jump:
  %frame = inttoptr i64 %here to i64*
  %slot = getelementptr i64, i64* %frame, i32 128
  %message = load i64, i64* %slot
  call i64 inttoptr (i64 {strncpy} to i64 (i64, i64, i64)*)(i64 %message, i64 %text, i64 {length})
  call void inttoptr (i64 {longjmp} to void (i64, i32)*)(i64 %here, i32 1)
  unreachable
pass_on:
  store i64 {former}, i64* inttoptr (i64 {handler} to i64*)
  call void (i8*, ...) inttoptr (i64 {error} to void (i8*, ...)*)(
    i8* getelementptr ([3 x i8], [3 x i8]* @format, i32 0, i32 0), i64 %text)
  ret void
}}
"""


def function_address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@functools.cache
def guard_address(library: ctypes.CDLL) -> int:
    """Of `int guarded(function, model, data, message)`. It gives 1 and a message on an error."""
    from llvmlite import binding

    python, on_windows = ctypes.pythonapi, sys.platform == "win32"
    c = ctypes.CDLL("msvcrt" if on_windows else None)
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", python))()
    python.PyThread_tss_create(ctypes.c_void_p(key))
    handler = ctypes.c_void_p.in_dll(library, "mju_user_error")
    functions = {
        "get": python.PyThread_tss_get,
        "set": python.PyThread_tss_set,
        "setjmp": c._setjmp,  # Its second argument, 0, tells Windows not to unwind the stack.
        "longjmp": c.longjmp if on_windows else c._longjmp,
        "strncpy": c.strncpy,
        "error": library.mju_error,
    }
    assembly = _ASSEMBLY.format(
        **{name: function_address(function) for name, function in functions.items()},
        key=key,
        handler=ctypes.addressof(handler),
        former=handler.value or 0,
        length=MESSAGE_BYTES - 1,
    )
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine(opt=0, jit=True)
    engine = binding.create_mcjit_compiler(binding.parse_assembly(assembly), machine)
    engine.finalize_object()
    address = engine.get_function_address("guarded")
    engine.detach()  # MuJoCo keeps the handler's address, so the code must never be freed.
    return address
