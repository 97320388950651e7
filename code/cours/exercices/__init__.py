"""The bank's exercises, one a module. The reader's progress is stored under their names."""

# Chapters 1 to 11, by the name of their file, each with its exercises in the lesson's order.
BY_CHAPTER = {
    "apprendre": ["apprendre-regle", "apprendre-baseline", "apprendre-generaliser"],
    "preparer": ["preparer-imputer", "preparer-encoder", "preparer-echelle"],
    "evaluer": ["evaluer-plis", "evaluer-fuite", "evaluer-marge"],
    "mesurer": ["mesurer-matrice", "mesurer-auc", "mesurer-prevalence"],
    "logistique-bayes": ["logistique-score", "logistique-coefficients", "logistique-bayes"],
    "voisins": ["voisins-vote", "voisins-echelle", "voisins-choisir"],
    "arbres": ["arbres-gain", "arbres-gini", "arbres-elaguer"],
    "forets": ["forets-hors-sac", "forets-adaboost", "forets-gradient"],
    "decider": ["decider-brier", "decider-poids", "decider-seuil"],
    "regler": ["regler-decomposer", "regler-courbe", "regler-imbriquee"],
    "frontieres": ["frontieres-softmax", "frontieres-svm", "frontieres-reseau"],
}
