"""PyTorch's tensors as plain data. Only `to_torch` needs PyTorch."""

import sys
from importlib import import_module
from typing import Any

import numpy as np

_WIDEST = {"f": np.float64, "i": np.int64, "u": np.int64, "b": np.bool_}
DTYPES = (
    *("float64", "float32", "float16", "bfloat16"),
    *("int64", "int32", "int16", "int8", "uint8", "bool"),
)


class Tensor(np.ndarray[Any, Any]):
    """An array that reaches student code as a tensor. It is compared like any other array."""

    torch_dtype: str
    requires_grad: bool

    def __array_finalize__(self, source: Any) -> None:
        self.torch_dtype = getattr(source, "torch_dtype", "float64")
        self.requires_grad = getattr(source, "requires_grad", False)

    @staticmethod
    def of(array: np.ndarray[Any, Any], torch_dtype: str, requires_grad: bool) -> "Tensor":
        if torch_dtype not in DTYPES or not isinstance(array, np.ndarray):
            raise ValueError(f"a tensor of {torch_dtype} cannot be checked")
        tensor = array.view(Tensor)
        tensor.torch_dtype = torch_dtype
        tensor.requires_grad = bool(requires_grad) and "float" in torch_dtype
        return tensor

    def to_torch(self) -> Any:
        torch = import_module("torch")
        dtype = getattr(torch, self.torch_dtype)
        return torch.tensor(np.array(self), dtype=dtype, requires_grad=self.requires_grad)


def is_torch(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, getattr(sys.modules["torch"], "Tensor", ()))


def from_torch(value: Any) -> Tensor:
    detached = value.detach().cpu().to_dense()
    array = (detached.double() if detached.is_floating_point() else detached).numpy()
    widened = np.array(array, dtype=_WIDEST.get(array.dtype.kind))
    return Tensor.of(widened, str(value.dtype).removeprefix("torch."), value.requires_grad)
