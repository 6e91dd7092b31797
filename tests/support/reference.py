"""CEL's own implementation, to compare ours with."""

import functools
import sys

import pytest

needed = pytest.mark.skipif(sys.version_info >= (3, 15), reason="cel-expr-python has no wheel for it")


@functools.cache
def _environment(names):
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_optional, ext_strings

    return cel.NewEnv(
        variables=dict.fromkeys(names, cel.Type.DYN),
        extensions=[ext_optional.ExtOptional(), ext_strings.ExtStrings()],
    )


def evaluate(text, inputs=None, *, failure=None):
    from cel_expr_python import cel

    try:
        result = (
            _environment(tuple(inputs or ())).compile(text, disable_check=not inputs).eval(data=inputs or {})
        )
    except RuntimeError:
        return failure
    return failure if result.type() == cel.Type.ERROR else result.plain_value()
