-- French numbers in formulas, and the listings of one language if `only` names it.

-- Typst would space out a comma, so exam.typ is given a point and shows it as one.
local DECIMAL_MARK = FORMAT == "typst" and "." or "{,}"

local function in_tex(formula)
  formula.text = formula.text:gsub("(%d),(%d)", "%1" .. DECIMAL_MARK .. "%2"):gsub("\u{202F}", "\\,"):gsub("−", "-")
  return formula
end

function Pandoc(doc)
  local other = ({ python = "only-r", r = "only-python" })[pandoc.utils.stringify(doc.meta.only)]
  return doc:walk({
    Math = in_tex,
    Div = function(div)
      if other then return div.classes:includes(other) and {} or div.content end
    end,
  })
end
