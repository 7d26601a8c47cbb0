"""Compiles a stage only as far as LLVM IR.

numba optimises every function and makes machine code of it, and then does so again as a part of each caller,
all the way up. Nothing calls a stage's own machine code, so here that work is left to the kernel at the top.

Stages are cached one by one. So an edit recompiles only what depends on it, and two processes can share the
work on one kernel, if one of them takes its stages `backwards`.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, registry, typed_passes, typing, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment

from balloon_app.base.kernel_cache import KernelCache, cache_for

# They serve array expressions and comprehensions, which allocate, and functions defined within functions.
_NEEDLESS = (typed_passes.NopythonRewrites, untyped_passes.InlineClosureLikes)

# While going backwards: for each function that is being compiled, the calls that were put off.
_put_off: list[list[tuple["StageDispatcher", Any]]] = []


@contextmanager
def backwards() -> Iterator[None]:
    """Compile each function's stages from its last call to its first, as far as their types allow."""
    _put_off.append([])
    try:
        yield
    finally:
        _put_off.pop()


@contextmanager
def claiming(cache: Any, signature: Any, context: Any) -> Iterator[None]:
    """Take turns with other processes at a kernel. One that goes backwards is there to help, and does not."""
    with global_compiler_lock:  # First, or two threads could each hold what the other waits for.
        shared = isinstance(cache, KernelCache) and not _put_off
        with cache.claimed(signature, context) if shared else nullcontext():
            yield


class _LeanLibrary(codegen.JITCodeLibrary):
    """numba optimises three times over, to prune reference counts. Lean code has none."""

    def _optimize_functions(self, module: Any) -> None:
        """Just enough to make the code small, as a stage is copied into every caller."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_dead_code_elimination_pass()
        passes.add_simplify_cfg_pass()
        passes.add_global_dead_code_eliminate_pass()  # Unused addresses would keep it out of the cache.
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _StageLibrary(_LeanLibrary):
    @property
    def codegen(self) -> Any:
        return self  # numba wants it only for `set_env`.

    def set_env(self, name: str, environment: object) -> None:
        """With no machine code, there is nowhere to note a Python environment."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class LeanCompiler(compiler.Compiler):
    library_class = _LeanLibrary

    def define_pipelines(self) -> Any:
        identity = self.state.func_id
        self.state.library = self.library_class(self.state.targetctx.codegen(), identity.func_qualname)
        self.state.library.enable_object_caching()
        # Symbols are told apart by counters, which another process would use for something else.
        identity.unique_id = secrets.randbits(63)
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [entry for entry in pipeline.passes if entry[0] not in _NEEDLESS]
        return [pipeline]


class _StageCompiler(LeanCompiler):
    library_class = _StageLibrary


class _StageCache(KernelCache):
    def _pack(self, result: Any) -> Any:
        result.fndesc.typemap = result.fndesc.calltypes = None  # They are large, and have served.
        return result.fndesc, result.signature, result.library._final_module.as_bitcode()

    def _unpack(self, packed: Any, context: Any) -> Any:
        description, signature, bitcode = packed
        library = _StageLibrary(context.codegen(), description.qualname)
        library._final_module, library._finalized = llvm.parse_bitcode(bitcode), True
        return compiler.compile_result(
            entry_point=context.get_executable(library, description, Environment.from_fndesc(description)),
            signature=signature,
            fndesc=description,
            library=library,
            objectmode=False,
        )


class KernelDispatcher(registry.CPUDispatcher):
    """Of several processes that want a kernel at once, one compiles it and the others load it."""

    def __init__(self, function: Any, pipeline: type = compiler.Compiler, **options: Any) -> None:
        options |= {"nopython": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=pipeline)
        self._cache = cache_for(function)

    def compile(self, signature: Any) -> Any:
        with claiming(self._cache, signature, self.targetctx):
            return super().compile(signature)


class StageDispatcher(registry.CPUDispatcher):
    _compiler: Any

    def __init__(self, function: Any, **options: Any) -> None:
        options |= {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_StageCompiler)
        self._cache = cache_for(function, _StageCache)
        self._returns_nothing = function.__annotations__.get("return", Any) is None

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Called as numba finds the types in a caller."""
        # numba would compile a stage anew for each constant that it is passed. LLVM folds them anyway.
        numbers = (types.IntegerLiteral, types.BooleanLiteral)
        args = tuple(types.unliteral(kind) if isinstance(kind, numbers) else kind for kind in args)
        if not (_put_off and self._returns_nothing):
            return super().get_call_template(args, kws)
        parameters, args = self._compiler.fold_argument_types(args, kws)
        if (self, tuple(args)) not in _put_off[-1]:
            _put_off[-1].append((self, tuple(args)))
        name = self.py_func.__name__
        return typing.make_concrete_template(name, name, [types.none(*args)]), parameters, args, {}

    def get_overload(self, signature: Any) -> Any:
        """Called once the caller's types are all known, and its code is being written."""
        while _put_off and _put_off[-1]:
            stage, args = _put_off[-1].pop()
            stage.compile(args)
        return super().get_overload(signature)

    def compile(self, signature: Any) -> Any:
        with backwards() if _put_off else nullcontext():
            return super().compile(signature)
