-- A formula in French words, as one would read it aloud. Pandoc parses its TeX, and gives MathML.

local M = {}

local SIGNS = {
  ["+"] = "plus", ["−"] = "moins", ["-"] = "moins", ["±"] = "plus ou moins", ["×"] = "fois", ["⋅"] = "fois",
  ["/"] = "sur", ["="] = "égale", ["≈"] = "vaut environ", ["≠"] = "différent de", ["&lt;"] = "inférieur à",
  ["&gt;"] = "supérieur à", ["≤"] = "inférieur ou égal à", ["≥"] = "supérieur ou égal à", ["∣"] = "sachant",
  ["→"] = "tend vers", ["←"] = "devient", ["∈"] = "appartient à", ["∞"] = "l’infini", ["…"] = "et ainsi de suite",
  ["⋯"] = "et ainsi de suite", ["("] = ", parenthèse,", [")"] = ", fin de parenthèse,", ["["] = ", crochet,",
  ["]"] = ", fin de crochet,", ["′"] = "prime", ["″"] = "seconde", ["*"] = "étoile", ["⊤"] = "transposé",
  ["∂"] = "d rond", ["∇"] = "nabla", ["𝔼"] = "espérance de", ["ℓ"] = "l",
  ["∑"] = "somme", ["∏"] = "produit", ["∫"] = "intégrale", ln = "logarithme népérien de", log = "logarithme de",
  exp = "exponentielle de", dist = "distance", min = "minimum", max = "maximum",
  ["α"] = "alpha", ["β"] = "bêta", ["γ"] = "gamma", ["δ"] = "delta", ["ε"] = "epsilon", ["η"] = "êta", ["θ"] = "thêta",
  ["λ"] = "lambda", ["μ"] = "mu", ["π"] = "pi", ["ρ"] = "rhô", ["σ"] = "sigma", ["ϕ"] = "phi", ["φ"] = "phi",
}
local ACCENTS = { ["‾"] = "barre", ["¯"] = "barre", ["\u{304}"] = "barre", ["\u{302}"] = "chapeau", ["^"] = "chapeau" }
local BARS = { ["|"] = "valeur absolue", ["∥"] = "norme", ["‖"] = "norme" }
local RANGING = { ["∑"] = true, ["∏"] = true, ["∫"] = true }
local POWERS = { ["2"] = "au carré", ["3"] = "au cube", prime = "prime", seconde = "seconde", ["étoile"] = "étoile", ["transposé"] = "transposé" }

-- A node has a tag, and either a text or children.
local function parsed(tex)
  local formula = pandoc.Pandoc({ pandoc.Plain({ pandoc.Math("InlineMath", tex) }) })
  local mathml = pandoc.write(formula, "html", { html_math_method = "mathml", wrap_text = "none" })
  -- After a function's name comes an invisible sign, in a row with that name.
  mathml = mathml:gsub("<mrow>(<mi[^>]*>%a+</mi>)<mo>&#8289;</mo></mrow>", "%1"):gsub("&#8289;", "")
  local open = pandoc.List({ {} })
  for closes, tag, rest, text in (mathml:match("<semantics>(.*)<annotation") or ""):gmatch("<(/?)(%a+)([^>]*)>([^<]*)") do
    if closes == "/" then
      open:remove()
    else
      local node = { tag = tag, text = text }
      table.insert(open[#open], node)
      if rest:sub(-1) ~= "/" then open:insert(node) end
    end
  end
  return open[1]
end

local function is_simple(node)
  if node.tag == "mrow" then return #node == 1 and is_simple(node[1]) end
  return #node == 0 or node.tag == "msub"
end

local function reader()
  local open_bars, said = {}, nil

  -- A part of several terms is told where it ends.
  local function closed(node, name)
    return said(node) .. (is_simple(node) and "" or ", fin " .. name .. ",")
  end

  local function sign(text)
    local bar = BARS[text]
    if not bar then return SIGNS[text] or text end
    open_bars[bar] = not open_bars[bar]
    return open_bars[bar] and bar .. " de" or ", fin de " .. bar .. ","
  end

  local function raised(exponent)
    local words = closed(exponent, "d’exposant")
    return POWERS[words] or "puissance " .. words
  end

  local function with_scripts(base, below, above)
    local text = base.text
    if RANGING[text] then
      local range = above and ("de %s à %s"):format(below and said(below) or "", said(above)) or "sur " .. said(below)
      return ("%s, %s, de"):format(SIGNS[text], range)
    end
    if text == "log" and not above then return ("logarithme en base %s de"):format(said(below)) end
    local words = said(base)
    if below then words = words .. " indice " .. closed(below, "d’indice") end
    return above and words .. " " .. raised(above) or words
  end

  function said(node)
    local tag, first, second = node.tag, node[1], node[2]
    if tag == "mtext" then
      return (node.text:gsub("(%d)/(%d)", "%1 sur %2"))
    elseif #node == 0 then
      return sign(node.text or "")
    elseif tag == "mfrac" then
      local pattern = is_simple(first) and is_simple(second) and "%s sur %s," or ", fraction, %s, sur %s, fin de fraction,"
      return pattern:format(said(first), said(second))
    elseif tag == "msqrt" then
      return "racine carrée de " .. closed({ tag = "mrow", table.unpack(node) }, "de racine")
    elseif tag == "mover" and ACCENTS[second.text] then
      return said(first) .. " " .. ACCENTS[second.text]
    elseif tag == "munder" and second.text == "⏟" then
      return said(first)
    elseif tag == "munder" and first.tag == "munder" then
      return ("%s, soit %s,"):format(said(first), said(second))
    elseif tag == "msub" or tag == "munder" or tag == "msubsup" or tag == "munderover" then
      return with_scripts(first, second, node[3])
    elseif tag == "msup" or tag == "mover" then
      return with_scripts(first, nil, second)
    end
    return table.concat(pandoc.List({ table.unpack(node) }):map(said), " ")
  end
  return said
end

local known = {}

-- "\frac{1}{n}" gives "1 sur n". A sign that has no words here stays as it is.
function M.of(tex)
  if not known[tex] then
    local words = reader()(parsed((tex:gsub("%d+{,}%d+", function(number) return "\\text{" .. number:gsub("[{}]", "") .. "}" end))))
    known[tex] = words:gsub(" +", " "):gsub(" ?,[ ,]+", ", "):gsub("^[ ,]+", ""):gsub("[ ,.]+$", "")
  end
  return known[tex]
end

return M
