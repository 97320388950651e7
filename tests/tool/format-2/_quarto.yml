project:
  type: default
lang: en
chiffres:
  optional-data:
    big.txt: ask for it
