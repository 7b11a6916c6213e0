"""What the words around a formula say of it: that it is imposed, names something, or holds only under a condition."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

# In a sentence, these stand for the formulas that it has had so far.
TERM, STATEMENT = "§", "¶"
MAX_SENTENCE = 600
_KEPT = 4096  # sentences, which are met again at each of their steps and after each key


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.I)


_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)(?<!\bi\.i\.d)[.?!]\)?\s+(?=[^a-z\s]|$)|\n\s*\n\s*(?=[-A-Z\d])")
_MAIN_CLAUSE = re.compile(
    r"\b(?:then|thus|hence|therefore|so(?! that)|we (?:\w+ )?(?:have|get|obtain|find|see|arrive)|gives?|yields?|"
    r"follows that|implies|becomes?|leads to|results in|reduces to|simplif\w+)\b|, (?=(?:the|we|it|this|one|its)\b)",
    re.I,
)
_SUPPOSING = (
    r"assum(?:e|es|ed|ing)|suppos(?:e|es|ing)|"
    r"if(?! (?:we|you|one) (?!(?:\w+ )?(?:assum|suppos|set|let|take|have|put|choose)))|"
    r"iff|when|whenever|provided|unless|under|as long as|"
    r"(?:for|consider) the (?:\w+ )?case|in (?:the|this|that) (?:\w+ )?case|in case|"
    r"case (?:\d|i{1,3}|[ab])(?=[:.)])|"
    r"null hypothesis|alternative hypothesis|in the absence of|treating|pretend(?:ing)?"
)
_SUPPOSES = _words(_SUPPOSING)
_IMPOSES = _words(
    rf"{_SUPPOSING}|set|setting|put|putting|impos\w+|requir\w+|constrain\w+|restrict\w+|subject to|conditions?|"
    r"satisf\w+|solves?|solving|solutions? (?:of|to)|equating|choose|choosing|must|needs?|want|hypothes[ie]s|"
    r"fulfill?s?|(?:determined|characteri[sz]ed) by|first-order|normal equations?|s\.t|let(?=[\s:]*$)"
)
_SOLVES = re.compile(
    r"\b(?:set\w*|equat\w+|put\w*)\b.{0,120}\b(?:zero|0|§)|first.order cond|vanish|stationary|normal equation",
    re.I | re.S,
)
_BINDS = _words(
    r"defin(?:e|es|ed|ing)|let|letting|where|with|denot\w+|writ(?:e|ing)|introduc\w+|call|consider|"
    r"take|taking|using|another|instead|alternative"
)
_ANOTHER = re.compile(
    r"^\W*an? [^¶]*\bis\b|\b(?:of|for|in) (?:this|that|the new|the \w+ed|the null) model\b|"
    r"\b(?:unbiased|whitened|transformed|adjusted|corrected|modified|rescaled|reduced|restricted)\b[^¶]*\b(?:is|are)\b",
    re.I,
)
_PLACES = _words(r"for|at|given|such that|so that|plug\w*|substitut\w+|insert\w+|either|or|whether|case|e\.g|example")
_DENIES = _words(
    r"not|cannot|\w+n['’]t|nothing|no reason|never|wrong\w*|false|incorrect\w*|mistake\w*|would|were|contradict\w+|"
    r"tempt\w+|approximate\w*|asymptotic\w*|up to|(?:ignor|neglect|omitt?|dropp?|discard)(?:ing|e|s)?"
)
_CALLED_FALSE = re.compile(
    r"[\s,]*(?:which |but this )?(?:is (?:\w+ )?(?:false|wrong|violated|unlikely|unrealistic|implausible|"
    r"not (?:\w+ )?(?:true|valid|correct|met|satisfied))|"
    r"(?:does|need) not hold|no longer holds|fails|breaks down)\b"
)
_GIVEN_UP = re.compile(
    r"\b(?:no longer|without|rather than|instead of|drop(?:ping)?|relax(?:ing)?)"
    r"(?: (?:assum|requir|impos)\w+| the (?:assumption|condition|hypothesis))?(?: that)?[\s:]*$",
    re.I,
)
_LEFT_OPEN = re.compile(
    r"\b(?:unless|whether(?: or not)?|either|neither|nor|on average|in expectation|for large [§\w]+|ideally|possibly|"
    r"sometimes|reject|(?:would like|hope|wish|(?:may|might|can) happen)(?: that)?)[\s,]*$|¶ or $",
    re.I,
)
_LEFT_OPEN_AFTER = re.compile(
    r"\s*(?:\?|or\s*$|(?:holds )?(?:only )?(?:asymptotically|approximately|in large samples|up to|otherwise)\b|"
    r"is (?:called|said to be) (?:symmetric|idempotent|orthogonal)|with probability (?!(?:one|1)\b))"
)
_AFTERWARDS = re.compile(
    rf"[\s,(]*(?:(?:which |this )?(?:holds|is true|is valid),? )?(?:only |exactly |precisely |even )?"
    rf"(?:{_SUPPOSING}|for (?!all|each|every|any)|given|fails|(?:is|does|need|may|can) ?(?:not|false|wrong)|up to)\b",
    re.I,
)
_NARROWS = re.compile(
    r"(?:^|[,:)] )\s*(?:for (?:an?|\w+ed)|after \w[\w-]*ing|once) |"
    r"\b(?:for|with|of) (?:\w+ed|equal|zero|balanced|orthogonal) "
    r"(?:data|errors|designs?|regressors?|predictors?|variances?|means?|covariates?)\b"
    r"|\bfor (?!the |all |each |every |any )(?:[a-z-]+ ){1,3}(?:§|matrices|vectors|variables)"
    r"|\bat (?:the|this|an?) (?:minim|maxim|optim|solution|estimate)"
    r"|^\s*for the (?:standard|simple|special|null|reduced|restricted)\b"
    r"|\b(?:because|since|as|for|only) then\b|\bin (?:which|such an?) case\b|\b(?:only (?:be )?|be only )"
    r"(?:holds?|true|possible|fulfilled|satisfied|met)\b|\b(?:without loss of generality|w\.?l\.?o\.?g)\b",
    re.I,
)
# "For a matrix X and vectors y and b," only brings in letters. Any further word may narrow them.
_INTRODUCES = re.compile(
    r"\s*for(?:[\s,]+(?:and|an?|matrix|matrices|vectors?|§))+[\s,:¶]*(?:we (?:have|get)(?: that)?[\s,:¶]*)?", re.I
)
_REDEFINES = re.compile(rf"\bdefin\w+\b.*{STATEMENT}.*\b(?:given by|defined as)[\s:]*$", re.I | re.S)
_REASONS = re.compile(
    r"symmetr|idempoten|orthog|orthonorm|diagonal|definite|commut|independen|uncorrelated|cent(?:e?re|er)", re.I
)
_SEVERAL = _words(r"derivatives|equations|system|conditions|constraints|both")
_GENERAL = re.compile(r"\b(?:let|given|consider)\b", re.I)
_DRAWS = _words(
    r"thus|hence|therefore|so|gives?|giving|yield\w*|implies|leads|solutions?|solving|get|obtain|find|equivalently|i\.e"
)
_PASSING = _words(
    r"if|iff|when|whenever|provided|unless|as long as|in case|for the (?:\w+ )?case|"
    r"such as|either|whether"
)
_ILLUSTRATES = re.compile(r"\b(?:for (?:example|instance)|as an (?:example|illustration)|e\.g)\b|\([^()]*$", re.I)
_LASTING = _words(r"assum\w+|suppos\w+|let|set|put|take|fix|choose|consider|restrict|impos\w+|requir\w+")
_IF_WE = _words(r"if (?:we|you|one) (?:\w+ )?(?:assum|suppos)es?")
_STANDING = _words(
    r"throughout|from now on|henceforth|in what follows|(?:rest|remainder) of|always|maintain\w*|assumptions?|"
    r"we (?:will|shall) assume"
)
_RELEASES = re.compile(
    r"(?:^|[.:!?]\s|\n)\s*(?:But |However, )?(?:[Ii]n general|Otherwise|More generally|Conversely|Case \w+[:.])|"
    r"\b(?:[Dd]rop|[Rr]elax|[Rr]emov|[Ww]ithout)\w* (?:\w+ ){1,3}(?:assumption|hypothes|restriction|condition)|"
    r"\b(?:[Nn]ow (?:consider|allow) (?:\w+ ){0,2}(?:general|arbitrary)|the general case|no longer (?:assume|suppose))"
)
_GOES_ON = re.compile(r"\W*(?:then|in (?:this|that|which|such an?) case|under (?:this|that|these))\b", re.I)


class Stance(NamedTuple):
    imposed: bool = False  # it is a hypothesis, or an equation to solve
    supposed: bool = False  # more than that: it opens a case
    solving: bool = False  # a derivative is set to zero
    binding: bool = False  # it may give a letter a new meaning
    another: bool = False  # the words bring in a new thing, which may take over an old letter
    placed: bool = False  # it may only say where something else is looked at
    several: bool = False  # the rows may be separate equations
    estimated: bool = False  # it may set a parameter equal to its estimate
    reasoned: bool = False  # the words appeal to a property, such as symmetry
    residual: bool = False  # the words speak of residuals, which some write with the letter of the errors
    hedged: str | None = None  # why its failure would show nothing
    conditional: bool = False  # that is only a condition in words, which excuses no evident slip
    denied: bool = False  # the sentence may not be asserting it
    withdrawn: bool = False  # more than that: it says that it does not hold, or is no longer assumed
    null: bool = False  # the only condition on it is the null hypothesis
    drawn: bool = False  # the words lead to it from the statement before
    passing: bool = False  # what it supposes is for its sentence alone
    lasting: bool = False  # the reader is asked to keep it
    standing: bool = False  # and to do so in later sections


@lru_cache(maxsize=_KEPT)
def continued(sentence: str, words: str) -> tuple[str, list[str]]:
    """The sentence that is open after these words, and those that they finished."""
    *finished, last = _END.split(sentence + words)
    return last[-MAX_SENTENCE:], finished


@lru_cache(maxsize=_KEPT)
def stance(sentence: str, after: str = "") -> Stance:
    *earlier, own = _MAIN_CLAUSE.split(sentence)
    # A cue is spent on the first statement after it, unless "and" or a comma carries it on.
    rest = own.rpartition(STATEMENT)[2]
    own = own if len(rest.split()) <= 4 and "i.e" not in rest else rest
    in_words = [part for part in earlier if STATEMENT not in part]
    since = sentence.rpartition(STATEMENT)[2]
    assumes = any(_SUPPOSES.search(part) or (_GENERAL.search(part) and TERM in part) for part in in_words)
    hedges = {
        "the words after it put a condition on it": _AFTERWARDS.match(after),
        "the sentence may not be asserting it": _DENIES.search(sentence),
        "the sentence may be giving it another definition": _REDEFINES.search(sentence),
    }
    unasserted = next((cause for cause, said in hedges.items() if said), None)
    narrows = _NARROWS.search(sentence) and not _INTRODUCES.fullmatch(sentence)
    condition = "the sentence makes an assumption in words" if assumes else "the sentence is about a special case"
    conditions = {word.lower() for word in _SUPPOSES.findall(f"{sentence} {_END.split(after)[0]}")}
    withdrawn = bool(_CALLED_FALSE.match(after) or _GIVEN_UP.search(sentence[-60:]))
    return Stance(
        imposed=bool(_IMPOSES.search(own)),
        supposed=bool(_SUPPOSES.search(own)),
        solving=bool(_SOLVES.search(sentence)),
        binding=bool(_BINDS.search(own)),
        another=bool(_ANOTHER.search(since)),
        placed=bool(_PLACES.search(own)),
        several=bool(_SEVERAL.search(sentence)),
        estimated="estimat" in sentence,
        reasoned=bool(_REASONS.search(sentence)),
        residual="residual" in sentence.lower(),
        hedged=condition if assumes or narrows else unasserted,
        conditional=not unasserted,
        withdrawn=withdrawn,
        denied=withdrawn
        or bool(_LEFT_OPEN.search(sentence[-40:]) or _LEFT_OPEN_AFTER.match(after))
        or {"were", "would"} <= set(sentence.split())
        or any(word not in ("would", "were") for word in _DENIES.findall(since[-80:])),
        null=conditions == {"under", "null hypothesis"},
        drawn=bool(_DRAWS.search(since)) and not _SUPPOSES.search(since),
        passing=bool(
            _ILLUSTRATES.search(sentence) or (_PASSING.search(own) and not _LASTING.search(_IF_WE.sub("", own)))
        ),
        lasting=bool(_LASTING.search(sentence)),
        standing=bool(_STANDING.search(sentence)),
    )


def goes_on(sentence: str) -> bool:
    """Whether it draws the consequence of the sentence before."""
    return bool(_GOES_ON.match(sentence))


@lru_cache(maxsize=_KEPT)
def releases(words: str) -> bool:
    """Whether the words leave the case that was supposed."""
    return bool(_RELEASES.search(words))


def heads_assumptions(title: str) -> bool:
    return bool(re.search(r"assumption|set-?up|setting|notation|\bmodel\W*$", title, re.I))


def calls_random(sentence: str, after: str) -> bool | None:
    """Whether the words around a term call it random, or fixed; None if they do neither."""
    said = _CALLED.match(after) or _INTRODUCED.search(sentence)
    return None if said is None else said["word"].lower() not in _FIXED and not said["no"]


def has_random_design(sentence: str) -> bool:
    return any(not said["no"] and said["word"].lower() not in _FIXED for said in _designs(sentence))


def has_fixed_design(sentence: str) -> bool:
    return any(not said["no"] and said["word"].lower() in _FIXED for said in _designs(sentence))


def _designs(sentence: str) -> list[re.Match[str]]:
    return [said for pattern in _DESIGNS for said in pattern.finditer(sentence)]


def relaxes_the_errors(sentence: str) -> bool:
    return bool(_RELAXES.search(sentence))


_FIXED = ("fixed", "deterministic")
_CHANCE = r"(?P<no>non-? ?|not |no longer )?(?P<word>random|stochastic|drawn|sampled|i\.?i\.?d|fixed|deterministic)\b"
_CALLED = re.compile(
    rf"[\s,]*(?:(?:and |, )*§[\s,]*)*(?:which |itself |now |also )*"
    r"(?:is|are|be|as|being|to be|becomes|will be|denotes?)\s+"
    rf"(?:(?:an?|the|now|also|itself|both|all|treated|regarded|assumed|taken|as|to|be|§|\w+ly)[\s-]+)*{_CHANCE}"
)
_INTRODUCED = re.compile(
    rf"\b{_CHANCE}(?: §)?(?: (?:design|regressor|data|matri|vector|variable|covariate|predictor)\w*)*\s*$", re.I
)
_REGRESSORS = r"(?:design|regressor|covariate|predictor|explanatory variable)s?"
_DESIGNS = (
    re.compile(rf"\b{_CHANCE}[- ]{_REGRESSORS}", re.I),
    re.compile(rf"{_REGRESSORS}(?: matrix)? (?:is|are|be|as|to be) (?:(?:now|also|treated|as|\w+ly) )*{_CHANCE}", re.I),
)
_RELAXES = re.compile(
    r"\b(?:suppose|assume|now|allow|let|under|with|are|is)\b(?:(?!\bno\b|\bnot\b|\bnor\b|n't).)*"
    r"\b(?:heteros[ck]edastic|(?:auto|serially )correlat|correlated (?:errors|disturbances)|"
    r"(?:errors|disturbances) (?:are|be) correlated|unequal variances)",
    re.I | re.S,
)


def assumes_in_words(sentence: str) -> bool:
    """Whether a whole sentence makes an assumption, and has no formula to say about what."""
    return TERM not in sentence and STATEMENT not in sentence and bool(_ASSUMES.search(sentence))


def renames(words: str) -> bool:
    """Whether the words say that letters no longer mean what they did."""
    return bool(_RENAMES.search(words))


_ASSUMES = _words(
    r"assume|assuming|suppose|(?:in|for|consider|to) (?:the|a|this) special case|from now on|in the case|restrict"
)
_RENAMES = _words(r"abus\w+ (?:of |the )?notation|(?:keep|reuse|retain)\w* the (?:same )?(?:symbol|letter|name)s?")


def ends_in_preposition(sentence: str) -> bool:
    """In "the columns of X are orthogonal", X is not the subject."""
    return bool(re.search(r"\b(?:of|to|in|with|by|from|on|(?:product|sum) of § and)\s*$", sentence))


def describes(words: str) -> bool:
    """Whether the words go on to say something of the term before them."""
    return bool(re.match(r"\s*(?:is|are|was|were|has|have|\w+s (?:an?|the|no|only)|and §|to be)\b", words))
