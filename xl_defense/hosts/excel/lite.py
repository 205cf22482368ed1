"""The plug-in that xlwings Lite loads, in Excel for Mac and on the web."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter as Signed
from typing import Any

import xlwings

from xl_defense.formulas import FORMULAS
from xl_defense.formulas.declaration import Formula
from xl_defense.hosts.excel.functions import classic_function, registered
from xl_defense.hosts.parameters import Parameter, parameters_of


def _function(formula: Formula) -> Callable[..., Any]:
    if not formula.rest:
        return classic_function(xlwings, formula)
    # Here a blank cell looks like an omitted argument, so only a repeated parameter can tell
    # where the options end. xlwings allows no optional parameter before it.
    required = parameters_of(formula)[: formula.required]
    optional = [field.keyword for field in formula.parameters[formula.required :]]
    rest = Parameter("_then_".join([*optional, formula.rest.keyword]), formula.rest.help)
    signature = [Signed(parameter.name, Signed.POSITIONAL_OR_KEYWORD) for parameter in required]
    signature.append(Signed(rest.name, Signed.VAR_POSITIONAL))
    return registered(xlwings, formula, [*required, rest], signature)


globals().update({name: _function(formula) for name, formula in FORMULAS.items()})
