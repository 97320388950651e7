"""Choose k by leaving out each of six points in turn."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, distinct, named, require


def draw(chance: Random) -> Values:
    noms, k = "ABCDEF", 3
    x, y = sorted(chance.sample(range(1, 31), 6)), [chance.randint(0, 1) for _ in noms]
    nouveau = chance.randrange(3, 29)
    require(2 <= sum(y) <= 4, nouveau not in x)
    require(*(distinct([abs(autre - point) for autre in x]) for point in [*x, nouveau]))

    def par_distance(point: int) -> list[int]:
        return sorted(range(6), key=lambda i: abs(x[i] - point))

    proches = [par_distance(point)[1 : k + 1] for point in x]
    seul = [y[voisins[0]] for voisins in proches]
    vote = [int(sum(y[i] for i in voisins) > k / 2) for voisins in proches]
    erreurs_1, erreurs_k = (sum(p[i] != y[i] for i in range(6)) for p in (seul, vote))
    rates = [noms[i] for i in range(6) if seul[i] != y[i]]
    require(erreurs_1 != erreurs_k, min(erreurs_1, erreurs_k) <= 2)
    retenu = 1 if erreurs_1 < erreurs_k else k
    votants = par_distance(nouveau)[:retenu]
    classe = int(sum(y[i] for i in votants) > retenu / 2)
    trios = [[noms[i] for i in voisins] for voisins in proches]
    consultes = [noms[i] for i in votants]
    return locals()


EXERCISE = Exercise(
    title="Choisir le nombre de voisins",
    minutes=9,
    draw=draw,
    statement="""
Six individus sont décrits par une seule variable.
Pour choisir $k$, on mène une validation croisée à six plis : chaque individu est prédit, à la majorité, par ses plus proches voisins **parmi les cinq autres**.

| Individu | <<noms|joined>> |
|:--|--:|--:|--:|--:|--:|--:|
| $x$ | <<x|joined>> |
| Classe | <<y|joined>> |
""",
    questions=[
        Question(
            "erreurs_1",
            "Combien d'erreurs commet-on avec un seul voisin ?",
            """De A à F, le plus proche voisin est <<trios|map("first")|listed>>. On prédit donc <<seul|listed>>, ce qui est <% if rates %>faux pour <<rates|listed>><% else %>juste partout<% endif %>.""",
            decimals=0,
        ),
        Question(
            "erreurs_k",
            "Combien en commet-on avec $k = <<k>>$ ?",
            """
On compte les individus dont le vote diffère de la classe.

| Individu | Voisins | Vote | Classe |
|:--|:--|--:|--:|
%% for nom, trio, predite, vraie in zip(noms, trios, vote, y)
| <<nom>> | <<trio|joined(", ")>> | <<predite>> | <<vraie>> |
%% endfor
""",
            decimals=0,
            points=2,
            partial="Un point si les voisins de chaque individu sont les bons.",
        ),
        Question(
            "retenu",
            "Laquelle de ces deux valeurs de $k$ la validation retient-elle ?",
            "Celle qui fait le moins d'erreurs. Noté sur son jeu d'apprentissage, le voisin unique aurait paru parfait, puisque chacun y est son propre voisin.",
            decimals=0,
        ),
        Question(
            "classe",
            "Avec ce $k$ et les six individus, quelle classe prédit-on pour $x = <<nouveau>>$ ?",
            "On consulte <<consultes|listed>>, et le vote donne la classe <<classe>>.",
            options=named("La classe", "01"),
        ),
    ],
)
