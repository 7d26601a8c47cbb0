"""Compiles a stage only as far as LLVM IR.

numba optimises every function and makes machine code of it, and then does so again as a part of each caller,
all the way up. Nothing calls a stage's own machine code, so here that work is left to the kernel at the top.
"""

from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, registry


class _StageLibrary(codegen.JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return self  # numba wants it only for `set_env`.

    def set_env(self, name: str, environment: object) -> None:
        """With no machine code, there is nowhere to note a Python environment."""

    def _optimize_functions(self, module: Any) -> None:
        """Just enough to make the code small, as it is copied into every caller."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _StageCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _StageLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class StageDispatcher(registry.CPUDispatcher):
    def __init__(self, function: Any, **options: Any) -> None:
        options |= {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_StageCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """numba would compile a stage anew for each constant that it is passed. LLVM folds them anyway."""
        numbers = (types.IntegerLiteral, types.BooleanLiteral)
        plain = (types.unliteral(kind) if isinstance(kind, numbers) else kind for kind in args)
        return super().get_call_template(tuple(plain), kws)
