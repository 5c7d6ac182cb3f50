"""A simulated GPU. It computes on the processor, and refuses what a real one does: mixed devices, and `.numpy()`.

PyTorch cannot forget a device, so this is a plugin for a pytest process of its own.
"""

import torch
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("simulated")
DEVICE, CPU, aten = torch.device("simulated", 0), torch.device("cpu"), torch.ops.aten
torch.__future__.set_overwrite_module_params_on_conversion(True)
operations = set()


class Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, held):
        shape = {"strides": held.stride(), "storage_offset": held.storage_offset(), "dtype": held.dtype}
        tensor = cls._make_wrapper_subclass(cls, held.shape, device=DEVICE, **shape)
        tensor.held = held
        return tensor

    def __deepcopy__(self, memo):
        return torch.nn.Parameter(self.detach().clone(), self.requires_grad)

    def untyped_storage(self):
        return self.held.untyped_storage()

    def data_ptr(self):
        return self.held.data_ptr()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        kwargs, given = kwargs or {}, [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        if operation != aten.copy_.default and any(each.dim() and not isinstance(each, cls) for each in given):
            raise RuntimeError(f"{operation} was given tensors on two devices")
        operations.add(str(operation))
        local_args, local_kwargs = tree_map(_local, (args, kwargs))
        result = operation(*local_args, **local_kwargs)
        if kwargs.get("device") == CPU:
            return result
        changed = {id(_local(each)): each for each in given}
        return tree_map(lambda each: changed.get(id(each), cls(each)) if torch.is_tensor(each) else each, result)


def _local(value):
    return value.held if isinstance(value, Remote) else CPU if isinstance(value, torch.device) else value


library = torch.library.Library("aten", "IMPL")
for maker in (aten.empty.memory_format, aten.empty_strided.default, aten.arange.default):
    library.impl(maker, lambda *args, maker=maker, **kw: Remote(maker(*args, **tree_map(_local, kw))), "PrivateUse1")
library.impl("_copy_from", lambda source, to, _=False: (_local(to).copy_(_local(source)), to)[1], "PrivateUse1")


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"On the simulated device: {' '.join(sorted(operations))}")
