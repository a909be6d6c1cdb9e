"""The catalog keys that a piece of source code can build."""

import ast
import re
from itertools import product

HOLE = "{}"


class Source:
    def __init__(self, code):
        self.tree = ast.parse(code)
        self.parents = {c: node for node in ast.walk(self.tree) for c in ast.iter_child_nodes(node)}

    def keys(self, topics):
        """Every string that looks like a key. What the code does not spell out is a HOLE."""
        found = set()
        for node in ast.walk(self.tree):
            is_part = isinstance(self.parents.get(node), ast.JoinedStr)
            if isinstance(node, ast.JoinedStr | ast.Constant) and not is_part:
                first = (getattr(node, "values", None) or [node])[0]
                if str(getattr(first, "value", "")).partition(".")[0] in topics:
                    found |= self.values(node)
        return {key for key in found if re.fullmatch(r"\w+\.[\w.{}+-]*[\w}+]", key)}

    def values(self, node):
        match node:
            case ast.Constant(value=value):
                return {str(value)}
            case ast.IfExp():
                return self.values(node.body) | self.values(node.orelse)
            case ast.FormattedValue():
                return self.values(node.value)
            case ast.JoinedStr():
                return {"".join(parts) for parts in product(*map(self.values, node.values))}
            case ast.Name():
                return set().union(*map(self.values, self.meanings(node)))
        return {HOLE}

    def meanings(self, name):
        """What a name runs through, is set to, or is passed, in the nearest scope that binds it."""
        scope = name
        while scope := self.parents.get(scope):
            for loop in getattr(scope, "generators", [scope] * isinstance(scope, ast.For)):
                if name.id in {n.id for n in ast.walk(loop.target) if isinstance(n, ast.Name)}:
                    is_plain = isinstance(loop.target, ast.Name) and hasattr(loop.iter, "elts")
                    return loop.iter.elts if is_plain else [None]
            is_function = isinstance(scope, ast.FunctionDef)
            if is_function and (found := [*assigned(scope, name), *self.passed(scope, name.id)]):
                return found
        return [None]

    def passed(self, function, name):
        names = [a.arg for a in function.args.posonlyargs + function.args.args if a.arg != "self"]
        if name not in names:
            return []
        inside, at = set(ast.walk(function)), names.index(name)
        calls = [node for node in ast.walk(self.tree) if isinstance(node, ast.Call)]
        own = [call for call in calls if ast.unparse(call.func).split(".")[-1] == function.name]
        given = [call.args[at] for call in own if len(call.args) > at and call not in inside]
        return given or [None]


def assigned(function, name):
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and node.end_lineno < name.lineno:
            [target, *_] = node.targets
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple):
                values = getattr(node.value, "elts", [None] * len(target.elts))
                pairs = zip(target.elts, values, strict=False)
            yield from (value for one, value in pairs if getattr(one, "id", None) == name.id)
