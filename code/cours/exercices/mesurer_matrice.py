"""Read a confusion matrix as each library prints it."""

from random import Random

from cours.bank.exercise import Exercise, Question, Values, require


def draw(chance: Random) -> Values:
    vp, fn, fp = chance.randrange(30, 90), chance.randrange(10, 35), chance.randrange(10, 60)
    fraude, honnete = 1, 0
    vn = chance.randrange(120, 400)
    rappel, precision, specificite = vp / (vp + fn), vp / (vp + fp), vn / (vn + fp)
    f1 = 2 * vp / (2 * vp + fp + fn)
    require(abs(fp - fn) >= 6, abs(rappel - specificite) > 0.02)
    return locals()


EXERCISE = Exercise(
    title="Lire une matrice de confusion",
    minutes=7,
    draw=draw,
    statement="""
Un modèle cherche des fraudes, codées $1$, parmi des paiements.
Voici sa matrice de confusion sur le jeu de test.

::: only-python
Comme toujours, scikit-learn met la vérité en lignes et commence par la classe $0$.

```python
print(confusion_matrix(y_test, predictions))
```

```
[[<<vn>>  <<fp>>]
 [ <<fn>>  <<vp>>]]
```
:::

::: only-r
Dans cette sortie de yardstick, *Truth* désigne la vérité.

```r
conf_mat(resultats, truth = fraude, estimate = .pred_class)
```

```
          Truth
Prediction   <<fraude>>   <<honnete>>
         <<fraude>>  <<vp>>  <<fp>>
         <<honnete>>  <<fn>> <<vn>>
```
:::
""",
    questions=[
        Question(
            "rappel",
            "Quelle part des fraudes le modèle repère-t-il ?",
            r"On lit $\mathrm{VP} = <<vp>>$, $\mathrm{FN} = <<fn>>$, $\mathrm{FP} = <<fp>>$ et $\mathrm{VN} = <<vn>>$. Parmi les fraudes, la part repérée est le rappel : $<<vp>> / (<<vp>> + <<fn>>) <<rappel|equals>>$.",
        ),
        Question(
            "precision",
            "Quelle part de ses alertes sont de vraies fraudes ?",
            "On part cette fois des prédictions positives. C'est la précision : $<<vp>> / (<<vp>> + <<fp>>) <<precision|equals>>$.",
        ),
        Question(
            "specificite",
            "Quelle est sa spécificité ?",
            "C'est la part des paiements honnêtes qui sont reconnus comme tels : $<<vn>> / (<<vn>> + <<fp>>) <<specificite|equals>>$.",
        ),
        Question(
            "f1",
            "Quel est son $F_1$ ?",
            r"""
Les vrais négatifs n'y entrent pas :
$$F_1 = \frac{2\,\mathrm{VP}}{2\,\mathrm{VP} + \mathrm{FP} + \mathrm{FN}} = \frac{<<vp * 2>>}{<<vp * 2 + fp + fn>>} <<f1|equals>>.$$
""",
            points=2,
            partial="Un point pour l'une des deux formules du $F_1$.",
        ),
    ],
)
