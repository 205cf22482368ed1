"""Runs xlwings' real Windows code in this process, with COM and Excel's ranges replaced by fakes.

Reads a list of calls as a pickle, and answers with the results and the generated VBA.
"""

import ctypes
import datetime
import io
import os
import pickle
import sys
from types import SimpleNamespace
from unittest import mock

import xlwings

MODULE = "xl_defense.hosts.excel.udfs"
MISSING = -2147352572
RANGE_IID = "{00020846-0000-0000-C000-000000000046}"


def load_windows_code():
    fake = mock.MagicMock()
    fake.pywintypes.TimeType = datetime.datetime
    fake.pywintypes.IID = str
    fake.pythoncom.__file__ = "pythoncom.dll"
    fake.win32com.server.util.unwrap.side_effect = ValueError
    for name in ("CDispatch", "CoClassBaseClass", "DispatchBaseClass"):
        setattr(fake.win32com.client, name, type(name, (), {}))
    for name in (
        *("pythoncom", "pywintypes", "win32api", "win32con", "win32event", "win32gui"),
        *("win32process", "win32timezone", "win32com", "win32com.client", "win32com.server"),
        *("win32com.server.dispatcher", "win32com.server.policy", "win32com.server.util"),
    ):
        module = fake
        for part in name.split("."):
            module = getattr(module, part)
        sys.modules[name] = module
    with mock.patch.multiple(ctypes, oledll=fake, windll=fake, PyDLL=fake, create=True):
        from xlwings import _xlwindows
    xlwings.engines.add(xlwings.Engine(impl=_xlwindows.engine))
    xlwings.engines.active = xlwings.engines["excel"]
    from xlwings import com_server, udfs

    xlwings.func, xlwings.arg, xlwings.ret = udfs.xlfunc, udfs.xlarg, udfs.xlret
    return udfs, com_server


def excel_range(value):
    """What the plain wrapper passes for a reference."""
    rows = value if isinstance(value, tuple) else ((value,),)
    cells = mock.MagicMock(Value=value, Row=1, Column=1)
    cells.Rows.Count, cells.Columns.Count = len(rows), len(rows[0])
    cells._oleobj_.GetTypeInfo().GetTypeAttr().iid = RANGE_IID
    return cells


def main():
    udfs, com_server = load_windows_code()
    module = udfs.get_udf_module(MODULE, None)
    vba = io.StringIO()
    udfs.generate_vba_wrapper(MODULE, module, vba, SimpleNamespace(Name="Book1.xlsm"))
    results = []
    for name, arguments, as_ranges in pickle.load(sys.stdin.buffer):
        passed = [excel_range(a) if as_ranges and a != MISSING else a for a in arguments]
        # VBA passes a one-row array constant with one dimension.
        passed = [a[0] if isinstance(a, tuple) and len(a) == 1 else a for a in passed]
        passed += [MISSING] * (len(getattr(module, name).__xlfunc__["args"]) - len(passed))
        results.append(com_server.XLPython().CallUDF(MODULE, name, passed))
    helps = {
        name: [info["ret"]["doc"], *((a["name"], a["doc"]) for a in info["args"])]
        for name, function in vars(module).items()
        if (info := getattr(function, "__xlfunc__", None))
    }
    pickle.dump({"results": results, "vba": vba.getvalue(), "help": helps}, sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # on exit, xlwings would look for Excel processes to end


if __name__ == "__main__":
    main()
