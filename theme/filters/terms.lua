-- A defined term links to its entry in the glossary.

local M = {}

local PLAIN = {
  ["à"] = "a", ["â"] = "a", ["ä"] = "a", ["ç"] = "c", ["é"] = "e", ["è"] = "e", ["ê"] = "e",
  ["ë"] = "e", ["î"] = "i", ["ï"] = "i", ["ô"] = "o", ["ö"] = "o", ["ù"] = "u", ["û"] = "u",
  ["ü"] = "u", ["ÿ"] = "y", ["œ"] = "oe", ["æ"] = "ae",
}

local function key(words)
  local plain = pandoc.text.lower(words):gsub(utf8.charpattern, PLAIN)
  return (plain:gsub("[^a-z0-9]+", "-"):gsub("^%-", ""):gsub("%-$", ""))
end

function M.linked(span, writer)
  if span.classes:includes("terme") then
    local words = span.attributes.cle or pandoc.utils.stringify(span.content)
    return writer.term("terme-" .. key(words), span.content)
  end
end

-- Before the glossary, a link to the first term of each letter.
function M.with_letters(list)
  local links, seen = pandoc.Inlines({}), {}
  for _, entry in ipairs(list.content) do
    local term = entry[1][1]
    if term.t ~= "Span" or not term.identifier:match("^terme%-") then return nil end
    local letter = key(pandoc.utils.stringify(term)):sub(1, 1):upper()
    if not seen[letter] then links:insert(pandoc.Link(letter, "#" .. term.identifier)) end
    seen[letter] = true
  end
  local attributes = pandoc.Attr("", { "lettres" }, { { "role", "navigation" }, { "aria-label", "Termes par initiale" } })
  return { pandoc.Div(pandoc.Plain(links), attributes), list }
end

return M
