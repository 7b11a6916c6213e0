"""A joint law for the random symbols: solve for means and covariances, then fill in noise that has them."""

from collections.abc import Iterator
from fractions import Fraction

from derive.refute.evaluate import Environment
from derive.refute.instances import equations
from derive.refute.instances.noise import STILL, Normals, Slot, Twist, noises
from derive.refute.instances.proposals import Proposer
from derive.refute.instances.reading import Constraint, core, declared
from derive.refute.judge import cases
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, systems
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import Atom, Poly, substitute, total
from derive.refute.numbers.ring import CLOSED, RANDOM, Matrix, Scalar, level
from derive.terms.nodes import Symbol, Term, unwrapped

_ATTEMPTS = 7
_STANDARD, _COIN = 4, 6  # the attempts with mean 0 and variance I, and with fair coins of 0 and 1


def _law(constraint: Constraint) -> str | None:
    statement = core(constraint.statement)
    return str(statement.args[1].op) if statement.op in ("dist", "iid") else None


def _is_tie(constraint: Constraint) -> bool:
    """An equation between random values, or a law that is built from normal variables."""
    statement = core(constraint.statement)
    return (statement.op in ("eq", "in_span") and statement.random) or _law(constraint) not in (None, "normal")


def _formula(symbol: Symbol, constraint: Constraint) -> Term | None:
    """The term that the constraint sets the whole symbol equal to."""
    statement = constraint.statement
    if statement.op == "eq" and not statement.indices:
        for side, other in (statement.args, statement.args[::-1]):
            if declared(side) is symbol and symbol not in other.symbols:
                return other  # type: ignore[no-any-return]
    return None


