"""The usual accidents, made in one workshop."""

WORKSHOP = "mesurer-atelier-rappel"
# Each is code in which SOLUTION stands for the workshop's, then words of the advice that it must get.
ACCIDENTS = {
    "python": {
        "input()": ("SOLUTION\nx = input('x ?')", "Retirez input()"),
        "input() in the function": ("def calculer_rappel(v, p):\n    return input()", "input()"),
        "a no-break space": ("x\u00a0= 1\nSOLUTION", "espace insécable"),
        "a no-break space to indent": ("def f():\n\u00a0\u00a0return 1", "espace insécable"),
        "a no-break space after an accent": ("x = 'é'\u202f+ 'a'", "espace insécable"),
        "a curly quote": ("x = ‘a’", "signe typographique"),
        "a true minus sign": ("x = 1 − 2", "signe typographique"),
        "a missing colon": ("if True\n    pass  # a\u00a0b", "deux-points"),
        "a bad indent": ("def f():\n    a = 1\n      b = 2", "Alignez"),
        "a module that is absent": ("import module_absent\nSOLUTION", "NumPy suffit"),
        "exit()": ("import sys\nsys.exit()", "Retirez exit()"),
        "endless recursion": (
            "def calculer_rappel(v, p):\n    return calculer_rappel(v, p)",
            "cas d’arrêt",
        ),
        "an argument less": ("def calculer_rappel(v):\n    return 0", "Gardez les arguments"),
        "print for return": ("def calculer_rappel(v, p):\n    print(0)", "ne renvoie rien"),
        "rounded": (
            "SOLUTION\ncalculer_rappel = lambda *a, f=calculer_rappel: round(f(*a), 2)",
            "arrondis",
        ),
        "text": (
            "SOLUTION\ncalculer_rappel = lambda *a, f=calculer_rappel: str(f(*a))",
            "du texte",
        ),
        "a dictionary": ("def calculer_rappel(v, p):\n    return {'rappel': 0}", "un nombre"),
        "too many numbers": ("def calculer_rappel(v, p):\n    return 0, 1", "renvoie 2 nombres"),
    },
    "r": {
        "library()": ("library(paquetabsent)\nSOLUTION", "Seul R de base"),
        "::": ("calculer_rappel <- function(v, p) paquetabsent::n()", "Seul R de base"),
        "%>%": ("calculer_rappel <- function(v, p) p[v == 1] %>% mean()", "|>"),
        "a verb of dplyr": ("calculer_rappel <- function(v, p) summarise(v)", "sans dplyr"),
        "readline()": ("SOLUTION\nx <- readline()", "Retirez cette saisie"),
        "scan()": ("SOLUTION\nx <- scan()", "Retirez cette saisie"),
        "a plot": ("plot(1)\nSOLUTION", "ni graphique"),
        "quit()": ("q()", "session à quitter"),
        "a no-break space": ("x\u00a0<- 1\nSOLUTION", "espace insécable"),
        "a curly quote": ("x <- ‘a’", "signe typographique"),
        "a missing bracket": ("x <- c(1, 2  # a\u00a0b", "parenthèses"),
        "endless recursion": (
            "calculer_rappel <- function(v, p) calculer_rappel(v, p)",
            "cas d’arrêt",
        ),
        "if on a vector": ("calculer_rappel <- function(v, p) if (c(v, 1) == 1) 0", "ifelse()"),
        "an argument less": ("calculer_rappel <- function(v) 0", "code de départ"),
        "a factor": (
            "SOLUTION\nf <- calculer_rappel\ncalculer_rappel <- \\(...) factor(f(...))",
            "facteur",
        ),
        "rounded": (
            "SOLUTION\nf <- calculer_rappel\ncalculer_rappel <- \\(...) round(f(...), 3)",
            "arrondis",
        ),
        "text": (
            "SOLUTION\nf <- calculer_rappel\ncalculer_rappel <- \\(...) format(f(...))",
            "du texte",
        ),
    },
}
