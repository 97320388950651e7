"""Find the one leak of a listing, then measure two others."""

from random import Random
from statistics import mean

from cours.bank.exercise import Exercise, Question, Values, named, require


def draw(chance: Random) -> Values:
    etape, graine = chance.choice("ABCD"), chance.randrange(1, 100)
    colonne = chance.choice(["facture", "duree"] if etape == "A" else ["distance", "heure"])
    voisins = sorted(chance.sample(range(5, 40, 2), 3))
    appris, test = sorted(chance.choices("EFGHJK", k=7)), sorted(chance.choices("EFGHJKLM", k=6))
    revus = [patient for patient in test if patient in appris]
    n_revus = len(revus)
    historique, rang = [chance.randint(0, 1) for _ in range(8)], chance.randint(4, 7)
    ordinal = {4: "quatrième", 5: "cinquième", 6: "sixième", 7: "septième"}[rang]
    passe = historique[: rang - 1]
    honnete, fuite = mean(passe), mean(historique)
    require(1 <= n_revus <= 5, 0 < honnete < 1, abs(honnete - fuite) > 0.04)
    return locals()


EXERCISE = Exercise(
    title="Chercher la fuite",
    minutes=9,
    draw=draw,
    statement="""
Un modèle doit prédire, la veille, l'absence de patients **que le cabinet n'a jamais vus**.
Dans le tableau `rdv`, un même patient occupe plusieurs lignes.
On y trouve son `age`, la `distance` de son domicile, le `delai` et l'`heure` du rendez-vous, la `duree` de la consultation et le montant de sa `facture`.
Ce programme affiche l'exactitude qui sera publiée.
Il n'est pas nécessaire de connaître son modèle, dont `k` est le seul réglage.

::: only-python
À l'étape B, `a` et `t` reçoivent les numéros des lignes d'apprentissage et de test ; avec `groups`, un groupe reste entier.

```python
# Étape A
variables = ["age", "delai", "<<colonne>>"]
# Étape B
%% if etape == "B"
tirage = ShuffleSplit(test_size=0.25, random_state=<<graine>>)
a, t = next(tirage.split(rdv, rdv["absent"]))
%% else
tirage = GroupShuffleSplit(test_size=0.25, random_state=<<graine>>)
a, t = next(tirage.split(rdv, groups=rdv["patient"]))
%% endif
appris, test = rdv.iloc[a], rdv.iloc[t]
# Étape C
echelle = StandardScaler().fit(<% if etape == "C" %>rdv<% else %>appris<% endif %>[variables])
X = echelle.transform(appris[variables])
X_test = echelle.transform(test[variables])
# Étape D
def noter(k):
    modele = KNeighborsClassifier(k).fit(X, appris["absent"])
    return modele.score(X_test, test["absent"])
%% if etape == "D"
print(max(noter(k) for k in [<<voisins|joined(", ")>>]))
%% else
print(noter(k=<<voisins[1]>>))
%% endif
```
:::

::: only-r
```r
# Étape A
variables <- c("age", "delai", "<<colonne>>")
# Étape B
set.seed(<<graine>>)
%% if etape == "B"
tirage <- initial_split(rdv, strata = absent)
%% else
tirage <- group_initial_split(rdv, group = patient)
%% endif
appris <- training(tirage)
test <- testing(tirage)
# Étape C
echelle <- recipe(~ ., data = appris[variables]) |>
  step_normalize(all_predictors()) |>
  prep(training = <% if etape == "C" %>rdv<% else %>appris<% endif %>)
X <- bake(echelle, appris)
X_test <- bake(echelle, test)
# Étape D
noter <- function(k) {
  predits <- FNN::knn(X, X_test, appris$absent, k)
  mean(as.character(predits) == test$absent)
}
%% if etape == "D"
print(max(sapply(c(<<voisins|joined(", ")>>), noter)))
%% else
print(noter(k = <<voisins[1]>>))
%% endif
```
:::
""",
    questions=[
        Question(
            "etape",
            "Une seule étape laisse fuir de l'information. Laquelle ?",
            """
%% if etape == "A"
La colonne `<<colonne>>` n'est connue qu'après le rendez-vous, et dit si le patient est venu : c'est une fuite par la cible. Il faut l'écarter.
%% elif etape == "B"
Les lignes sont tirées sans égard au patient, qui peut se trouver des deux côtés : c'est une fuite par les groupes. Il faut découper par patient.
%% elif etape == "C"
L'échelle est apprise sur tout le tableau, jeu de test compris : c'est une fuite par la préparation. Il faut l'apprendre sur `appris`.
%% else
Trois réglages sont notés sur le jeu de test, et seul le meilleur est publié : c'est une fuite par le choix. Il faut choisir en validation.
%% endif
""",
            options=named("L'étape", "ABCD"),
            points=2,
            partial="Un point si la fuite est bien décrite, mais la mauvaise case cochée.",
        ),
        Question(
            "n_revus",
            """Dans un autre découpage, les lignes d'apprentissage sont celles des patients <<appris|joined(", ")>>, et les lignes de test celles de <<test|joined(", ")>>. Combien de lignes de test concernent un patient qui figure aussi dans l'apprentissage ?""",
            "On compte des lignes, et non des patients. <% if n_revus > 1 %>Ce sont les lignes notées<% else %>C'est la ligne notée<% endif %> <<revus|listed>>. Un découpage par groupe n'en laisserait aucune.",
            decimals=0,
        ),
        Question(
            "fuite",
            """Un second modèle, destiné aux habitués, utilise le taux d'absence du patient. Voici, dans l'ordre, les rendez-vous de l'un d'eux, où $1$ note une absence : <<historique|joined(", ")>>. Que vaut ce taux, calculé sur tous ses rendez-vous ?""",
            "Il vaut $<<historique|sum>> / <<historique|length>> <<fuite|equals>>$. Il compte le rendez-vous à prédire, et même les suivants : c'est une fuite par le futur.",
        ),
        Question(
            "honnete",
            "Que doit-il valoir, sans fuite, pour prédire le <<ordinal>> rendez-vous de ce patient ?",
            "La veille, on ne connaît que les <<passe|length>> rendez-vous précédents : $<<passe|sum>> / <<passe|length>> <<honnete|equals>>$.",
        ),
    ],
)
