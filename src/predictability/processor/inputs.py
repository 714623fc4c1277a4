"""Seeded inputs for the programs: text, C and SQL."""

import random
import sysconfig
from pathlib import Path

_VARIABLES = "abcdef"
_OPERATORS = ("+", "-", "*", "&", "|", "^", "<", "==")
_DEEPEST = 3  # of expressions, and of statements in statements


def text(size: int, seed: int) -> bytes:
    """Modules of Python's standard library, drawn at random."""
    library, rng = Path(sysconfig.get_path("stdlib")), random.Random(seed)
    modules = sorted(library.glob("*.py"))
    found = bytearray()
    while len(found) < size:
        found += rng.choice(modules).read_bytes()
    return bytes(found)


def _expression(rng: random.Random, depth: int = 0) -> str:
    if rng.random() < depth / _DEEPEST:
        return rng.choice([rng.choice(_VARIABLES), str(rng.randrange(1, 100)), f"p[{rng.choice(_VARIABLES)}]"])
    return f"({_expression(rng, depth + 1)} {rng.choice(_OPERATORS)} {_expression(rng, depth + 1)})"


def _statement(rng: random.Random, depth: int = 0) -> str:
    variable, value = rng.choice(_VARIABLES), _expression(rng)
    if rng.random() < depth / _DEEPEST:
        return rng.choice([f"{variable} += {value};", f"p[{variable}] = {value};", f"{variable} = outside({value});"])
    body = " ".join(_statement(rng, depth + 1) for _ in range(rng.randint(1, 3)))
    head = rng.choice([f"if ({value})", f"for (int i = 0; i < p[{variable}]; i++)", f"while ({variable}-- > {value})"])
    return f"{head} {{ {body} }}"


def c_source(functions: int, seed: int) -> bytes:
    """Random functions with loops, branches and calls. They are compiled and never run."""
    rng = random.Random(seed)
    arguments = ", ".join(f"int {variable}" for variable in _VARIABLES)
    lines = ["int outside(int);"]
    for number in range(functions):
        body = " ".join(_statement(rng) for _ in range(rng.randint(1, 4)))
        lines.append(f"int f{number}(int *p, {arguments}) {{ {body} return {_expression(rng)}; }}")
    return "\n".join(lines).encode()


def sql(statements: int, seed: int) -> bytes:
    """Inserts into an indexed table, among updates and sums over ranges of it."""
    rng = random.Random(seed)
    lines = ["CREATE TABLE sales (item INTEGER, amount INTEGER); CREATE INDEX by_item ON sales (item);"]
    for _ in range(statements):
        item, amount = rng.randrange(100_000), rng.randrange(1_000)
        kinds = [
            f"INSERT INTO sales VALUES ({item}, {amount});",
            f"UPDATE sales SET amount = amount + 1 WHERE item BETWEEN {item} AND {item + 10};",
            f"SELECT sum(amount) FROM sales WHERE item BETWEEN {item} AND {item + amount};",
        ]
        lines += rng.choices(kinds, weights=[8, 1, 1])
    return "\n".join(lines).encode()
