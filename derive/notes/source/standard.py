"""What LaTeX and its usual packages provide, so that the notes need not define it."""


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


# In a formula, these set their argument as text, in which `$` opens mathematics again.
TEXT_BOXES = _commands(
    "text mbox hbox fbox textrm textit textbf textsf texttt textnormal textup textsl textsc emph intertext tag"
)

# `\providecommand` leaves these alone, and `\ifdefined` finds them.
DEFINED = TEXT_BOXES | _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "ell partial nabla infty top bot dagger prime det log ln exp dim ker min max inf sup lim arg sin cos tan tanh Pr "
    "sum prod int frac sqrt binom hat bar tilde vec dot ddot check breve widehat widetilde overline underline "
    "mathbf mathrm mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname left right big Big bigg Bigg "
    "bigl bigr Bigl Bigr langle rangle lvert rvert lVert rVert vert Vert mid cdot cdots ldots dots vdots ddots times "
    "otimes oplus odot circ ast star pm mp cup cap setminus emptyset forall exists in notin subset subseteq le leq ge "
    "geq ne neq sim approx equiv propto perp to rightarrow Rightarrow implies iff quad qquad displaystyle limits "
    "a b c d i j k l o r t u v H L O P S"
)

# Their commands are built in, so a copy of one beside the notes is not read.
PACKAGES = frozenset(
    [
        "amsmath",
        "amssymb",
        "amsfonts",
        "amsthm",
        "amsopn",
        "amsbsy",
        "amstext",
        "mathtools",
        "bm",
        "xparse",
        "etoolbox",
        "ifthen",
        "xifthen",
        "comment",
        "environ",
        "import",
        "subfiles",
        "standalone",
        "iftex",
        "ifpdf",
        "xspace",
        "verbatim",
        "version",
        "versions",
        "hyperref",
        "url",
    ]
)

# Commands that need no more than a definition.
PRELUDE = r"""
\def\space{ } \def\empty{} \def\@empty{} \def\xspace{} \def\protect{} \def\long{} \def\outer{} \def\protected{}
\def\makeatletter{} \def\makeatother{} \def\ignorespaces{} \def\unskip{} \def\noindent{}
\def\@firstofone#1{#1} \def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2} \def\@gobble#1{} \def\@gobbletwo#1#2{}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef \let\csuse\@nameuse \def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\NewCommandCopy#1#2{\let#1#2} \let\RenewCommandCopy\NewCommandCopy \let\DeclareCommandCopy\NewCommandCopy
\let\LetLtxMacro\NewCommandCopy \def\undef#1{\let#1\@undefined}
\let\AtBeginDocument\@firstofone \let\AtEndPreamble\@firstofone \let\AtEndOfPackage\@firstofone
\let\texorpdfstring\@firstoftwo \def\mathchoice#1#2#3#4{#1} \def\shortintertext{\intertext}
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \let\IfValueT\IfNoValueF \let\IfValueF\IfNoValueT
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\IfBlankT#1#2{\IfBlankTF{#1}{#2}{}} \def\IfBlankF#1{\IfBlankTF{#1}{}} \def\notblank#1#2#3{\ifblank{#1}{#3}{#2}}
\def\@ifundefined#1#2#3{\ifcsdef{#1}{#3}{#2}} \let\ifcsundef\@ifundefined \def\ifundef#1#2#3{\ifdef#1{#3}{#2}}
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \def\setboolean#1#2{\csname#1#2\endcsname}
\def\provideboolean#1{\ifcsdef{if#1}{}{\newboolean{#1}}} \let\providebool\provideboolean
\let\newbool\newboolean \let\setbool\setboolean \def\booltrue#1{\setbool{#1}{true}}
\def\boolfalse#1{\setbool{#1}{false}} \def\notbool#1#2#3{\ifbool{#1}{#3}{#2}}
\def\newtoggle#1{\newbool{@#1}} \def\providetoggle#1{\providebool{@#1}} \def\settoggle#1{\setbool{@#1}}
\def\toggletrue#1{\booltrue{@#1}} \def\togglefalse#1{\boolfalse{@#1}}
\def\iftoggle#1{\ifbool{@#1}} \def\nottoggle#1{\notbool{@#1}}
\let\ifpdf\iftrue \let\ifpdftex\iftrue \let\ifPDFTeX\iftrue
\let\ifxetex\iffalse \let\ifXeTeX\iffalse \let\ifluatex\iffalse \let\ifLuaTeX\iffalse
\def\equation{\begin{equation}} \def\endequation{\end{equation}} \def\align{\begin{align}} \def\endalign{\end{align}}
\def\gather{\begin{gather}} \def\endgather{\end{gather}} \def\multline{\begin{multline}}
\def\endmultline{\end{multline}}
\def\eqnarray{\begin{eqnarray}} \def\endeqnarray{\end{eqnarray}} \def\displaymath{\[} \def\enddisplaymath{\]}
\@namedef{equation*}{\equation} \@namedef{endequation*}{\endequation}
\@namedef{align*}{\align} \@namedef{endalign*}{\endalign}
\NewDocumentCommand\pause{o}{} \NewDocumentCommand\alert{d<>m}{{#2}} \let\structure\alert \let\uncover\alert
\let\visible\alert \let\action\alert \let\invisible\alert \NewDocumentCommand\onslide{st+d<>}{}
\NewDocumentCommand\alt{d<>mm}{\only<1>{#2}\only<2>{#3}}
\NewDocumentCommand\temporal{d<>mmm}{\only<1>{#2}\only<2>{#3}\only<3>{#4}}
"""
