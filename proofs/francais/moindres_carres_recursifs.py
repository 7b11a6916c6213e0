from derive import *

doc = Handout("Moindres carrés récursifs", course="Le modèle linéaire, ligne à ligne", language="fr",
              author="Le projet derive", date="janvier 2027", bibliography="../works.bib")
n, p = doc.dims("n p")
X = doc.matrix("X", n, p, meaning="les anciens régresseurs")
Y = doc.vector("Y", n, meaning="les anciennes réponses")
x = doc.vector("x", p, meaning="les nouveaux régresseurs")
y = doc.scalar("y", meaning="la nouvelle réponse")

doc.section("Pourquoi ne pas tout recalculer ?")
doc.markdown(r"""
    Les données arrivent souvent *en flux* : une mesure par seconde, un prix par jour. Réajuster tout le modèle à chaque
    fois, c’est refaire presque tout le travail.[^memoire] Nous cherchons ici

    1. une règle qui corrige les coefficients avec la seule nouvelle observation ;
    2. une règle qui tient l’inverse à jour, **sans nouvelle inversion** ;
    3. ce que cette observation ajoute à la somme des carrés.

    La récurrence se trouve dans {0}.

    [^memoire]: Il faut aussi garder toutes les observations, ce qu’un petit appareil ne peut pas toujours faire.
""", citation("plackett1950"))
doc.assume(FullColumnRank(X))
doc.text("Les anciennes données fournissent")
P = doc.define("P", inv(X.T @ X))
b = doc.define("b", P @ X.T @ Y, label="old")

with doc.definition("Innovation et gain"):
    doc.markdown("L’*innovation* est l’erreur de l’ancien ajustement au nouveau point ; le *gain* dit quel"
                 " poids lui donner :")
    d = doc.define("d", y - x.T @ b)
    k = doc.define("k", P @ x / (1 + x.T @ P @ x))

doc.figure("../pictures/update.svg", label="update", width=0.6,
           caption=("Un nouveau point attire la droite en tirets, d’une partie de son innovation", d, "."))

doc.section("La récurrence")
doc.subsection("L’inverse")
doc.markdown("Une ligne de plus ajoute {0} à {1}. La correction est aussi de rang un [@sherman1950].",
             x @ x.T, X.T @ X)

with doc.proposition("Mise à jour de l’inverse", label="inverse"):
    doc.state(Eq(inv(X.T @ X + x @ x.T), P - k @ x.T @ P))
    doc.text("La nouvelle matrice envoie le gain sur les nouveaux régresseurs :")
    (doc.chain((X.T @ X + x @ x.T) @ k)
        .eq((x + x @ x.T @ P @ x) / (1 + x.T @ P @ x), why=("définition de", k))
        .eq(x, label="gain"))
    doc.text("Le produit des deux matrices vaut donc")
    (doc.chain((X.T @ X + x @ x.T) @ (P - k @ x.T @ P))
        .eq(I(p) + x @ x.T @ P - x @ x.T @ P, why=("d’après", ref("gain")))
        .eq(I(p), blank=True))

doc.subsection("Les coefficients")
doc.text("Sur toutes les données, les moindres carrés donnent")
b_new = doc.define("b_tilde", inv(X.T @ X + x @ x.T) @ (X.T @ Y + x * y))

with doc.theorem("Moindres carrés récursifs", label="recursion"):
    doc.state(Eq(b_new, b + k * d))
    (doc.chain(b_new)
        .eq((P - k @ x.T @ P) @ (X.T @ Y + x * y), why=("d’après", ref("inverse")))
        .eq(b - k @ x.T @ b + (P @ x - k @ x.T @ P @ x) * y, why=("d’après", ref("old")))
        .eq(b - k @ x.T @ b + k * y, why=("définition de", k), blank=True)
        .eq(b + k * d))

with doc.remark():
    doc.text("Si l’ancienne droite passe par le nouveau point, soit", mention(Eq(d, 0)), ", rien ne bouge. Sinon"
             " elle pivote comme sur la", ref("update"), ", sans jamais atteindre le point :")
    doc.claim(Eq(y - x.T @ b_new, d / (1 + x.T @ P @ x)))

doc.subsection("Le coût")
doc.markdown(r"""
    | méthode | coût d’une observation | mémoire |
    |---|:-:|---|
    | tout réajuster | $O(np^2)$ | toutes les données |
    | récurrence | $O(p^2)$ | {0} et {1} |

    Si les coefficients dérivent, les anciennes observations doivent peser moins. Avec un *facteur d’oubli* $\lambda$
    un peu inférieur à 1, une récurrence analogue résout

    $$ \min_{c} \sum_{t=1}^{T} \lambda^{T-t} (y_t - x_t' c)^2. $$
""", b, P)

doc.section("Exercices")
with doc.exercise("La précision ne fait que croître", marks=3):
    doc.state(Le(inv(X.T @ X + x @ x.T), P))
    (doc.chain(P - inv(X.T @ X + x @ x.T))
        .eq(P @ x @ x.T @ P / (1 + x.T @ P @ x), why=("d’après", ref("inverse")))
        .ge(0, why="matrice de Gram sur un réel positif"))

with doc.exercise("La somme des carrés", marks=5):
    doc.text("De combien la nouvelle observation augmente-t-elle la somme des carrés des résidus ? Répondre avec",
             d, ".")
    doc.answer()
    doc.text("Les anciens résidus sont orthogonaux aux anciens régresseurs, donc")
    (doc.chain(norm(Y - X @ b_new)**2 + (y - x.T @ b_new)**2 - norm(Y - X @ b)**2)
        .eq(norm(X @ k)**2 * d**2 + (1 - x.T @ k)**2 * d**2, why=("d’après", ref("recursion")))
        .eq(d**2 / (1 + x.T @ P @ x), why=("définition de", k)))
