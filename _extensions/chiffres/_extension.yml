title: chiffres
version: 0.3.0
quarto-required: ">=1.9.0 <2.0.0"
contributes:
  engines:
    - path: engine.js
  shortcodes:
    - val.lua
  metadata:
    project:
      pre-render:
        - chiffres pre-render
      post-render:
        - chiffres post-render
