"""scikit-learn's estimator protocol, for dataclasses.

Inheriting from ``sklearn.base`` would cost every command 0.7 s of imports, more than a whole fit.
"""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self, TypeVar, dataclass_transform

from fastcat.errors import InputError

Instance = TypeVar("Instance")


@dataclass_transform(eq_default=False)
def parameters(cls: type[Instance]) -> type[Instance]:
    """Make the class's annotated attributes its constructor's parameters."""
    return dataclass(eq=False, repr=False)(cls)


@parameters
class Estimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            if name not in (known := self.get_params()):
                kind = type(self).__name__
                raise InputError(f"{kind} has no parameter {name!r}. It has: {', '.join(known)}.")
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        values = ((field, repr(getattr(self, field.name))) for field in fields(self))
        changed = [f"{field.name}={text}" for field, text in values if text != repr(field.default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return "schema_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type="clusterer" if hasattr(self, "fit_predict") else None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags() if hasattr(self, "transform") else None,
            input_tags=InputTags(allow_nan=True, string=True),
        )

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")

    def _require_number(
        self, name: str, least: float, *, whole: bool = False, strict: bool = False
    ) -> None:
        value = getattr(self, name)
        is_number = isinstance(value, Integral if whole else Real)
        if not (is_number and least <= value < math.inf) or (strict and value == least):
            wanted = f"{'a whole' if whole else 'a'} number {'above' if strict else 'of at least'}"
            raise InputError(f"{name} must be {wanted} {least}, not {value!r}.")

    def _require_choice(self, name: str, *choices: Any) -> None:
        value = getattr(self, name)
        if not isinstance(value, str | None) or value not in choices:
            raise InputError(
                f"{name} must be one of {', '.join(map(repr, choices))}; not {value!r}."
            )