class JointLaw:
    def __init__(self, symbols: list[Symbol], ready: list[Constraint], env: Environment, draw: Proposer) -> None:
        self.env, self.draw = env, draw
        self.descriptions = [c for c in ready if not _is_tie(c)]
        self.ties = self._choose_ties([c for c in ready if _is_tie(c) and c.randoms])
        self.normal = {s for c in ready if _law(c) for s in c.randoms}
        for tied, group in reversed(self.ties.items()):
            if tied in self.normal:
                self.normal.update(s for c in group for s in c.randoms)
        # The parts of a ratio with a t or an F law are not themselves given one, so they keep their moments.
        self.heavy = {c.randoms[0] for c in ready if _law(c) in ("t", "f") and len(c.randoms) == 1}
        loose = [s for s in symbols if not any(_formula(s, c) for c in self.ties.get(s, ()))]
        # Normal symbols come first, so that no other noise enters them.
        loose.sort(key=lambda s: (s in self.ties, s not in self.normal))
        spend(sum(env.shape(s)[0] for s in loose) ** 2 * 4)
        self.owners = [s for s in loose for _ in range(env.shape(s)[0] * env.shape(s)[1])]

    def _choose_ties(self, ties: list[Constraint]) -> dict[Symbol, list[Constraint]]:
        """Which symbol each is solved for, in an order in which they can be solved."""
        described = {s for c in self.descriptions if core(c.statement).op != "independent" for s in c.randoms}
        chosen: dict[Symbol, list[Constraint]] = {}
        for tie in ties:

            def cost(s: Symbol, tie: Constraint = tie) -> float:
                sides = [unwrapped(a) for a in core(tie.statement).args if isinstance(a, Term)]
                alone = any(declared(side.args[0] if side.op == "entry" else side) is s for side in sides)
                taken = any(_formula(s, c) or _law(c) for c in chosen.get(s, ()))
                return 8 * taken + 2 * (not alone) + (s in described) + 1.5 * self.draw.rng.random()

            chosen.setdefault(min(tie.randoms, key=cost), []).append(tie)
        ordered: dict[Symbol, list[Constraint]] = {}
        while chosen:
            free = [
                s for s, group in chosen.items() if all(o is s or o not in chosen for c in group for o in c.randoms)
            ]
            symbol = (free or list(chosen))[0]
            ordered[symbol] = chosen.pop(symbol)
        return ordered

    def _bind(self, coordinates: list[Scalar], share: bool) -> Environment:
        flat: dict[Symbol, list[Scalar]] = {}
        for owner, x in zip(self.owners, coordinates, strict=True):
            flat.setdefault(owner, []).append(x)
        env = self.env.given({s: _shaped(xs, self.env.shape(s)[1]) for s, xs in flat.items()})
        supply = Normals(coordinates, share)
        for symbol, group in self.ties.items():
            formula = next(filter(None, (_formula(symbol, c) for c in group)), None)
            env = env.given({symbol: env.value(formula) if formula else self._solve(symbol, group, env, supply)})
        return env

    def _solve(self, symbol: Symbol, group: list[Constraint], env: Environment, supply: Normals) -> Matrix:
        defaults = {Atom("free"): x for x in matrices.entries(env.value(symbol))}
        width = env.shape(symbol)[1]
        inner = env.given({symbol: _shaped([atom.poly for atom in defaults], width)})
        residuals = []
        for tie in group:
            if law := _law(tie):
                subject, given = core(tie.statement).args
                for place in cases(core(tie.statement), inner):
                    drawn = supply.with_law(law, [place.value(p)[0][0] for p in given.args])
                    residuals.append(place.value(subject)[0][0] - drawn)
            else:
                residuals += equations.vanishing(equations.wishes(tie.statement, inner, self.draw))
        rows = systems.linear_rows(residuals, defaults.keys())
        return _shaped(list(systems.System(self.draw.rng).add(rows).solution(defaults).values()), width)

    def candidates(self, twist: Twist | None) -> Iterator[Environment]:
        size = len(self.owners)
        means, pending = [Atom("free") for _ in range(size)], [Atom("pending") for _ in range(size)]
        table = [[Atom("free") for _ in range(r + 1)] for r in range(size)]
        for r, atom in enumerate(pending):
            atom.covariances = {other: table[max(r, c)][min(r, c)].poly for c, other in enumerate(pending)}
        unknowns = {*means, *matrices.entries(table)}
        try:
            formal = self._bind([m.poly + x.poly for m, x in zip(means, pending, strict=True)], share=False)
            found = [w for c in self.descriptions for w in equations.wishes(c.statement, formal, self.draw)]
        except (Undefined, Unknown):
            found = []
        needed = [x for x in systems.coefficients(equations.vanishing(found), unknowns) if isinstance(x, Poly)]
        of_means = [x for x in needed if x.roots[-1] <= means[-1]]
        centres = systems.System(self.draw.rng).add(systems.linear_rows(of_means, set(means)))
        for attempt in range(0 if not centres.consistent else 2 if twist else _ATTEMPTS):
            centre = centres.solution({m: self._mean(attempt, twist) for m in means})
            try:
                rest = [substitute(x, centre) for x in needed if x.roots[-1] > means[-1]]
                spreads = systems.System(self.draw.rng).add(systems.linear_rows(rest, unknowns))
                env = self._realise(list(centre.values()), spreads, table, attempt, twist)
            except (Undefined, Unknown):
                continue
            if env and all(s in self.heavy or _has_moments(env.values[s]) for s in self.ties):
                yield env

    def _mean(self, attempt: int, twist: Twist | None) -> Scalar:
        if attempt == _COIN:
            return Fraction(1, 2)
        return (
            0
            if (twist and twist != STILL and not attempt) or attempt == _STANDARD
            else self.draw.number() + attempt * attempt * (attempt % 2)
        )

    def _proposal(self, size: int, attempt: int, twist: Twist | None) -> Matrix:
        draw = self.draw
        if twist == STILL:
            return matrices.filled(size, size)
        if twist or attempt in (_STANDARD, _COIN):
            return matrices.diagonal([Fraction(1, 4) if attempt == _COIN else 1] * size)
        if draw.style == "corner" and attempt == 0 and draw.chance(0.5):
            return matrices.filled(size, size, draw.rng.choice((0, 1, 1)))
        if attempt > 3 or size > 12 or draw.chance(0.3):
            return matrices.diagonal([draw.rng.choice((1, 1, 4)) * (100 if attempt == 5 else 1) for _ in range(size)])
        return draw.semidefinite(size, strictly=attempt > 0 or draw.style == "plain")

    def _realise(
        self, means: list[Scalar], spreads: systems.System, table: Matrix, attempt: int, twist: Twist | None
    ) -> Environment | None:
        size = len(means)
        proposal = self._proposal(size, attempt, twist) if size else []
        for shrink in (1, Fraction(1, 2), Fraction(1, 16), 0):
            spend(size * size)
            defaults = {
                a: proposal[r][c] * (1 if r == c else shrink) for r in range(size) for c, a in enumerate(table[r])
            }
            values = spreads.solution(defaults)
            parts = squares([[values[table[max(r, c)][min(r, c)]] for c in range(size)] for r in range(size)])
            if parts is not None:
                break
        else:
            return None
        slots = [Slot(self.owners[k], variance, self.owners[k] in self.normal) for k, variance, _ in parts]
        if any(level(slot.variance) > CLOSED for slot in slots):
            return None
        drawn = noises(slots, ("signs", None) if attempt == _COIN else twist, self.draw)
        coordinates = [
            total([mean, *(x * column[r] for x, (_, _, column) in zip(drawn, parts, strict=True) if column[r])])
            for r, mean in enumerate(means)
        ]
        return self._bind(coordinates, share=twist not in (None, STILL) and attempt == 0)


def _shaped(xs: list[Scalar], width: int) -> Matrix:
    return [xs[start : start + width] for start in range(0, len(xs), width)]


def _has_moments(value: Matrix) -> bool:
    """A declared random symbol has all of them, unless it is given a t or an F law."""

    def tame(x: Scalar) -> bool:
        return level(x) != RANDOM or all(
            not atom.is_function
            or all(root.kind == "finite" for root in atom.roots)
            or (k > 0 and atom.arg.is_plain and (atom.kind != "exp" or atom.arg.degree == 1))
            for monomial in x.terms
            for atom, k in monomial
        )

    return all(map(tame, matrices.entries(value)))
